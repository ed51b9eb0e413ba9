"""Writes each binding's raw declarations from the header, or checks them.

A language is a module in this folder with:

    files(header)       the text of each generated file, by its path from the repository's root
    HAND_WRITTEN        globs, from the root, of the layer that must call every function;
                        generated files among them are left out
    raw_name(function)  what that layer calls a function, such as "Native.BufferNew"
    LEFT_OUT            optionally, a pattern for the functions that the language does without
"""

import argparse
import importlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, cast

import header
from header import ROOT, Function, Header


class Language(Protocol):
    HAND_WRITTEN: list[str]

    def files(self, api: Header, /) -> dict[str, str]: ...
    def raw_name(self, function: Function, /) -> str: ...


# Strings are matched as well, since one may hold what looks like the start of a comment.
_STRING = r'"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|' + r"'(?:\\.|[^'\\\n])*'"
_PYTHON_PROSE = re.compile(_STRING + r"|#.*")
_C_PROSE = re.compile(_STRING + r"|//.*|/\*(?s:.*?)\*/")


def code_of(path: Path) -> str:
    """A file without its comments and strings, where naming a function does not wrap it."""
    prose = _PYTHON_PROSE if path.suffix == ".py" else _C_PROSE
    return prose.sub(" ", path.read_text(encoding="utf-8"))


def covered(language: Language, api: Header) -> list[Function]:
    left_out = getattr(language, "LEFT_OUT", None)
    return [it for it in api.functions.values() if not (left_out and left_out.search(it.name))]


def faults(language: Language, api: Header) -> Iterator[str]:
    generated = {ROOT / path: text for path, text in language.files(api).items()}
    for path, text in generated.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            yield f"{path.relative_to(ROOT)} is out of date; run `make bindings`"
    sources = {path for pattern in language.HAND_WRITTEN for path in ROOT.glob(pattern)}
    code = "\n".join(code_of(path) for path in sources - generated.keys())
    for function in covered(language, api):
        if not re.search(rf"\b{re.escape(language.raw_name(function))}\b", code):
            yield f"{function.name} is not wrapped"


def write(language: Language, api: Header) -> None:
    for name, text in language.files(api).items():
        path = ROOT / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


def main() -> int:
    modules = {path.stem for path in Path(__file__).parent.glob("*.py")}
    known = sorted(modules & {"cpp", "dotnet", "java", "python", "web"})
    parser = argparse.ArgumentParser(description="Writes the bindings' raw declarations.")
    parser.add_argument("languages", nargs="*", help=f"of {', '.join(known)}; default: all")
    parser.add_argument("--check", action="store_true", help="report drift and unwrapped functions")
    options = parser.parse_args()
    api = header.read()
    failed = False
    for name in options.languages or known:
        if name not in known:
            parser.error(f"there is no language `{name}`")
        language = cast(Language, importlib.import_module(name))
        if not options.check:
            write(language, api)
            continue
        found = list(faults(language, api))
        failed |= bool(found)
        count = len(covered(language, api))
        for line in found or [f"{count} of {len(api.functions)} functions are wrapped"]:
            print(f"{name}: {line}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
