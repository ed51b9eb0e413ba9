"""A C buffer, which a Buffer shares with its slices, its exports and the kernels given it."""

from collections.abc import Iterable
from contextlib import suppress
from ctypes import c_void_p
from math import inf
from typing import Protocol, Self
from weakref import WeakSet

from . import _native as native
from ._device import Device
from ._errors import Error
from ._handle import Handle, output, outputs, size_of


class Worker(Protocol):
    """A queue."""

    @property
    def _handle(self) -> int | None: ...


class Memory(Handle):
    device: Device
    is_on_host = False
    readonly = False
    # What lent the memory, if it is not zekit's; and the queues that may be using it then.
    lender: object = None
    queues: WeakSet[Worker]  # One that is gone has waited.

    @classmethod
    def new(cls, device: Device, size: int, placement: str) -> Self:
        # Arrays may be empty, and buffers may not.
        arguments = device._handle, max(size, 1), placement
        memory = cls._made(native.buffer_free, native.buffer_new, *arguments)
        memory.device, memory.is_on_host = device, placement != "device"
        return memory

    @classmethod
    def lent(cls, device: Device, start: int, size: int, lender: object, readonly: bool) -> Self:
        memory = cls._made(native.buffer_free, native.buffer_wrap, device._handle, start, size)
        memory.device, memory.lender, memory.readonly = device, lender, readonly
        memory.queues = WeakSet()
        return memory

    @classmethod
    def of_callback(cls, device: Device, handle: int, readonly: bool) -> Self:
        memory = cls.__new__(cls)
        memory._handle, memory.device, memory.readonly = handle, device, readonly
        return memory

    @property
    def size(self) -> int:
        return size_of(native.buffer_size, self._handle)

    @property
    def start(self) -> int:
        return int(output(c_void_p, native.buffer_native, self._handle))

    def map(self) -> tuple[int, Handle]:
        """Its address on the host, and what keeps that valid."""
        view = Handle()
        view._handle, start = outputs((c_void_p, c_void_p), native.buffer_map, self._handle)
        view._free = native.view_free
        return start, view

    def keeper(self) -> Handle:
        """What keeps `start` valid."""
        if self._free is not None:
            return self
        # A callback's handle lapses. A recording keeps the buffers it names, and is never replayed.
        recording = Handle._made(native.recording_free, native.recording_new, self.device._handle)
        native.recording_fill(recording._handle, self._handle, 0, 4, bytes(4), 4)
        return recording

    def close(self) -> None:
        # zekit keeps its own memory for as long as work uses it, but cannot keep a lender's.
        for queue in self.__dict__.pop("queues", ()):
            with suppress(Error):  # A queue that is closed has waited already.
                native.queue_finish(queue._handle, inf)
        super().close()


def queued(memories: Iterable[Memory], queue: Worker) -> None:
    """Notes that work on `queue` uses these."""
    for memory in memories:
        if memory.lender is not None:
            memory.queues.add(queue)
