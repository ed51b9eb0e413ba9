"""Random arrays, with the same bits on every device.

Element i is number `position` + i of the seed's sequence, so an array can be made in parts. Each
function makes a NumPy array of `size`, or fills `out`, which may be a buffer or a tensor on a GPU.
"""

from operator import index
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native as native
from ._buffer import Shape, as_shape
from ._host import type_name
from ._workspace import Operand, Where, run, updated

__all__ = ["integers", "normal", "uniform"]


def _target(size: Shape | None, dtype: DTypeLike, out: Any) -> tuple[str, Operand, int]:
    if size is not None and out is None:
        array: Operand = np.empty(as_shape(size), dtype)
    elif size is None and out is not None:
        array = updated(out, "`out`")
    else:
        raise TypeError("give either `size` or `out`")
    return type_name(array.dtype), array, array.size


def uniform(
    low: float = 0.0,
    high: float = 1.0,
    size: Shape | None = None,
    *,
    seed: int,
    position: int = 0,
    dtype: DTypeLike = np.float64,
    out: Any = None,
    device: Where = None,
) -> Any:
    """From `low` up to, but not including, `high`."""
    target = _target(size, dtype, out)
    arguments = *target, float(low), float(high), index(seed), index(position)
    run(native.random_uniform, native.random_uniform_buffers, device, *arguments)
    return target[1]


def normal(
    loc: float = 0.0,
    scale: float = 1.0,
    size: Shape | None = None,
    *,
    seed: int,
    position: int = 0,
    dtype: DTypeLike = np.float64,
    out: Any = None,
    device: Where = None,
) -> Any:
    """With the mean `loc` and the standard deviation `scale`."""
    target = _target(size, dtype, out)
    arguments = *target, float(loc), float(scale), index(seed), index(position)
    run(native.random_normal, native.random_normal_buffers, device, *arguments)
    return target[1]


def integers(
    low: int,
    high: int | None = None,
    size: Shape | None = None,
    *,
    seed: int,
    position: int = 0,
    endpoint: bool = False,
    dtype: DTypeLike = np.int64,
    out: Any = None,
    device: Where = None,
) -> Any:
    """From `low` up to `high`, or from 0 up to `low`. The end is left out unless `endpoint`."""
    target = _target(size, dtype, out)
    low, high = (0, index(low)) if high is None else (index(low), index(high))
    ends = np.array([low, high - (not endpoint)], target[1].dtype).tobytes()
    arguments = *target, ends, index(seed), index(position)
    run(native.random_integers, native.random_integers_buffers, device, *arguments)
    return target[1]
