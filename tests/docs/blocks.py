"""Finds a page's code blocks, and the comments before each that say how to run it."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

KEYS = ("before", "after", "continues", "file", "run", "tested in", "not run")
_PART = re.compile(
    r"^ *<!-- *(?P<key>[a-z ]+?)(?::(?P<value>.*?))?\s*-->\s*?$"
    r"|^ *(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<code>.*?)^ *(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Block:
    page: Path
    line: int
    language: str
    code: str
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, key: str) -> str:
        return "\n".join(self.notes.get(key, []))

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def blocks(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    notes: dict[str, list[str]] = {}
    for part in _PART.finditer(text):
        line = text.count("\n", 0, part.start()) + 1
        if part["fence"]:
            yield Block(page, line, part["language"].strip(), textwrap.dedent(part["code"]), notes)
            notes = {}
        elif part["key"] in KEYS:
            notes.setdefault(part["key"], []).append(textwrap.dedent(part["value"] or "").strip())
    if notes:
        raise ValueError(f"{page} ends with comments that have no block")
