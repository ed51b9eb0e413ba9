"""Arrays on a device, and sharing them with NumPy, PyTorch, CuPy and JAX."""

from collections.abc import Sequence
from ctypes import c_void_p
from functools import cache
from math import inf, prod
from operator import index
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _dlpack as dlpack
from . import _host as host
from . import _native as native
from ._device import Device, DeviceLike, opened
from ._errors import ClosedError, InvalidArgumentError
from ._handle import Closing, Handle, output
from ._host import Array, DType
from ._memory import Memory

Placement: TypeAlias = Literal["device", "shared", "host"]
Shape: TypeAlias = int | Sequence[int]


def as_shape(shape: Shape) -> tuple[int, ...]:
    lengths = tuple(map(index, shape)) if isinstance(shape, Sequence) else (index(shape),)
    if any(length < 0 for length in lengths):
        raise InvalidArgumentError(f"the shape {lengths} has a negative length")
    return lengths


def _plain(given: DTypeLike) -> DType:
    dtype = np.dtype(given)
    if dtype.hasobject or not dtype.isnative or not dtype.itemsize:
        raise TypeError(f"a buffer cannot hold {dtype}")
    return dtype


class Buffer(Closing):
    """A C-contiguous array of zeros on a device.

    `placement` is "device", which is fastest for kernels; or "shared" or "host", which NumPy can
    view without a copy. Each method waits for earlier work on the buffer.
    """

    __slots__ = ("__weakref__", "_dtype", "_held", "_offset", "_shape")

    def __init__(
        self,
        shape: Shape,
        dtype: DTypeLike = np.float32,
        *,
        device: DeviceLike = None,
        placement: Placement = "device",
    ) -> None:
        self._shape, self._dtype, self._offset = as_shape(shape), _plain(dtype), 0
        self._held: Memory | None = Memory.new(opened(device), self.nbytes, placement)

    @classmethod
    def _over(cls, memory: Memory, shape: tuple[int, ...], dtype: DType, offset: int = 0) -> Self:
        buffer = cls.__new__(cls)
        buffer._held, buffer._shape, buffer._dtype, buffer._offset = memory, shape, dtype, offset
        if offset + buffer.nbytes > memory.size:
            raise InvalidArgumentError(f"{shape} of {dtype} does not fit in {memory.size} bytes")
        return buffer

    @classmethod
    def wrap(
        cls,
        pointer: int,
        shape: Shape,
        dtype: DTypeLike,
        *,
        device: DeviceLike = None,
        owner: object = None,
        readonly: bool = False,
    ) -> Self:
        """Uses your own memory: a pointer, or on OpenCL a cl_mem. It keeps `owner` alive."""
        shape, dtype, device = as_shape(shape), _plain(dtype), opened(device)
        size = prod(shape) * dtype.itemsize
        if size == 0:
            return cls(shape, dtype, device=device)
        return cls._over(Memory.lent(device, index(pointer), size, owner, readonly), shape, dtype)

    @property
    def _memory(self) -> Memory:
        if self._held is None:
            raise ClosedError("the buffer is closed")
        return self._held

    @property
    def _writable(self) -> Memory:
        memory = self._memory
        if memory.readonly:
            raise InvalidArgumentError("the buffer is read-only")
        return memory

    def close(self) -> None:
        """Lets go of the memory, which lasts while a slice, a view, a kernel or work uses it."""
        self._held = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return prod(self._shape)

    @property
    def nbytes(self) -> int:
        return prod(self._shape) * self._dtype.itemsize

    @property
    def device(self) -> Device:
        return self._memory.device

    @property
    def native_handle(self) -> tuple[int, int]:
        """The driver's pointer, or on OpenCL its cl_mem, and this array's offset in bytes."""
        return self._memory.start, self._offset

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("a buffer of no dimensions has no length")
        return self._shape[0]

    def __getitem__(self, rows: slice) -> Self:
        """Consecutive rows, in the same memory."""
        if not isinstance(rows, slice) or rows.step not in (None, 1):
            raise TypeError("a buffer takes only a slice of rows: use `numpy()` for its elements")
        kept, row = range(len(self))[rows], self._shape[1:]
        offset = self._offset + kept.start * prod(row) * self._dtype.itemsize
        return self._over(self._memory, (len(kept), *row), self._dtype, offset)

    def reshape(self, shape: Shape, *lengths: int) -> Self:
        """The same memory in another shape, where one length may be -1."""
        ghost = np.broadcast_to(np.False_, self._shape).reshape(shape, *lengths)
        return self._over(self._memory, ghost.shape, self._dtype, self._offset)

    def _cast(self, values: ArrayLike) -> Array:
        """As NumPy casts within a kind, except that an integer must fit."""
        if self._dtype.kind in "iu":
            return host.whole(values, self._dtype, "the values")
        array = host.as_numpy(values).astype(self._dtype, casting="same_kind", copy=False)
        return host.contiguous(array)

    def _source(self, values: ArrayLike) -> Array:
        array = self._cast(values)
        host.require_shape("the values", array.shape, self._shape)
        return array

    def _target(self, out: Array | None) -> Array:
        if out is None:
            return np.empty(self._shape, self._dtype)
        require_like(out, self._shape, self._dtype, "`out`")
        host.require_writable(out, "`out`")
        return out

    def _filling(self, value: ArrayLike) -> tuple[int | None, int, int, bytes, int]:
        pattern = self._cast(value)
        host.require_shape("the value", pattern.shape, ())
        return self._writable._handle, self._offset, self.nbytes, pattern.tobytes(), pattern.nbytes

    def _copying(self, target: "Buffer") -> tuple[int | None, int, int | None, int, int]:
        require_like(target, self._shape, self._dtype, "the target")
        source = self._memory._handle, self._offset
        return *source, target._writable._handle, target._offset, self.nbytes

    def write(self, values: ArrayLike) -> None:
        """Copies in an array of the same shape."""
        array = self._source(values)
        native.buffer_write(self._writable._handle, self._offset, host.address(array), array.nbytes)

    def read(self, out: Array | None = None) -> Array:
        """A copy on the host."""
        out = self._target(out)
        native.buffer_read(self._memory._handle, self._offset, host.address(out), out.nbytes)
        return out

    def fill(self, value: ArrayLike) -> None:
        """Sets every element."""
        native.buffer_fill(*self._filling(value))

    def copy_to(self, target: "Buffer") -> None:
        """Copies to a buffer of the same shape and type, on any device."""
        native.buffer_copy(*self._copying(target))

    def _host_view(self) -> Array | None:
        memory = self._memory
        if memory.is_on_host:
            start, mapping = memory.map()
            return host.view(start + self._offset, self._shape, self._dtype, mapping)
        return self._native_view() if memory.device.backend == "cpu" else None

    def _native_view(self) -> Array:
        """Of a GPU's memory, this must never be read."""
        memory = self._memory
        start = memory.start + self._offset
        return host.view(start, self._shape, self._dtype, memory.keeper(), memory.readonly)

    def numpy(self) -> Array:
        """A view where the host can reach the memory, and otherwise a copy.

        Leave a view alone from when work on the buffer is queued until a call has waited for it.
        """
        return self.__array__()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        view = self._host_view()
        if view is not None:
            return np.array(view, dtype, copy=copy)
        if copy is False:
            raise ValueError("this buffer is on a GPU, so NumPy can only have a copy")
        return np.asarray(self.read(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self.device
        if self._memory.is_on_host or device.backend == "cpu":
            return dlpack.CPU, 0
        if device.backend == "cuda":
            return dlpack.CUDA, int(device.selector.partition(":")[2])
        raise BufferError(f'on {device.backend}, only "shared" and "host" buffers have DLPack')

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Waits for work that writes the buffer, so that it is ready on whichever `stream`."""
        if copy is None and self._memory.readonly and (max_version or (0, 0)) < (1, 0):
            copy = True  # Such a consumer cannot be told to leave the memory alone.
        if dl_device == (dlpack.CPU, 0) or self.__dlpack_device__()[0] == dlpack.CPU:
            array = self.__array__(copy=copy)
            return array.__dlpack__(max_version=max_version, dl_device=dl_device)
        device = self.__dlpack_device__()
        if dl_device not in (None, device):
            raise BufferError(f"a buffer on {self.device.selector} cannot be given to {dl_device}")
        given = self
        if copy:
            given = type(self)(self._shape, self._dtype, device=self.device)
            self.copy_to(given)
        given.reshape(-1)[:1].read()
        return dlpack.relabel(given._native_view().__dlpack__(max_version=max_version), device)

    def __repr__(self) -> str:
        where = "closed" if self._held is None else f"on {self.device.selector}"
        return f"<zekit.Buffer {self._shape} of {self._dtype}, {where}>"


def require_like(array: Array | Buffer, shape: tuple[int, ...], dtype: DType, name: str) -> None:
    if array.dtype != dtype:
        raise TypeError(f"{name} must hold {dtype}, not {array.dtype}")
    host.require_shape(name, array.shape, shape)


def to_device(
    values: ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    placement: Placement = "device",
) -> Buffer:
    """A new buffer with a copy of the values."""
    array = host.as_numpy(values)
    dtype = array.dtype.newbyteorder("=") if dtype is None else dtype
    buffer = Buffer(array.shape, dtype, device=device, placement=placement)
    buffer.write(array)
    return buffer


def is_on_gpu(tensor: Any) -> bool:
    where = getattr(tensor, "__dlpack_device__", None)
    return where is not None and where()[0] not in (dlpack.CPU, dlpack.CUDA_HOST)


@cache
def _arrivals(selector: str) -> tuple[Handle, int]:
    """A queue on which to wait for the work that makes a tensor, and its stream."""
    queue = Handle._made(native.queue_free, native.queue_new, opened(selector)._handle)
    return queue, output(c_void_p, native.queue_native, queue._handle)


def from_dlpack(tensor: Any) -> Buffer:
    """A buffer in the memory of a C-contiguous NumPy, PyTorch, CuPy or JAX array.

    It waits for the work that is pending on the array. Later work of its library is yours to order.
    """
    if isinstance(tensor, Buffer):
        return tensor.reshape(tensor.shape)
    if not is_on_gpu(tensor):
        return wrap_host(
            tensor if isinstance(tensor, np.ndarray) else np.from_dlpack(tensor), "cpu"
        )
    kind, ordinal = tensor.__dlpack_device__()
    if kind != dlpack.CUDA:
        raise BufferError(f"zekit takes tensors on the CPU and CUDA, not on DLPack's device {kind}")
    selector = f"cuda:{ordinal}"
    queue, stream = _arrivals(selector)
    start, shape, dtype, readonly, capsule = dlpack.borrow(tensor, stream)
    native.queue_finish(queue._handle, inf)
    return Buffer.wrap(start, shape, dtype, device=selector, owner=capsule, readonly=readonly)


def wrap_host(array: Array, device: DeviceLike) -> Buffer:
    if not array.flags.c_contiguous:
        raise BufferError("only a C-contiguous array can be used in place; `to_device` copies any")
    start, readonly = host.address(array), not array.flags.writeable
    return Buffer.wrap(
        start, array.shape, array.dtype, device=device, owner=array, readonly=readonly
    )
