"""Checks that each link of the manual arrives, and that the README leads to every page.

A mention of a page in any file, such as docs/testing.md#suites in a comment, counts as a link.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

NOT_PROSE = re.compile(r"^ *(```+).*?^ *\1 *$|<!--.*?-->", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)\)")
MENTION = r"\bdocs/[a-z-]+\.md(#[a-z0-9_-]+)?"


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], encoding="utf-8").splitlines()


def prose(page: Path) -> str:
    return NOT_PROSE.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links() -> Iterator[tuple[Path, Path, str]]:
    """Each link's file, its target and its anchor."""
    for page in map(Path, git("ls-files", "--cached", "--others", "--exclude-standard", "*.md")):
        for link in LINK.findall(re.sub(r"`[^`\n]*`", "", prose(page))):
            name, _, anchor = link.partition("#")
            yield page, page.parent / name if name else page, anchor
    for line in git("grep", "--untracked", "-I", "-o", "-E", MENTION):
        source, _, mention = line.partition(":")
        name, _, anchor = mention.partition("#")
        yield Path(source), Path(name), anchor


def faults() -> Iterator[str]:
    listed = set()
    for source, target, anchor in links():
        if not target.exists():
            yield f"{source}: there is no {target}"
        elif anchor and anchor not in anchors(target):
            yield f"{source}: {target} has no heading #{anchor}"
        if source == Path("README.md"):
            listed.add(target)
    for page in sorted(set(Path("docs").glob("*.md")) - listed):
        yield f"README.md does not list {page}"


if __name__ == "__main__":
    sys.exit("\n".join(sorted(set(faults()))) or None)
