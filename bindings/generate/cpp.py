"""C++ includes the header itself, so nothing is generated; its wrapper is only checked."""

from header import Function, Header

HAND_WRITTEN = ["include/**/*.hpp"]


def files(api: Header) -> dict[str, str]:
    return {}


def raw_name(function: Function) -> str:
    return function.name
