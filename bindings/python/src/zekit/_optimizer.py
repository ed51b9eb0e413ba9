"""One algorithm searching one problem."""

from collections.abc import Callable, Iterable
from ctypes import c_char_p, c_double, c_size_t, c_uint64
from math import nan
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _host as host
from . import _native as native
from ._callback import Callback, Scope, report_progress
from ._checkpoint import Resumable
from ._device import DeviceLike, handle_or_null
from ._enums import Status
from ._errors import CancelledError, InfeasibleError, NoValidPointError
from ._handle import Function, Handle, listing, outputs, size_of, texts
from ._host import U64, Floats, address
from ._objective import store
from ._options import Option, set_option
from ._problem import Problem
from ._result import OptimizeResult, by_name

_PROGRESS = Callback(native.PROGRESS_CALLBACK, report_progress)


class Algorithm(NamedTuple):
    name: str
    description: str
    options: dict[str, Option]


def algorithms() -> dict[str, Algorithm]:
    """The optimisers, with their options."""
    found = {}
    rows = listing(native.algorithm_count, native.algorithm_info, 2)
    for number, (name, description) in enumerate(rows):
        options = listing(native.option_count, native.option_info, 4, number)
        found[name] = Algorithm(name, description, {row[0]: Option(*row) for row in options})
    return found


class Progress(NamedTuple):
    """`fraction` is of the budget, and `best` is NaN while there is none."""

    generations: int
    evaluations: int
    seconds: float
    fraction: float
    best: float


class Asked(NamedTuple):
    """No points and no `stop` means that results are still out."""

    ids: NDArray[np.uint64]
    points: Floats
    stop: str | None


class Front(NamedTuple):
    x: Floats
    values: Floats
    violation: float


def _rows(given: ArrayLike, width: int, name: str) -> Floats:
    """One row may come without its first axis, and none as any empty array."""
    array = host.doubles(given, name)
    rows = np.atleast_2d(array) if array.size else np.empty((0, width))
    host.require_shape(name, rows.shape, (len(rows), width))
    return rows


class Optimizer(Resumable):
    """Searches the problem as it is now. `algorithms()` lists the algorithms and their options.

    With no device, zekit follows ZEKIT_DEVICE, or else picks one by the size of the job.
    """

    _checkpoints = (
        native.optimizer_save,
        native.optimizer_save_file,
        native.optimizer_restore,
        native.optimizer_restore_file,
    )

    def __init__(
        self,
        problem: Problem,
        algorithm: str | None = None,
        *,
        device: DeviceLike = None,
        **options: Any,
    ) -> None:
        arguments = handle_or_null(device), problem._handle, algorithm
        self._open(native.optimizer_free, native.optimizer_new, *arguments)
        native.optimizer_set_progress_callback(self._handle, _PROGRESS.pointer, None)
        self._adopt(problem)
        self.set(**options)

    def _adopt(self, problem: Problem) -> None:
        self._callback, self._memories = problem._callback, problem._memories
        self._lengths, self._dimensions = problem._lengths(), problem.dimensions
        self._objectives, self._constraints = problem.objective_count, problem.constraint_counts

    def set(self, **options: Any) -> Self:
        """Sets options, such as `seed`, `population`, `generations`, `seconds` or `precision`."""
        for name, value in options.items():
            set_option(native.optimizer_set, native.optimizer_set_text, self._handle, name, value)
        return self

    def set_problem(self, problem: Problem) -> None:
        """Starts again, with the same options. New data or bounds compile nothing."""
        native.optimizer_set_problem(self._handle, problem._handle)
        self._adopt(problem)

    def reset(self) -> None:
        """Goes back to before the first generation."""
        native.optimizer_reset(self._handle)

    def cancel(self) -> None:
        """Asks the run in progress, or else the next one, to stop. Any thread may call this."""
        native.optimizer_cancel(self._handle)

    def run(self, callback: Callable[[Self], object] | None = None) -> OptimizeResult:
        """Runs until it has a reason to stop. Another call carries on.

        `callback` gets the optimizer about ten times a second, and after each generation of a
        Python objective. It may read or save it. Returning True or raising StopIteration cancels.
        """
        failure = None
        with Scope(self._callback, None if callback is None else lambda _: callback(self)):
            try:
                native.optimizer_run(self._handle)
            except (CancelledError, InfeasibleError, NoValidPointError) as error:
                failure = str(error)
        result = self.result()
        result.message = failure or result.message
        return result

    def step(self) -> str | None:
        """Runs for well under a second. Gives None while there is more to do, and then the stop."""
        with Scope(self._callback):
            stop: str | None = texts(1, native.optimizer_step, self._handle)[0]
        return stop

    def run_until(self, generation: int) -> str | None:
        """Pauses once so many generations have finished, and gives None; or gives the stop."""
        with Scope(self._callback):
            stop: str | None = texts(1, native.optimizer_run_until, self._handle, generation)[0]
        return stop

    def send_migrants(self, count: int) -> Floats:
        """Up to `count` good points for other searches, a row each."""
        points = np.empty((count, self._dimensions))
        arguments = self._handle, count, address(points), points.size
        return points[: size_of(native.optimizer_send_migrants, *arguments)]

    def receive_migrants(self, points: ArrayLike) -> None:
        """Takes a point or rows of them, which are evaluated before the next generation."""
        rows = _rows(points, self._dimensions, "the migrants")
        native.optimizer_receive_migrants(self._handle, address(rows), rows.size)

    @property
    def migrations(self) -> int:
        """How often this run has received migrants."""
        count: int = outputs((c_uint64,), native.optimizer_migrations, self._handle)[0]
        return count

    def merge_fronts(self, fronts: Iterable[Front]) -> Front:
        """One front from those of several searches of this problem."""
        parts = [
            Front(np.empty((0, self._dimensions)), np.empty((0, self._objectives)), 0),
            *fronts,
        ]
        points = [_rows(part.x, self._dimensions, "a front's x") for part in parts]
        costs = [_rows(part.values, self._objectives, "a front's values") for part in parts]
        x, values = np.concatenate(points), np.concatenate(costs)
        violations = np.repeat([float(part.violation) for part in parts], list(map(len, points)))
        arrays = address(x), x.size, address(values), values.size, address(violations), len(x)
        return self._front(native.optimizer_merge_fronts, *arrays)

    def ask(self, count: int = 1024) -> Asked:
        """Hands out up to `count` points of a problem that has no objective."""
        ids, points = np.empty(count, U64), np.empty((count, self._dimensions))
        arrays = address(ids), count, address(points), points.size
        found, stop = outputs((c_size_t, c_char_p), native.optimizer_ask, self._handle, *arrays)
        return Asked(ids[:found], points[:found], stop)

    def tell(self, ids: ArrayLike, values: ArrayLike, constraints: ArrayLike = ()) -> None:
        """Takes results in any order and portions, with any declared constraints."""
        ids = host.whole(ids, U64, "the ids")
        found = np.empty((ids.size, self._objectives))
        limits = np.empty((ids.size, self._constraints.declared))
        for target, given, name in (found, values, "values"), (limits, constraints, "constraints"):
            if target.size or np.size(given):
                store(target, given, f"the {name}")
        arrays = address(ids), ids.size, address(found), found.size, address(limits), limits.size
        native.optimizer_tell(self._handle, *arrays)

    @property
    def progress(self) -> Progress:
        kinds = c_uint64, c_uint64, c_double, c_double, c_double
        return Progress(*outputs(kinds, native.optimizer_progress, self._handle))

    @property
    def precision_note(self) -> str | None:
        """Which precisions the run has used and why."""
        note: str | None = texts(1, native.optimizer_precision_note, self._handle)[0]
        return note

    def best(self) -> tuple[Floats, float]:
        """The best point so far, and its value."""
        x = np.empty(self._dimensions)
        return x, outputs((c_double,), native.optimizer_best, self._handle, address(x), x.size)[0]

    def front(self) -> Front:
        """The points that no other dominates, in the order of the first objective."""
        return self._front(native.optimizer_front)

    def _front(self, make: Function, *arguments: int) -> Front:
        with Handle._made(native.front_free, make, self._handle, *arguments) as front:
            count, violation = outputs((c_size_t, c_double), native.front_info, front._handle)
            x, values = np.empty((count, self._dimensions)), np.empty((count, self._objectives))
            native.front_read(front._handle, address(x), x.size, address(values), values.size)
        return Front(x, values, violation)

    def history(self) -> tuple[NDArray[np.uint64], Floats]:
        """For each generation that improved the best value: the evaluations so far, and it."""
        room = size_of(native.optimizer_history_count, self._handle)
        evaluations, values = np.empty(room, U64), np.empty(room)
        arrays = address(evaluations), address(values), room
        count = size_of(native.optimizer_history, self._handle, *arrays)
        return evaluations[:count], values[:count]

    def _solution(self) -> dict[str, Any]:
        if self._objectives > 1:
            return dict(zip(("x", "fun", "violation"), self.front(), strict=True))
        x, constraints = np.empty(self._dimensions), np.empty(sum(self._constraints[:2]))
        arguments = self._handle, address(x), x.size, address(constraints), constraints.size
        fun, violation = outputs((c_double, c_double), native.optimizer_solution, *arguments)
        return {"x": x, "fun": fun, "constraints": constraints, "violation": violation}

    def _no_solution(self) -> dict[str, Any]:
        if self._objectives > 1:
            points, values = np.empty((0, self._dimensions)), np.empty((0, self._objectives))
            return {"x": points, "fun": values, "violation": nan}
        x, constraints = np.full(self._dimensions, nan), np.full(sum(self._constraints[:2]), nan)
        return {"x": x, "fun": nan, "constraints": constraints, "violation": nan}

    def result(self) -> OptimizeResult:
        """The run as it stands. While no evaluation has succeeded, `x` is NaN."""
        stop, device, precision = texts(3, native.optimizer_state, self._handle)
        status, message = Status.OK, f"stopped: {stop}" if stop else "not finished"
        try:
            solution = self._solution()
        except NoValidPointError as error:
            solution, status, message = self._no_solution(), error.status, str(error)
        if stop == "cancelled":
            status = Status.CANCELLED
        elif solution["violation"] > 0:
            status, message = Status.INFEASIBLE, "no point has met the constraints"
        progress = self.progress
        return OptimizeResult(
            message=message,
            success=stop is not None and not status,
            status=status,
            stop=stop,
            **solution,
            variables=by_name(solution["x"], self._lengths),
            nit=progress.generations,
            nfev=progress.evaluations,
            seconds=progress.seconds,
            device=device,
            precision=precision,
        )
