"""Work that runs while Python goes on: queues, events and recordings."""

from collections import deque
from contextlib import suppress
from ctypes import c_double, c_void_p
from math import inf
from threading import RLock
from typing import Any, Literal, Self, overload

from numpy.typing import ArrayLike

from . import _host as host
from . import _native as native
from ._buffer import Buffer
from ._device import DeviceLike, opened
from ._errors import Error, TimedOutError
from ._handle import Function, Handle, output
from ._host import Array
from ._kernel import Kernel
from ._memory import Memory, queued


def synchronize(timeout: float | None = None) -> None:
    """Waits for the default queue of every device."""
    native.queue_finish(None, inf if timeout is None else timeout)


class Event(Handle):
    """A point in a queue."""

    def __init__(self) -> None:
        raise TypeError("events come from queues")

    def wait(self, timeout: float | None = None) -> None:
        """Raises TimeoutError after `timeout` seconds, and the work goes on."""
        native.event_wait(self._handle, inf if timeout is None else timeout)

    @property
    def done(self) -> bool:
        try:
            self.wait(0)
        except TimedOutError:
            return False
        return True

    @property
    def seconds(self) -> float:
        """Waits, and gives how long the work took by the device's clock."""
        return float(output(c_double, native.event_seconds, self._handle))


class Recording(Handle):
    """Launches, copies and fills, which `Queue.replay` runs for the cost of one submission."""

    def __init__(self, device: DeviceLike = None) -> None:
        self.device = opened(device)
        self._memories: set[Memory] = set()
        self._open(native.recording_free, native.recording_new, self.device._handle)

    def _uses(self, *memories: Memory) -> None:
        self._memories.update(memories)

    def launch(self, kernel: Kernel) -> None:
        """Keeps the arguments that the kernel has now."""
        native.recording_launch(self._handle, kernel._handle)
        self._uses(*kernel._memories.values())

    def fill(self, buffer: Buffer, value: ArrayLike) -> None:
        native.recording_fill(self._handle, *buffer._filling(value))
        self._uses(buffer._memory)

    def copy(self, source: Buffer, target: Buffer) -> None:
        native.recording_copy(self._handle, *source._copying(target))
        self._uses(source._memory, target._memory)

    def close(self) -> None:
        super().close()
        self._memories = set()


class Queue(Handle):
    """Work that runs in order. With `timed=True`, a method returns the event of its work."""

    def __init__(self, device: DeviceLike = None) -> None:
        self._prepare()._open(native.queue_free, native.queue_new, opened(device)._handle)

    def _prepare(self) -> Self:
        self._transfers: deque[tuple[Event, Array]] = deque()
        self._lock = RLock()
        return self

    @classmethod
    def _borrowed(cls, handle: int | None) -> Self:
        queue = cls.__new__(cls)._prepare()
        queue._handle = handle
        return queue

    @classmethod
    def wrap(cls, stream: int, device: DeviceLike = None) -> Self:
        """Uses your CUDA stream, immediate command list or OpenCL queue, which must outlive it."""
        arguments = opened(device)._handle, stream
        return cls.__new__(cls)._prepare()._open(native.queue_free, native.queue_wrap, *arguments)

    @property
    def native_handle(self) -> int:
        """The driver's handle, as `wrap` takes it."""
        return int(output(c_void_p, native.queue_native, self._handle) or 0)

    def _uses(self, *memories: Memory) -> None:
        queued(memories, self)

    def _add(self, timed: bool, function: Function, *arguments: Any) -> Event | None:
        if timed:
            return Event._made(native.event_free, function, self._handle, *arguments)
        function(self._handle, *arguments, None)
        return None

    @overload
    def launch(self, kernel: Kernel, *, timed: Literal[True]) -> Event: ...
    @overload
    def launch(self, kernel: Kernel, *, timed: bool = False) -> Event | None: ...
    def launch(self, kernel: Kernel, *, timed: bool = False) -> Event | None:
        """Uses the arguments that the kernel has now, which may be changed at once."""
        self._uses(*kernel._memories.values())
        return self._add(timed, native.queue_launch, kernel._handle)

    def fill(self, buffer: Buffer, value: ArrayLike, *, timed: bool = False) -> Event | None:
        self._uses(buffer._memory)
        return self._add(timed, native.queue_fill, *buffer._filling(value))

    def copy(self, source: Buffer, target: Buffer, *, timed: bool = False) -> Event | None:
        self._uses(source._memory, target._memory)
        return self._add(timed, native.queue_copy, *source._copying(target))

    def replay(self, recording: Recording, *, timed: bool = False) -> Event | None:
        self._uses(*recording._memories)
        return self._add(timed, native.queue_replay, recording._handle)

    def write(self, buffer: Buffer, values: ArrayLike) -> Event:
        """Copies `values` in. Leave them as they are until the event is done."""
        return self._transfer(native.queue_write, buffer._writable, buffer, buffer._source(values))

    def read(self, buffer: Buffer, out: Array) -> Event:
        """Copies to `out`. Leave that alone until the event is done."""
        return self._transfer(native.queue_read, buffer._memory, buffer, buffer._target(out))

    def _transfer(self, function: Function, memory: Memory, buffer: Buffer, array: Array) -> Event:
        self._uses(memory)
        arguments = memory._handle, buffer._offset, host.address(array), array.nbytes
        with self._lock:
            while self._transfers and self._transfers[0][0].done:
                self._transfers.popleft()
            event = Event._made(native.event_free, function, self._handle, *arguments)
            self._transfers.append((event, array))
        # The caller's closing its event must not end our hold on the array.
        return _SharedEvent(event)

    def mark(self) -> Event:
        """An event for the end of everything added so far."""
        return Event._made(native.event_free, native.queue_mark, self._handle)

    def wait_for(self, event: Event) -> None:
        """Makes later work wait for an event of the same device. Python does not wait."""
        native.queue_wait_for(self._handle, event._handle)

    def finish(self, timeout: float | None = None) -> None:
        """Waits for everything added so far, or raises TimeoutError after `timeout` seconds."""
        native.queue_finish(self._handle, inf if timeout is None else timeout)

    def close(self) -> None:
        """Waits for its work, and frees it."""
        super().close()
        transfers: deque[tuple[Event, Array]] = self.__dict__.get("_transfers", deque())
        if transfers:  # A borrowed queue has not waited.
            with suppress(Error):
                self.finish()
            transfers.clear()


class _SharedEvent(Event):
    def __init__(self, event: Event) -> None:
        self._event, self._handle = event, event._handle

    def close(self) -> None:
        self._handle = None


default_queue = Queue._borrowed(None)
"""The default queue of whichever device its work is on."""
