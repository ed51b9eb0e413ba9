"""Where operations on arrays run, and how their arrays reach C."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, cast, overload
from weakref import WeakKeyDictionary

import numpy as np

from . import _host as host
from . import _native as native
from ._buffer import Buffer, from_dlpack, is_on_gpu, require_like, to_device
from ._device import Device, DeviceLike, handle_or_null, opened
from ._errors import InvalidArgumentError
from ._handle import Function, Handle, size_of
from ._host import F32, F64, TYPE_NAMES, Array, DType
from ._queue import Queue, Recording


class Workspace(Handle):
    """Keeps the scratch of operations on arrays. Pass it as their `device`.

    With a `destination`, operations on buffers are added to that queue or recording.
    """

    _destination: Queue | Recording | None = None

    def __init__(
        self, device: DeviceLike = None, *, destination: Queue | Recording | None = None
    ) -> None:
        self._open(native.workspace_free, native.workspace_new, handle_or_null(device))
        if destination is not None:
            self.destination = destination

    @property
    def destination(self) -> Queue | Recording | None:
        return self._destination

    @destination.setter
    def destination(self, destination: Queue | Recording | None) -> None:
        if isinstance(destination, Recording):
            native.workspace_set_recording(self._handle, destination._handle)
        else:
            native.workspace_set_queue(self._handle, destination and destination._handle)
        self._destination = destination

    @property
    def scratch_bytes(self) -> int:
        """The memory that it keeps for later calls."""
        return size_of(native.workspace_scratch_bytes, self._handle)

    def release(self) -> None:
        """Frees that memory."""
        native.workspace_release(self._handle)


default_workspace = Workspace.__new__(Workspace)
"""The workspace of operations that are given no device."""

Where: TypeAlias = Workspace | Device | str | None
Operand: TypeAlias = Array | Buffer
P = ParamSpec("P")

_workspaces: WeakKeyDictionary[Device, Workspace] = WeakKeyDictionary()


def workspace_of(where: Where) -> Workspace:
    if where is None:
        return default_workspace
    if isinstance(where, Workspace):
        return where
    device = opened(where)
    if device._free is None or device not in _workspaces:
        _workspaces[device] = Workspace(device)
    return _workspaces[device]


class Operation(Protocol[P]):
    """Gives a Buffer for a Buffer or a tensor on a GPU, and otherwise a NumPy array."""

    @overload
    def __call__(self, array: Buffer, /, *args: P.args, **kwargs: P.kwargs) -> Buffer: ...
    @overload
    def __call__(
        self, array: Array | Sequence[Any], /, *args: P.args, **kwargs: P.kwargs
    ) -> Array: ...
    @overload
    def __call__(self, array: object, /, *args: P.args, **kwargs: P.kwargs) -> Any: ...


def operation(function: Callable[Concatenate[Any, P], Operand]) -> Operation[P]:
    """Only tells type checkers about that."""
    return cast(Operation[P], function)


def operand(given: Any, name: str) -> Operand:
    if type(given) is not np.ndarray:
        if isinstance(given, Buffer):
            return given
        if is_on_gpu(given):
            return from_dlpack(given)
    return host.numbers(given, name)


def elements(given: Any, name: str = "the array") -> Operand:
    """In one of zekit's six types. Narrower numbers are widened."""
    if host.is_ready(given, TYPE_NAMES):
        return given
    array = operand(given, name)
    if isinstance(array, Buffer):
        return array
    dtype = array.dtype
    if dtype not in TYPE_NAMES:
        dtype = np.dtype(f"{dtype.kind.replace('b', 'i')}{max(dtype.itemsize, 4)}")
    return host.contiguous(array, dtype)


def reals(given: Any, name: str) -> Operand:
    """In float32 if it is already, and otherwise in float64."""
    if host.is_ready(given, (F64, F32)):
        return given
    array = operand(given, name)
    if isinstance(array, Buffer):
        return array
    dtype = array.dtype
    return host.contiguous(array, F32 if dtype.kind == "f" and dtype.itemsize <= 4 else F64)


def rows(given: Any, name: str = "the points") -> Operand:
    array = reals(given, name)
    if array.ndim != 2:
        raise InvalidArgumentError(f"{name} must have two dimensions, not the shape {array.shape}")
    return array


def beside(first: Operand, given: Any, dtype: DType, name: str) -> Operand:
    """Another input, in `dtype`, where the first is."""
    array = operand(given, name)
    if isinstance(array, Buffer) and isinstance(first, Buffer):
        require_like(array, array.shape, dtype, name)
        return array
    if dtype.kind in "iu":
        array = host.whole(array, dtype, name)
    if isinstance(first, Buffer):
        return to_device(array, dtype, device=first.device)
    return host.contiguous(np.asarray(array), dtype)


def two_sets(first: Any, second: Any, names: tuple[str, str]) -> tuple[Operand, Operand]:
    """Two sets of points of one length and type, in one place."""
    first, second = rows(first, names[0]), rows(second, names[1])
    host.require_shape(names[1], second.shape, (len(second), first.shape[1]))
    if isinstance(second, Buffer) and not isinstance(first, Buffer):
        return beside(second, first, second.dtype, names[0]), second
    if not isinstance(first, Buffer) and first.dtype != second.dtype:
        first = host.contiguous(first, F64)
    return first, beside(first, second, first.dtype, names[1])


def updated(given: Any, name: str) -> Operand:
    """An array of the caller's that is written, so no copy of it will do."""
    if not isinstance(given, np.ndarray | Buffer):
        if not hasattr(given, "__dlpack__"):
            raise TypeError(f"{name} must be an array or a Buffer, not {type(given).__name__}")
        given = from_dlpack(given) if is_on_gpu(given) else np.from_dlpack(given)
    if isinstance(given, Buffer):
        return Buffer._over(given._writable, given.shape, given.dtype, given._offset)
    host.require_writable(given, name)
    return np.asarray(given)


def result(first: Operand, shape: tuple[int, ...], dtype: DType, out: Any = None) -> Operand:
    """An output, where the first input is."""
    if out is None:
        if isinstance(first, Buffer):
            return Buffer(shape, dtype, device=first.device)
        return np.empty(shape, dtype)
    array = updated(out, "`out`")
    require_like(array, shape, dtype, "`out`")
    if isinstance(array, Buffer) != isinstance(first, Buffer):
        raise TypeError("`out` and the input must both be on the host, or both be buffers")
    return array


def copied(
    arrays: Sequence[Operand], outs: Sequence[Any], where: Where, *others: Operand
) -> list[Operand]:
    """For an operation that works in place, and also reads `others`. An `out` may be its own array.

    C refuses arrays that overlap, but sees them only after these copies have overwritten an input.
    """
    if len(outs) != len(arrays):
        raise InvalidArgumentError(f"`out` must have {len(arrays)} arrays, not {len(outs)}")
    targets = [result(it, it.shape, it.dtype, out) for it, out in zip(arrays, outs, strict=True)]
    for at, target in enumerate(targets):
        rest = *arrays[:at], *arrays[at + 1 :], *targets[at + 1 :], *others
        if outs[at] is not None and any(_overlap(target, other) for other in rest):
            raise InvalidArgumentError(f"`out[{at}]` overlaps another input or output")
    for array, target in zip(arrays, targets, strict=True):
        _copy(array, target, where)
    return targets


def _overlap(first: Operand, second: Operand) -> bool:
    """Both are contiguous, and in one place."""
    if not (isinstance(first, Buffer) and isinstance(second, Buffer)):
        return np.may_share_memory(first, second)
    (start, offset), (other_start, other_offset) = first.native_handle, second.native_handle
    # Elsewhere a handle is no address, so two that differ say nothing by their distance.
    if start != other_start and first.device.backend not in ("cpu", "cuda", "level-zero"):
        return False
    return -second.nbytes < (other_start + other_offset) - (start + offset) < first.nbytes


def _copy(array: Operand, target: Operand, where: Where) -> None:
    if not (isinstance(array, Buffer) and isinstance(target, Buffer)):
        np.copyto(cast(Array, target), array)
    elif array.native_handle != target.native_handle:
        destination = workspace_of(where).destination
        (destination.copy if destination else Buffer.copy_to)(array, target)


def fetched(array: Operand, where: Where) -> Array:
    """A result that the host needs now."""
    if not isinstance(array, Buffer):
        return array
    if isinstance(workspace_of(where).destination, Recording):
        raise InvalidArgumentError("a recording has no result to read yet: give buffers as `out`")
    return array.read()


ABSENT = object()
"""An optional array that is left out."""


def run(on_host: Function, on_buffers: Function, where: Where, *arguments: Any) -> None:
    """Calls the function that suits the arrays among the arguments, the first of which decides."""
    workspace = default_workspace if where is None else workspace_of(where)
    flat: list[Any] = []
    memories = []
    for argument in arguments:
        kind = type(argument)
        if kind is np.ndarray:
            flat.append(host.address(argument))
        elif kind is str or kind is int or argument is None:
            flat.append(argument)
        elif isinstance(argument, Buffer):
            memories.append(argument._memory)
            flat += memories[-1]._handle, argument._offset
        elif argument is ABSENT:
            flat += (None, 0) if memories else (None,)
        else:
            flat.append(argument)
    if not memories:
        on_host(workspace._handle, *flat)
        return
    if workspace._destination is not None:
        workspace._destination._uses(*memories)
    on_buffers(workspace._handle, *flat)
