"""Loads the library that is in the package, and converts what the raw layer passes to it."""

import ctypes
import sys
from collections.abc import Callable
from operator import index
from pathlib import Path
from typing import Any, TypeAlias

from ._errors import BY_STATUS, Error, InvalidArgumentError

# An address, None for NULL, or what ctypes makes a pointer of.
Pointer: TypeAlias = Any

_FILE = {"win32": "zekit.dll", "darwin": "libzekit.dylib"}.get(sys.platform, "libzekit.so")
# Every call through a CDLL releases the GIL.
_LIBRARY = ctypes.CDLL(str(Path(__file__).with_name(_FILE)))


def declare(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function = _LIBRARY[name]
    function.restype, function.argtypes = result, parameters
    return function


def failure(status: int) -> Error:
    from . import _native as native  # Which imports this module.

    return BY_STATUS.get(status, Error)(native.last_error())


def text(name: str, value: str | None) -> bytes | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise TypeError(f"`{name}` must be a str, not {type(value).__name__}")
    if "\0" in value:
        raise InvalidArgumentError(f"`{name}` holds a NUL character")
    return value.encode()


def unsigned(name: str, value: int, bits: int) -> int:
    value = index(value)
    if value >> bits:
        raise InvalidArgumentError(f"`{name}` is from 0 to {2**bits - 1}, not {value}")
    return value


def signed(name: str, value: int, bits: int) -> int:
    value = index(value)
    if value >> (bits - 1) not in (0, -1):
        half = 2 ** (bits - 1)
        raise InvalidArgumentError(f"`{name}` is from {-half} to {half - 1}, not {value}")
    return value
