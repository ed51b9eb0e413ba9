"""Owning a C handle, and reading a function's outputs."""

import os
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_void_p, string_at
from typing import Any, NoReturn, Self, TypeAlias

from ._errors import BusyError

Function: TypeAlias = Callable[..., None]
FilePath: TypeAlias = str | os.PathLike[str]

# The collector may run inside the log's callback, where zekit refuses every call.
_postponed: list[tuple[Function, int | None]] = []


class Closing:
    """Closes at the end of a `with` block."""

    __slots__ = ()

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a zekit.{type(self).__name__} cannot be copied or pickled")


class Handle(Closing):
    """zekit never reuses a handle, so a freed one is kept: every later call then refuses it."""

    _handle: int | None = None
    _free: Function | None = None

    def _open(self, free: Function, new: Function, *arguments: Any) -> Self:
        self._handle = output(c_void_p, new, *arguments)
        self._free = free
        return self

    @classmethod
    def _made(cls, free: Function, new: Function, *arguments: Any) -> Self:
        return cls.__new__(cls)._open(free, new, *arguments)

    def close(self) -> None:
        """Frees it now, rather than when it is collected. Using it then raises ClosedError."""
        # `pop` is atomic, so of several threads only one frees.
        if free := self.__dict__.pop("_free", None):
            try:
                free(self._handle)
            except BusyError:
                _postponed.append((free, self._handle))
            else:
                if _postponed:
                    _free_postponed()

    def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        try:
            self.close()
        except Exception:
            # Late in an exit, our modules have been emptied. Nothing needs freeing then.
            if not is_exiting():
                raise


def _free_postponed() -> None:
    while True:
        try:
            free, handle = _postponed.pop()
        except IndexError:
            return
        free(handle)


def output(kind: Any, function: Function, *arguments: Any) -> Any:
    """Calls a function whose last parameter receives a `kind`."""
    result = kind()
    function(*arguments, byref(result))
    return result.value


def outputs(kinds: tuple[Any, ...], function: Function, *arguments: Any) -> list[Any]:
    """The same for several. Text comes back as a str."""
    results = [kind() for kind in kinds]
    function(*arguments, *map(byref, results))
    values = [result.value for result in results]
    return [value.decode() if isinstance(value, bytes) else value for value in values]


def size_of(function: Function, *arguments: Any) -> int:
    return int(output(c_size_t, function, *arguments))


def texts(number: int, function: Function, *arguments: Any) -> list[Any]:
    return outputs((c_char_p,) * number, function, *arguments)


def listing(count: Function, info: Function, columns: int, *arguments: Any) -> list[list[Any]]:
    """The rows of text of a list that has a `_count` and an `_info` function."""
    return [texts(columns, info, *arguments, row) for row in range(size_of(count, *arguments))]


def bytes_of(function: Function, *arguments: Any) -> bytes:
    return string_at(*outputs((c_void_p, c_size_t), function, *arguments))
