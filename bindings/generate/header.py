"""Reads include/zekit.h, from which every binding's raw declarations are written.

It knows only the forms that cbindgen writes there, and refuses any other.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = "zekit_"
INTEGERS = {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}
PRIMITIVES = INTEGERS | {"void", "char", "size_t", "float", "double"}


@dataclass(frozen=True)
class Type:
    """`const char **` is Type("char", pointers=2, const=True): `const` is about the base."""

    base: str
    pointers: int = 0
    const: bool = False

    def __str__(self) -> str:
        return f"{'const ' * self.const}{self.base} {'*' * self.pointers}".rstrip()


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type


@dataclass(frozen=True)
class Function:
    """A function, or the type of a callback. `doc` keeps the comment's line breaks."""

    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    doc: str


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    doc: str


@dataclass(frozen=True)
class Enum:
    """`type` is the integer that holds it."""

    name: str
    type: Type
    constants: tuple[Constant, ...]
    doc: str


@dataclass(frozen=True)
class Handle:
    """An opaque structure, which is only ever pointed to."""

    name: str
    doc: str


@dataclass(frozen=True)
class Header:
    """Everything declared, by its full C name, in the header's order."""

    version: str
    enums: dict[str, Enum]
    handles: dict[str, Handle]
    callbacks: dict[str, Function]
    functions: dict[str, Function]


_DOC = r"/\*\*(?P<doc>(?:(?!\*/).)*)\*/\s*"
_PARAMETERS = r"\((?P<parameters>[^()]*)\);"
_ENUM = re.compile(
    _DOC + r"enum (?P<name>\w+)\s*\{(?P<body>.*?)\};\s*typedef (?P<type>\w+) (?P=name);", re.S
)
_CONSTANT = re.compile(_DOC + r"(?P<name>\w+) = (?P<value>-?\d+),", re.S)
_HANDLE = re.compile(_DOC + r"typedef struct (?P<name>\w+) (?P=name);", re.S)
_CALLBACK = re.compile(_DOC + r"typedef (?P<result>[\w *]+)\(\*(?P<name>\w+)\)" + _PARAMETERS, re.S)
_FUNCTION = re.compile(_DOC + r"(?P<result>[\w ]+[ *])(?P<name>\w+)" + _PARAMETERS, re.S)


def read(path: Path = ROOT / "include" / "zekit.h") -> Header:
    """Raises ValueError at a declaration that has no comment, or that it does not understand."""
    text = path.read_text(encoding="utf-8")
    version = ".".join(re.findall(r"^#define ZEKIT_(?:MAJOR|MINOR|PATCH) (\d+)$", text, re.M))
    header = Header(version, {}, {}, {}, {})
    rest = _as_c(text)
    while rest := rest.lstrip():
        if match := _ENUM.match(rest):
            header.enums[match["name"]] = _enum(match)
        elif match := _HANDLE.match(rest):
            header.handles[match["name"]] = Handle(match["name"], _doc(match))
        elif match := _CALLBACK.match(rest):
            header.callbacks[match["name"]] = _function(match, header)
        elif match := _FUNCTION.match(rest):
            header.functions[match["name"]] = _function(match, header)
        else:
            raise ValueError(f"{path} has a declaration of an unknown form:\n{rest[:400]}")
        rest = rest[match.end() :]
    return header


def _as_c(text: str) -> str:
    """Leaves out what only C++ and C23 see, directives, and comments that document nothing."""
    newer = r"^#if(?:def| )[^\n]*(?:__cplusplus|__STDC_VERSION__).*?^#(?:else|endif).*?$"
    text = re.sub(newer, "", text, flags=re.M | re.S)
    text = re.sub(r"^#.*$", "", text, flags=re.M)
    return re.sub(r"^/\*(?!\*).*?\*/", "", text, flags=re.M | re.S)


def _doc(match: re.Match[str]) -> str:
    return re.sub(r"^ *\* ?", "", match["doc"], flags=re.M).strip()


def _enum(match: re.Match[str]) -> Enum:
    if unread := _CONSTANT.sub("", match["body"]).strip():
        raise ValueError(f"{match['name']} has a constant of an unknown form: {unread}")
    constants = tuple(
        Constant(constant["name"], int(constant["value"]), _doc(constant))
        for constant in _CONSTANT.finditer(match["body"])
    )
    return Enum(match["name"], Type(match["type"]), constants, _doc(match))


def _function(match: re.Match[str], header: Header) -> Function:
    parameters = []
    if match["parameters"] != "void":
        for declaration in match["parameters"].split(","):
            name = re.split(r"\W", declaration)[-1]
            parameters.append(Parameter(name, _type(declaration.removesuffix(name), header)))
    return Function(match["name"], _type(match["result"], header), tuple(parameters), _doc(match))


def _type(text: str, header: Header) -> Type:
    match = re.fullmatch(r"(const )?(\w+) ?((?:\*(?:const ?)?)*)", text.strip())
    if not match or match[2] not in {
        *PRIMITIVES,
        *header.enums,
        *header.handles,
        *header.callbacks,
    }:
        raise ValueError(f"the type `{text.strip()}` is unknown")
    return Type(match[2], match[3].count("*"), bool(match[1]))
