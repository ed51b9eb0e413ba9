"""Short tours, by an ant colony."""

from collections.abc import Callable
from contextlib import suppress
from ctypes import c_double, c_uint64
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _host as host
from . import _native as native
from ._callback import Callback, Scope, report_progress
from ._device import DeviceLike, handle_or_null
from ._errors import CancelledError, InvalidArgumentError
from ._handle import Handle, listing, output, outputs, texts
from ._optimizer import Progress
from ._options import Option, set_option

_PROGRESS = Callback(native.COLONY_CALLBACK, report_progress)


class Tour(NamedTuple):
    """`order` starts at city 0, and `length` includes the way back."""

    order: NDArray[np.uint32]
    length: float
    stop: str | None
    device: str | None


def tour_options() -> dict[str, Option]:
    """What a `Colony` and `shortest_tour` take."""
    rows = listing(native.colony_option_count, native.colony_option_info, 4)
    return {row[0]: Option(*row) for row in rows}


class Colony(Handle):
    """Searches for the shortest round trip through `points`, which has a row for each city.

    `metric` is "euclidean", "manhattan", "chebyshev", "haversine" or one of TSPLIB's. Or give
    `distances`, whose rows are the ways from each city, with `inf` for those that are barred.
    """

    def __init__(
        self,
        points: ArrayLike | None = None,
        metric: str | None = None,
        *,
        distances: ArrayLike | None = None,
        device: DeviceLike = None,
        **options: Any,
    ) -> None:
        if (points is None) == (distances is None) or (points is None and metric is not None):
            raise TypeError("give either `points`, with any `metric`, or `distances`")
        name, given = ("points", points) if distances is None else ("distances", distances)
        rows = host.doubles(given, name)
        if rows.ndim != 2:
            raise InvalidArgumentError(f"{name} must have a row for each city, not {rows.shape}")
        self._cities, width = rows.shape
        start = handle_or_null(device), host.address(rows), self._cities
        if distances is None:
            self._open(native.colony_free, native.colony_from_points, *start, width, metric)
        else:
            host.require_shape(name, rows.shape, (self._cities, self._cities))
            self._open(native.colony_free, native.colony_from_matrix, *start)
        native.colony_set_progress_callback(self._handle, _PROGRESS.pointer, None)
        self.set(**options)

    def set(self, **options: Any) -> Self:
        """Sets options, such as `seed`, `population`, `generations`, `seconds` or `target`."""
        for name, value in options.items():
            set_option(native.colony_set, native.colony_set_text, self._handle, name, value)
        return self

    def run(self, callback: Callable[[Self], object] | None = None) -> Tour:
        """Runs until it has a reason to stop. Another call carries on.

        `callback` gets the colony about ten times a second. Returning True cancels the run.
        """
        progress = None if callback is None else lambda _: callback(self)
        with Scope(None, progress), suppress(CancelledError):
            native.colony_run(self._handle)
        return self.best()

    def step(self) -> str | None:
        """Runs for about a tenth of a second. Gives None while there is more to do."""
        with Scope(None):
            stop: str | None = texts(1, native.colony_step, self._handle)[0]
        return stop

    def cancel(self) -> None:
        """Asks the run in progress, or else the next one, to stop. Any thread may call this."""
        native.colony_cancel(self._handle)

    def reset(self) -> None:
        """Goes back to before the first step."""
        native.colony_reset(self._handle)

    def best(self) -> Tour:
        """The shortest tour so far."""
        order = np.empty(self._cities, np.uint32)
        length = output(c_double, native.colony_best, self._handle, host.address(order), order.size)
        return Tour(order, length, *texts(2, native.colony_state, self._handle))

    @property
    def progress(self) -> Progress:
        kinds = c_uint64, c_uint64, c_double, c_double, c_double
        return Progress(*outputs(kinds, native.colony_progress, self._handle))


def shortest_tour(
    points: ArrayLike | None = None, metric: str | None = None, **options: Any
) -> Tour:
    """The shortest tour that a `Colony` with these arguments finds. It is not proven optimal."""
    with Colony(points, metric, **options) as colony:
        return colony.run()
