"""Ranking points with several objectives, and measuring a front.

Points have a row of objectives each, which are minimised unless `maximize` says otherwise: for all
of them, or with a list for each.
"""

from collections.abc import Sequence
from ctypes import byref, c_double
from functools import partial
from operator import index
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _host as host
from . import _native as native
from ._buffer import Buffer
from ._callback import interruptibly
from ._handle import Function, Handle
from ._host import F64, U32, type_name
from ._workspace import (
    ABSENT,
    Operand,
    Where,
    beside,
    fetched,
    operation,
    result,
    rows,
    run,
    two_sets,
)

Maximize: TypeAlias = bool | Sequence[bool]

# Exact hypervolumes below these sizes end too soon to be worth a thread for Ctrl-C.
_FEW_POINTS, _BRIEF_WORK = 24, 10**7


class Cancellation(Handle):
    """Lets another thread end the exact hypervolumes that are given it."""

    def __init__(self) -> None:
        self._open(native.cancellation_free, native.cancellation_new)

    def cancel(self) -> None:
        """Makes those calls, now or later, raise CancelledError."""
        native.cancellation_request(self._handle)


def _described(points: Operand, maximize: Maximize) -> tuple[Any, ...]:
    """The arguments with which every function here begins."""
    count, objectives = points.shape
    senses = None
    if maximize is not False:
        flags = host.numbers(maximize, "`maximize`")
        if flags.ndim:
            host.require_shape("`maximize`", flags.shape, (objectives,))
        senses = ",".join("max" if flag else "min" for flag in flags.flat)
    return type_name(points.dtype), senses, objectives, points, count


def _reference(given: ArrayLike, points: Operand) -> Any:
    """This stays on the host, wherever the points are."""
    reference = host.doubles(given, "the reference")
    host.require_shape("the reference", reference.shape, points.shape[1:])
    return reference


@operation
def pareto_ranks(
    points: Any, /, *, maximize: Maximize = False, out: Any = None, device: Where = None
) -> Operand:
    """Each point's front, as uint32: 0 if no other dominates it."""
    points = rows(points)
    ranks = result(points, points.shape[:1], U32, out)
    arguments = *_described(points, maximize), ranks
    run(native.pareto_ranks, native.pareto_ranks_buffers, device, *arguments)
    return ranks


@operation
def non_dominated(
    points: Any,
    /,
    *,
    maximize: Maximize = False,
    duplicates: str = "first",
    out: Any = None,
    device: Where = None,
) -> Operand:
    """A mask of the points that no other dominates; in a buffer or `out`, as uint32.

    Of equal points, `duplicates` keeps the "first" or "all".
    """
    points = rows(points)
    flags = result(points, points.shape[:1], U32, out)
    arguments = *_described(points, maximize), duplicates, flags
    run(native.non_dominated, native.non_dominated_buffers, device, *arguments)
    return flags if isinstance(flags, Buffer) or out is not None else flags.astype(np.bool)


@operation
def dominance_counts(
    points: Any, /, *, maximize: Maximize = False, out: Any = None, device: Where = None
) -> Operand:
    """How many points dominate each, as uint32."""
    points = rows(points)
    counts = result(points, points.shape[:1], U32, out)
    arguments = *_described(points, maximize), counts
    run(native.dominance_counts, native.dominance_counts_buffers, device, *arguments)
    return counts


@operation
def crowding_distance(
    points: Any,
    /,
    ranks: Any = None,
    *,
    maximize: Maximize = False,
    out: Any = None,
    device: Where = None,
) -> Operand:
    """Each point's crowding distance among those of equal rank, or without ranks among all."""
    points = rows(points)
    if ranks is not None:
        ranks = beside(points, ranks, U32, "the ranks")
        host.require_shape("the ranks", ranks.shape, points.shape[:1])
    distances = result(points, points.shape[:1], points.dtype, out)
    arguments = *_described(points, maximize), ABSENT if ranks is None else ranks, distances
    run(native.crowding, native.crowding_buffers, device, *arguments)
    return distances


def _exact(
    functions: tuple[Function, Function],
    points: Operand,
    ref: ArrayLike,
    maximize: Maximize,
    cancellation: Cancellation | None,
    where: Where,
    found: Any,
) -> None:
    on_host, on_buffers = functions
    arguments = *_described(points, maximize), _reference(ref, points)
    count, objectives = points.shape
    if count < _FEW_POINTS or count ** min(objectives - 2, 8) < _BRIEF_WORK:
        handle = None if cancellation is None else cancellation._handle
        run(on_host, on_buffers, where, *arguments, handle, found)
        return
    cancellation = cancellation or Cancellation()
    call = partial(run, on_host, on_buffers, where, *arguments, cancellation._handle, found)
    interruptibly(call, cancellation.cancel)


def hypervolume(
    points: Any,
    /,
    ref: ArrayLike,
    *,
    maximize: Maximize = False,
    cancellation: Cancellation | None = None,
    device: Where = None,
) -> float:
    """The exact volume that the points dominate, up to the reference point `ref`."""
    volume = c_double()
    functions = native.hypervolume, native.hypervolume_buffers
    _exact(functions, rows(points), ref, maximize, cancellation, device, byref(volume))
    return volume.value


@operation
def hypervolume_contributions(
    points: Any,
    /,
    ref: ArrayLike,
    *,
    maximize: Maximize = False,
    cancellation: Cancellation | None = None,
    out: Any = None,
    device: Where = None,
) -> Operand:
    """What the hypervolume would lose without each point."""
    points = rows(points)
    found = result(points, points.shape[:1], F64, out)
    functions = native.hypervolume_contributions, native.hypervolume_contributions_buffers
    _exact(functions, points, ref, maximize, cancellation, device, found)
    return found


class Estimate(NamedTuple):
    value: float
    standard_error: float


def hypervolume_estimate(
    points: Any,
    /,
    ref: ArrayLike,
    samples: int,
    *,
    seed: int = 0,
    maximize: Maximize = False,
    device: Where = None,
) -> Estimate:
    """A Monte Carlo estimate of the hypervolume, for when there are many objectives."""
    points, value, error = rows(points), c_double(), c_double()
    arguments = *_described(points, maximize), _reference(ref, points), index(samples), index(seed)
    functions = native.hypervolume_estimate, native.hypervolume_estimate_buffers
    run(*functions, device, *arguments, byref(value), byref(error))
    return Estimate(value.value, error.value)


def _indicator(name: str, points: Any, ref: Any, maximize: Maximize, where: Where) -> float:
    names = "the points", "the reference set"
    points, ref = rows(points, names[0]), rows(ref, names[1])
    if points.dtype != ref.dtype:
        # Beside a buffer, float64 would be narrowed. C reads buffers back in any case.
        points, ref = fetched(points, where), fetched(ref, where)
    points, ref = two_sets(points, ref, names)
    value = c_double()
    arguments = *_described(points, maximize), ref, len(ref), name, byref(value)
    run(native.indicator, native.indicator_buffers, where, *arguments)
    return value.value


def gd(points: Any, /, ref: Any, *, device: Where = None) -> float:
    """Generational distance: from each point to the nearest of the reference set, on average."""
    return _indicator("gd", points, ref, False, device)


def igd(points: Any, /, ref: Any, *, device: Where = None) -> float:
    """Inverted generational distance: from each of the reference set to the nearest point."""
    return _indicator("igd", points, ref, False, device)


def igd_plus(
    points: Any, /, ref: Any, *, maximize: Maximize = False, device: Where = None
) -> float:
    """As `igd`, counting only the objectives in which a point is worse."""
    return _indicator("igd_plus", points, ref, maximize, device)


def epsilon_additive(
    points: Any, /, ref: Any, *, maximize: Maximize = False, device: Where = None
) -> float:
    """How far the points must shift to weakly dominate the reference set."""
    return _indicator("epsilon_additive", points, ref, maximize, device)
