"""Reductions, scans, compaction, histograms and sorts, in NumPy's manner."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _host as host
from . import _native as native
from ._buffer import Buffer, to_device
from ._errors import InvalidArgumentError
from ._host import F32, F64, I32, I64, U32, U64, Array, type_name
from ._workspace import (
    Operand,
    Where,
    beside,
    copied,
    elements,
    fetched,
    operand,
    operation,
    result,
    run,
)

_WIDER = {I32: I64, U32: U64}


def _addends(given: Any, dtype: DTypeLike | None) -> Operand:
    """As in NumPy, integers are added in 64 bits unless `dtype` says otherwise."""
    array = elements(given)
    wanted = _WIDER.get(array.dtype, array.dtype) if dtype is None else np.dtype(dtype)
    if wanted == array.dtype:
        return array
    if isinstance(array, Buffer):
        raise TypeError(
            f"a buffer of {array.dtype} cannot be added up in {wanted}: "
            f"pass dtype=numpy.{array.dtype} if its sums fit that"
        )
    return array.astype(wanted)


def _reduce(name: str, array: Operand, out: Any, where: Where) -> Any:
    if array.size == 0 and name != "sum":
        raise InvalidArgumentError(f"an empty array has no {name}")
    found = result(array, (), I64 if name.startswith("arg") else array.dtype, out)
    arguments = name, type_name(array.dtype), array, array.size, found
    run(native.reduce, native.reduce_buffers, where, *arguments)
    return fetched(found, where)[()] if out is None else found


def sum(a: Any, /, dtype: DTypeLike | None = None, *, out: Any = None, device: Where = None) -> Any:
    """The sum of all elements, with the same bits on every device.

    Like the other reductions it gives a NumPy scalar, unless `out`, of shape (), is to receive it.
    """
    return _reduce("sum", _addends(a, dtype), out, device)


def min(a: Any, /, *, out: Any = None, device: Where = None) -> Any:
    """The least element, or NaN if there is one."""
    return _reduce("min", elements(a), out, device)


def max(a: Any, /, *, out: Any = None, device: Where = None) -> Any:
    """The greatest element, or NaN if there is one."""
    return _reduce("max", elements(a), out, device)


def argmin(a: Any, /, *, out: Any = None, device: Where = None) -> Any:
    """The first flat index of the least element."""
    return _reduce("argmin", elements(a), out, device)


def argmax(a: Any, /, *, out: Any = None, device: Where = None) -> Any:
    """The first flat index of the greatest element."""
    return _reduce("argmax", elements(a), out, device)


@operation
def cumsum(
    a: Any,
    /,
    dtype: DTypeLike | None = None,
    *,
    exclusive: bool = False,
    out: Any = None,
    device: Where = None,
) -> Operand:
    """The running sums of the flattened array; if `exclusive`, one place later, after a 0."""
    array = _addends(a, dtype)
    sums = result(array, (array.size,), array.dtype, out)
    arguments = "exclusive" if exclusive else "inclusive", type_name(array.dtype), array
    run(native.scan, native.scan_buffers, device, *arguments, array.size, sums)
    return sums


def _flags(given: Any) -> tuple[str, Operand]:
    flags = operand(given, "the condition")
    if flags.dtype.kind == "f" or flags.dtype.itemsize not in (1, 4):
        if isinstance(flags, Buffer):
            raise TypeError(f"a buffer of flags must hold bool or uint32, not {flags.dtype}")
        flags = flags.astype(bool)
    name = "u8" if flags.dtype.itemsize == 1 else "u32"
    return name, flags if isinstance(flags, Buffer) else host.contiguous(flags)


def extract(condition: Any, a: Any, /, *, device: Where = None) -> Any:
    """The elements of `a` where `condition`, of the same shape, is not zero."""
    array, (flag_type, flags) = elements(a), _flags(condition)
    host.require_shape("the condition", flags.shape, array.shape)
    if isinstance(array, Buffer) and not isinstance(flags, Buffer):
        flags = to_device(flags, device=array.device)
    elif not isinstance(array, Buffer):
        flags = np.asarray(flags)
    kept, count = result(array, (array.size,), array.dtype), result(array, (), U64)
    arguments = type_name(array.dtype), array, flag_type, flags, array.size, kept, count
    run(native.compact, native.compact_buffers, device, *arguments)
    return kept[: int(fetched(count, device))]


@operation
def flatnonzero(a: Any, /, *, device: Where = None) -> Operand:
    """The flat indices, as uint32, of the elements that are not zero."""
    flag_type, flags = _flags(a)
    indices, count = result(flags, (flags.size,), U32), result(flags, (), U64)
    arguments = flag_type, flags, flags.size, indices, count
    run(native.compact_indices, native.compact_indices_buffers, device, *arguments)
    return indices[: int(fetched(count, device))]


def histogram(
    a: Any,
    /,
    bins: int = 10,
    range: tuple[float, float] | None = None,
    *,
    out: Any = None,
    device: Where = None,
) -> tuple[Any, Array]:
    """The counts in equal bins, and the bins' edges, as `numpy.histogram` gives them."""
    array = elements(a)
    if range is None:
        range = (min(array, device=device), max(array, device=device)) if array.size else (0, 1)
    low, high = map(float, range)
    counts = result(array, (bins,), I64, out)
    arguments = type_name(array.dtype), array, array.size, low, high, counts, bins
    run(native.histogram, native.histogram_buffers, device, *arguments)
    nothing = np.empty(0, F32 if array.dtype == F32 else F64)
    return counts, np.histogram_bin_edges(nothing, bins, (low, high))


def _keys(given: Any) -> Operand:
    keys = elements(given, "the keys")
    if keys.ndim != 1:
        raise InvalidArgumentError(f"the keys must have one dimension, not the shape {keys.shape}")
    return keys


def _order(descending: bool) -> str:
    return "descending" if descending else "ascending"


@operation
def sort(a: Any, /, *, descending: bool = False, out: Any = None, device: Where = None) -> Operand:
    """A sorted copy, with NaNs last. `out=a` sorts in place."""
    keys = _keys(a)
    is_plain = out is None and type(keys) is np.ndarray
    keys = np.array(keys) if is_plain else copied([keys], [out], device)[0]
    arguments = type_name(keys.dtype), keys, keys.size, _order(descending)
    run(native.sort, native.sort_buffers, device, *arguments)
    return keys


@operation
def argsort(
    a: Any,
    /,
    *,
    descending: bool = False,
    dtype: DTypeLike = np.int64,
    out: Any = None,
    device: Where = None,
) -> Operand:
    """The indices of a stable sort, as int64, uint64 or uint32."""
    keys, dtype = _keys(a), np.dtype(dtype)
    indices = result(keys, keys.shape, dtype, out)
    index_type = type_name(U64 if dtype == I64 else dtype)
    arguments = type_name(keys.dtype), keys, keys.size, _order(descending), index_type, indices
    run(native.argsort, native.argsort_buffers, device, *arguments)
    return indices


def sort_pairs(
    keys: Any,
    values: Any,
    /,
    *,
    descending: bool = False,
    out: tuple[Any, Any] = (None, None),
    device: Where = None,
) -> tuple[Any, Any]:
    """The keys in a stable order, and each value moved with its key."""
    keys, values = _keys(keys), elements(values, "the values")
    host.require_shape("the values", values.shape, keys.shape)
    values = beside(keys, values, values.dtype, "the values")
    keys, values = copied([keys, values], out, device)
    arguments = type_name(keys.dtype), keys, type_name(values.dtype), values, keys.size
    run(native.sort_pairs, native.sort_pairs_buffers, device, *arguments, _order(descending))
    return keys, values
