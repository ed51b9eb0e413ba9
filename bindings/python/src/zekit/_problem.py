"""What to optimise."""

from collections.abc import Callable, Sequence
from ctypes import c_char_p, c_int32, c_size_t
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _host as host
from . import _native as native
from . import _objective as objective
from ._callback import NO_SCOPE, Callback, Scope
from ._device import DeviceLike, handle_or_null, opened
from ._errors import InvalidArgumentError
from ._handle import Handle, listing, outputs, size_of
from ._host import Floats, address
from ._kernel import Kernel
from ._memory import Memory
from ._objective import DeviceBatch, Objective


def builtin_problems() -> dict[str, str]:
    """The names that `Problem.builtin` takes, and their descriptions."""
    return dict(listing(native.builtin_count, native.builtin_info, 2))


class Variable(NamedTuple):
    name: str
    lower: Floats
    upper: Floats
    integer: bool
    log: bool


class ConstraintCounts(NamedTuple):
    """`declared` of them all come from a function, a kernel or `tell`."""

    inequalities: int
    equalities: int
    declared: int


class Problem(Handle):
    """Variables with bounds, data, constraints and an objective.

    A point holds the values of all variables, in the order in which they were added.
    """

    # What C may call or read for as long as this, or an optimizer made from it, is in use.
    _callback: Callback | None = None
    _memories: tuple[Memory, ...] = ()

    def __init__(self) -> None:
        self._open(native.problem_free, native.problem_new)

    @classmethod
    def builtin(cls, name: str, dimensions: int = 0, objectives: int = 0) -> Self:
        """A test problem such as "zdt1". 0 stands for the usual number."""
        arguments = name, dimensions, objectives
        return cls._made(native.problem_free, native.problem_new_builtin, *arguments)

    def add_variable(
        self,
        name: str,
        lower: ArrayLike,
        upper: ArrayLike,
        size: int | None = None,
        *,
        integer: bool = False,
        log: bool = False,
    ) -> None:
        """Adds a number, or a vector of `size` or of the bounds' length. Bounds are inclusive.

        With `log`, the search treats each factor of ten alike.
        """
        if np.ndim(lower) == np.ndim(upper) == 0:
            ends = (float(host.numbers(end, "the bounds")) for end in (lower, upper))
            native.problem_add_variable(self._handle, name, 1 if size is None else size, *ends)
        else:
            lower, upper = paired_bounds(lower, upper, size)
            # Bounds that are refused must not leave the variable behind.
            bounds = address(lower), address(upper), lower.size
            for problem in Problem(), self:
                native.problem_add_variable(problem._handle, name, lower.size, 0, 0)
                native.problem_set_bounds(problem._handle, name, *bounds)
        if integer:
            native.problem_set_integer(self._handle, name)
        if log:
            native.problem_set_log_scale(self._handle, name)

    def set_bounds(self, name: str, lower: ArrayLike, upper: ArrayLike) -> None:
        """Changes a variable's bounds."""
        lower, upper = paired_bounds(lower, upper, self._lengths().get(name))
        native.problem_set_bounds(self._handle, name, address(lower), address(upper), lower.size)

    def add_data(self, name: str, values: ArrayLike) -> None:
        """Names a number or a vector for formulas to read."""
        array = _vector(values, name)
        native.problem_add_data(self._handle, name, address(array), array.size)

    def set_data(self, name: str, values: ArrayLike) -> None:
        """Replaces data by as many other values; see `Optimizer.set_problem`."""
        array = _vector(values, name)
        native.problem_set_data(self._handle, name, address(array), array.size)

    def add_objective(
        self, fun: str | Objective, *, vectorized: bool = False, workers: int = 1
    ) -> None:
        """Adds a formula, of which there may be several, or gives a function.

        The function takes a point, or if `vectorized` a row for each of a batch. It returns the
        values, or `(values, constraints)` if any are declared. NaN says that an evaluation failed.
        Up to `workers` threads call it, and -1 is one for each core.
        """
        if isinstance(fun, str):
            native.problem_add_objective(self._handle, fun)
            return
        if not callable(fun):
            raise TypeError(f"an objective is a formula or a function, not {type(fun).__name__}")
        if workers < -1:
            raise InvalidArgumentError(f"`workers` is a count, or -1 for every core, not {workers}")
        if not vectorized:
            callback, threads = objective.of_point(fun), 0 if workers == -1 else workers
            native.problem_add_point_callback(self._handle, threads, callback.pointer, None)
        elif workers != 1:
            raise InvalidArgumentError("a vectorized objective cannot have `workers`")
        elif self.objective_count == 1 and not self.constraint_counts.declared:
            callback = objective.of_values(fun)
            native.problem_add_batch_objective(self._handle, callback.pointer, None)
        else:
            callback = objective.of_batch(fun)
            native.problem_add_batch_callback(self._handle, callback.pointer, None)
        self._callback = callback

    def add_kernel_objective(self, kernel: Kernel, precision: str | None = None) -> None:
        """Gives a kernel, with the arguments that it has now. A module's needs a `precision`."""
        native.problem_add_kernel_objective(self._handle, kernel._handle, precision)
        self._memories = tuple(kernel._memories.values())

    def add_device_objective(
        self, fun: Callable[[DeviceBatch], object], precision: str, *, device: DeviceLike = None
    ) -> None:
        """Gives a function that reads and writes a batch's buffers, of "f32" or "f64"."""
        device = opened(device)
        callback = objective.of_buffers(fun, device, host.TYPES.get(precision, host.F64))
        arguments = device._handle, precision, callback.pointer, None
        native.problem_add_device_callback(self._handle, *arguments)
        self._callback = callback

    def declare_objectives(self, count: int) -> None:
        """Says how many values a function, a kernel or `tell` gives. Call it before adding one."""
        native.problem_declare_objectives(self._handle, count)

    def declare_constraints(self, inequalities: int = 0, equalities: int = 0) -> None:
        """The same for constraints: first those met at 0 or below, and then those met at 0."""
        native.problem_declare_constraints(self._handle, inequalities, equalities)

    def add_constraint(self, formula: str) -> None:
        """Adds a comparison, such as "sum(x) <= 1"."""
        native.problem_add_constraint(self._handle, formula)

    def set_maximize(self, maximize: bool | Sequence[bool] = True) -> None:
        """Says whether greater values are better: of all objectives, or with a list of each."""
        flags = host.numbers(maximize, "`maximize`")
        if flags.ndim == 0:
            native.problem_set_maximize(self._handle, bool(flags))
            return
        host.require_shape("`maximize`", flags.shape, (self.objective_count,))
        for number, flag in enumerate(flags):
            native.problem_set_maximize_objective(self._handle, number, bool(flag))

    def set_tolerance(self, tolerance: float) -> None:
        """Says how far from 0 an equality may be."""
        native.problem_set_tolerance(self._handle, tolerance)

    def set_starts(self, points: ArrayLike) -> None:
        """Gives a point, or a row for each of several, that a search evaluates first."""
        array = self._points(points)
        native.problem_set_starts(self._handle, address(array), array.size)

    @property
    def dimensions(self) -> int:
        return size_of(native.problem_dimensions, self._handle)

    @property
    def objective_count(self) -> int:
        return size_of(native.problem_objective_count, self._handle)

    @property
    def constraint_counts(self) -> ConstraintCounts:
        counts = outputs((c_size_t,) * 3, native.problem_constraint_count, self._handle)
        return ConstraintCounts(*counts)

    def _lengths(self) -> dict[str, int]:
        return dict(
            outputs((c_char_p, c_size_t), native.problem_variable_info, self._handle, number)
            for number in range(size_of(native.problem_variable_count, self._handle))
        )

    @property
    def variables(self) -> list[Variable]:
        found = []
        for number, (name, length) in enumerate(self._lengths().items()):
            lower, upper = np.empty((2, length))
            arguments = self._handle, number
            native.problem_variable_bounds(*arguments, address(lower), address(upper), length)
            scale = outputs((c_int32, c_int32), native.problem_variable_scale, *arguments)
            found.append(Variable(name, lower, upper, *map(bool, scale)))
        return found

    def _points(self, given: ArrayLike) -> Floats:
        points = host.doubles(np.atleast_1d(host.as_numpy(given)), "the points")
        host.require_shape("the points", points.shape, (*points.shape[:-1], self.dimensions))
        return points

    def evaluate(self, x: ArrayLike, precision: str = "f64", *, device: DeviceLike = None) -> Any:
        """The values of a point, or of each row, to the same bits as an optimizer gets."""
        return self._evaluate(native.problem_evaluate, x, precision, device)

    def evaluate_all(
        self, x: ArrayLike, precision: str = "f64", *, device: DeviceLike = None
    ) -> tuple[Any, Floats]:
        """The values, and the inequalities and equalities."""
        points = self._points(x)
        constraints = np.empty((*points.shape[:-1], sum(self.constraint_counts[:2])))
        rest = address(constraints), constraints.size
        values = self._evaluate(native.problem_evaluate_all, points, precision, device, *rest)
        return values, constraints

    def _evaluate(
        self, function: Any, x: ArrayLike, precision: str, device: DeviceLike, *rest: int
    ) -> Any:
        points, objectives = self._points(x), self.objective_count
        values = np.empty(points.shape[:-1] + (objectives,) * (objectives > 1))
        arrays = address(points), points.size, address(values), values.size
        with Scope(self._callback) if self._callback else NO_SCOPE:
            function(self._handle, handle_or_null(device), precision, *arrays, *rest)
        return values[()]


def _vector(values: ArrayLike, name: str) -> Floats:
    array = host.doubles(values, f"`{name}`")
    if array.ndim > 1:
        raise InvalidArgumentError(f"`{name}` must be a vector, not of the shape {array.shape}")
    return array


def paired_bounds(lower: ArrayLike, upper: ArrayLike, size: int | None) -> tuple[Floats, Floats]:
    lower, upper = _vector(lower, "lower"), _vector(upper, "upper")
    size = max(lower.size, upper.size) if size is None else size
    for end in lower, upper:
        if end.size != 1:
            host.require_shape("the bounds", end.shape, (size,))
    return np.full(size, lower), np.full(size, upper)
