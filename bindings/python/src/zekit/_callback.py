"""Brings an exception, or Ctrl-C, out of a callback and through C to the caller."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from types import FrameType
from typing import Any, Self

import numpy as np

# Every kind of callback stops at this.
_FAILED = -1
_SECONDS_BETWEEN_SIGNALS = 0.1
_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if name in dir(signal)
]
# `signal` wraps this one to convert handlers to enumerations, which takes 8 µs of every run.
_signal = import_module("_signal")


class _Thread(threading.local):
    scope: "Scope | None" = None


_thread = _Thread()


class Callback:
    """`function` as a C function of the type `prototype`, less its user data.

    It returns whether to stop. Keep this alive for as long as C may call `pointer`.
    """

    def __init__(self, prototype: Any, function: Callable[..., bool | None]) -> None:
        # zekit's own threads do not know which call they serve, so they fail every one under way.
        scopes: set[Scope] = set()

        def entry(_user_data: int, *arguments: Any) -> int:
            scope = _thread.scope
            try:
                if scope is not None and scope.error is not None:
                    return _FAILED
                return _FAILED if function(*arguments) else 0
            except BaseException as error:
                for waiting in list(scopes) if scope is None else [scope]:
                    waiting.fail(error)
                return _FAILED

        self.scopes, self.pointer = scopes, prototype(entry)


_ENTRY = next(code for code in Callback.__init__.__code__.co_consts if hasattr(code, "co_code"))


class Scope:
    """Surrounds a call that may run callbacks, and raises what they raised.

    A signal that came while C was working is handled at the next callback's first instruction,
    which no `try` covers, and ctypes would print the exception and go on. So for the length of the
    call, Python's handlers are wrapped.
    """

    def __init__(
        self, objective: Callback | None, progress: Callable[[Any], object] | None = None
    ) -> None:
        self.objective, self.progress = objective, progress
        self.error: BaseException | None = None
        self._handlers: dict[int, Callable[[int, FrameType | None], Any]] = {}

    def __enter__(self) -> Self:
        self._outer, _thread.scope = _thread.scope, self
        if self.objective:
            self.objective.scopes.add(self)
        if self._outer is None and threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if callable(handler := _signal.getsignal(number)):
                    self._handlers[number] = handler
                    _signal.signal(number, self._handle)
        return self

    def fail(self, error: BaseException) -> None:
        if self.error is None:
            self.error = error

    def _handle(self, number: int, frame: FrameType | None) -> None:
        try:
            self._handlers[number](number, frame)
        except BaseException as error:
            scope = _thread.scope
            if scope is None or frame is None or frame.f_code is not _ENTRY:
                raise
            scope.fail(error)

    def __exit__(self, *_exception: object) -> None:
        _thread.scope = self._outer
        if self.objective:
            self.objective.scopes.discard(self)
        for number, handler in self._handlers.items():
            if _signal.getsignal(number) == self._handle:
                _signal.signal(number, handler)
        error, self.error = self.error, None
        if error is not None:
            context = error.__context__
            try:
                raise error
            finally:
                # The cancellation that carried it here is no part of its story.
                error.__context__ = context
                del error


NO_SCOPE = nullcontext()


def report_progress(*arguments: Any) -> bool:
    """The body of every progress callback. It also gives Python the chance to hear signals."""
    scope = _thread.scope
    if scope is None or scope.progress is None:
        return False
    try:
        answer = scope.progress(arguments[-1])
    except StopIteration:
        return True
    # What `write` or `print` returns, say, asks for nothing.
    return isinstance(answer, bool | np.bool) and bool(answer)


@cache
def _helper(_process: int) -> ThreadPoolExecutor:
    """Kept, since a new thread starts with cold memory. A forked child needs its own."""
    return ThreadPoolExecutor(1, "zekit")


def interruptibly(call: Callable[[], None], cancel: Callable[[], None]) -> None:
    """For a call that has no callback. Only the main thread hears signals, so another makes it."""
    main = threading.main_thread()
    # In an `atexit` function the main thread counts as ended, and a pool takes no more work.
    if threading.current_thread() is not main or not main.is_alive():
        call()
        return
    work = _helper(os.getpid()).submit(call)
    try:
        while wait([work], _SECONDS_BETWEEN_SIGNALS).not_done:
            pass
    except BaseException:
        cancel()
        wait([work])
        raise
    work.result()
