"""Distances between points, in the manner of scipy.spatial.

A metric is "euclidean", "sqeuclidean", "manhattan" (or "cityblock"), "cosine" or "dot". float32
points give float32 distances, and any others float64.
"""

from operator import index
from typing import Any

from . import _native as native
from ._host import U32, type_name
from ._workspace import Operand, Where, operation, result, rows, run, two_sets


def _space(points: Operand, metric: str) -> tuple[str, str, int]:
    metric = "manhattan" if metric == "cityblock" else metric
    return type_name(points.dtype), metric, points.shape[1]


@operation
def pdist(
    x: Any, /, metric: str = "euclidean", *, out: Any = None, device: Where = None
) -> Operand:
    """The distances above the diagonal, by rows."""
    points = rows(x)
    count = len(points)
    found = result(points, (count * (count - 1) // 2,), points.dtype, out)
    arguments = *_space(points, metric), points, count, found
    run(native.condensed_distances, native.condensed_distances_buffers, device, *arguments)
    return found


@operation
def cdist(
    xa: Any, xb: Any = None, /, metric: str = "euclidean", *, out: Any = None, device: Where = None
) -> Operand:
    """The distance from each row of `xa` to each of `xb`, or else to each of its own."""
    if xb is None:
        xa = rows(xa)
        found = result(xa, (len(xa), len(xa)), xa.dtype, out)
        arguments = *_space(xa, metric), xa, len(xa), found
        run(native.distance_matrix, native.distance_matrix_buffers, device, *arguments)
        return found
    xa, xb = two_sets(xa, xb, ("`xa`", "`xb`"))
    found = result(xa, (len(xa), len(xb)), xa.dtype, out)
    both = *_space(xa, metric), xa, len(xa), xb, len(xb), found
    run(native.distances_between, native.distances_between_buffers, device, *both)
    return found


def nearest(
    points: Any,
    queries: Any = None,
    /,
    k: int = 1,
    metric: str = "euclidean",
    *,
    out: tuple[Any, Any] = (None, None),
    device: Where = None,
) -> tuple[Any, Any]:
    """The distances and the uint32 indices of the `k` nearest points to each query, nearest first.

    Without queries, they are each point's nearest among the others.
    """
    sets: tuple[Any, ...]
    if queries is None:
        points = queries = rows(points)
        functions: tuple[Any, Any] = native.nearest_within, native.nearest_within_buffers
        sets = points, len(points)
    else:
        points, queries = two_sets(points, queries, ("the points", "the queries"))
        functions = native.nearest, native.nearest_buffers
        sets = queries, len(queries), points, len(points)
    k = index(k)
    # zekit refuses a `k` that is out of range, so none is allocated for.
    shape = len(queries), k if 0 <= k <= len(points) else 0
    distances = result(points, shape, points.dtype, out[0])
    indices = result(points, shape, U32, out[1])
    run(*functions, device, *_space(points, metric), *sets, k, indices, distances)
    return distances, indices
