"""`minimize`, with the signature of SciPy's."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _host as host
from ._constraints import Constraints, with_args
from ._device import DeviceLike
from ._errors import InvalidArgumentError
from ._host import Floats
from ._objective import Objective
from ._optimizer import Optimizer
from ._problem import Problem
from ._result import OptimizeResult

Map: TypeAlias = Callable[[Objective, Iterable[Floats]], Iterable[Any]]

_SCIPY_NAMES = {"maxiter": "generations", "maxfev": "evaluations", "maxfun": "evaluations"}


def minimize(
    fun: str | Sequence[str] | Callable[..., Any],
    x0: ArrayLike | None = None,
    args: Any = (),
    method: str | None = None,
    jac: Any = None,
    hess: Any = None,
    hessp: Any = None,
    bounds: Any = None,
    constraints: Any = (),
    tol: float | None = None,
    callback: Callable[..., object] | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    data: Mapping[str, ArrayLike] | None = None,
    integrality: Any = None,
    log: Any = None,
    maximize: bool | Sequence[bool] = False,
    objectives: int = 1,
    vectorized: bool = False,
    workers: int | Map = 1,
    device: DeviceLike = None,
    **more_options: Any,
) -> OptimizeResult:
    """Finds the global minimum within bounds. It is also a `method` for SciPy's `minimize`.

    Parameters
    ----------
    fun
        A formula, which is compiled for the device; a list of them, for several objectives; or a
        function `fun(x, *args)`, which returns NaN where it fails.
    x0
        A point, or a row for each of several, to evaluate first.
    method
        One of `algorithms()`. The default, "auto", needs no options.
    jac, hess, hessp, tol
        Unused, except that with `jac=True`, `fun` returns its gradient too.
    bounds
        A finite `(low, high)` for each coordinate of `x`, or SciPy's `Bounds`; or a dict that
        gives each variable's name a pair or a list of pairs.
    constraints
        Comparisons such as "sum(x) <= 1", and SciPy's dicts and constraint objects.
    callback
        `callback(intermediate_result)` or `callback(x)`, called as the search goes. Returning True
        or raising StopIteration ends it.
    options, **more_options
        The method's options, such as `seed`, `population`, `evaluations`, `seconds` or `target`.
        SciPy's `maxiter`, `maxfev`, `rng` and `disp` work too.
    data
        Numbers and vectors that formulas read by name.
    integrality, log
        Which coordinates are whole, and which are searched by ratios: a mask, or variables' names.
    maximize
        Whether greater is better, for all objectives or for each.
    objectives
        How many values a function returns. With several, the result is a Pareto front.
    vectorized
        The functions take `x` of shape (dimensions, points), as in `differential_evolution`.
    workers
        How many threads call the function, where -1 is one for each core; or a `map`, such as a
        process pool's.
    """
    if tol is not None:
        message = "zekit does not use `tol`; see the options `target` and `stall`"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    settings = {**(options or {}), **more_options}
    is_shown = settings.pop("disp", False)
    formulas = [fun] if isinstance(fun, str) else [] if callable(fun) else list(fun)
    constraints = list(constraints) if isinstance(constraints, list | tuple) else [constraints]
    comparisons = [given for given in constraints if isinstance(given, str)]
    functions = [given for given in constraints if not isinstance(given, str | None)]
    variables = _variables(bounds, x0, integrality, log, bool(formulas or comparisons))

    def stated(formulas: list[str]) -> Problem:
        problem = Problem()
        for name, (lower, upper, is_integer, is_log) in variables.items():
            problem.add_variable(name, lower, upper, integer=is_integer, log=is_log)
        for name, values in (data or {}).items():
            problem.add_data(name, values)
        for formula in formulas:
            problem.add_objective(formula)
        return problem

    problem = stated([] if functions else formulas)
    if x0 is not None:
        problem.set_starts(x0)
    if callable(fun):
        function = with_args(fun, args if isinstance(args, tuple) else (args,))
        function = partial(_without_gradient, function) if jac is True else function
        _add_function(problem, function, objectives, functions, x0, vectorized, workers)
    elif not formulas or not isinstance(args, tuple) or args:
        raise InvalidArgumentError("give at least one formula, and its `data` rather than `args`")
    elif functions:
        # Only a callback can give constraints of its own, so that evaluates the formulas too.
        function = partial(_by_columns, stated(formulas), device)
        _add_function(problem, function, len(formulas), functions, x0, vectorized, workers)
    for comparison in comparisons:
        problem.add_constraint(comparison)
    problem.set_maximize(maximize)

    with Optimizer(problem, method, device=device, **_options(settings)) as optimizer:
        result = optimizer.run(None if callback is None else _observer(callback))
    if not isinstance(bounds, Mapping):
        result.variables = {"x": result.x}
    if is_shown:
        print(result)
    return result


def _options(settings: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for given, value in settings.items():
        name = "seed" if given == "rng" else _SCIPY_NAMES.get(given, given)
        if value is None:
            continue
        if name in options:
            raise InvalidArgumentError(f"the option `{name}` is given twice, once as `{given}`")
        # Naming the class Generator would import numpy.random, which outlasts a small search.
        if hasattr(value, "bit_generator"):
            value = value.integers(2**53)
        options[name] = value
    return options


def _box(bounds: Any, name: str, length: int | None = None) -> tuple[Floats, Floats]:
    """A single pair is repeated to `length`. As in SciPy, None is no bound."""
    if hasattr(bounds, "lb"):
        bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
    pairs = np.atleast_2d(np.array(bounds, float))
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise InvalidArgumentError(f"the bounds of `{name}` must be pairs of (low, high)")
    if not np.isfinite(pairs).all():
        raise InvalidArgumentError(f"the bounds of `{name}` must be finite: the search is global")
    if len(pairs) == 1 and length is not None:
        pairs = pairs.repeat(length, axis=0)
    return pairs[:, 0], pairs[:, 1]


def _mask(given: Any, name: str, lengths: dict[str, int]) -> list[bool]:
    """A flag for each coordinate."""
    total = sum(lengths.values())
    if given is None:
        return [False] * total
    chosen = np.atleast_1d(list(given) if isinstance(given, set) else given)
    if chosen.dtype.kind == "U" or chosen.size == 0:
        if unknown := set(chosen.tolist()) - lengths.keys():
            raise InvalidArgumentError(f"`{name}` names no variable: {', '.join(sorted(unknown))}")
        return [variable in chosen for variable, length in lengths.items() for _ in range(length)]
    if chosen.size != 1:
        host.require_shape(f"`{name}`", chosen.shape, (total,))
    return [bool(flag) for flag in np.broadcast_to(chosen, total)]


def _variables(
    bounds: Any, x0: ArrayLike | None, integrality: Any, log: Any, has_formulas: bool
) -> dict[str, tuple[Floats, Floats, bool, bool]]:
    if bounds is None:
        raise InvalidArgumentError("`bounds` are needed: the search is global")
    is_named = isinstance(bounds, Mapping)
    if is_named:
        boxes = {name: _box(pairs, name) for name, pairs in bounds.items()}
    else:
        boxes = {"x": _box(bounds, "x", None if x0 is None else np.atleast_1d(x0).shape[-1])}
    lengths = {name: len(lower) for name, (lower, _) in boxes.items()}
    masks = _mask(integrality, "integrality", lengths), _mask(log, "log", lengths)
    scales, variables = list(zip(*masks, strict=True)), {}
    for name, (lower, upper) in boxes.items():
        own, scales = scales[: len(lower)], scales[len(lower) :]
        runs = [(scale, len(list(run))) for scale, run in groupby(own)]
        if len(runs) > 1 and (has_formulas or is_named):
            raise InvalidArgumentError(
                f"all of `{name}` must be alike in `integrality` and `log`: "
                "give `bounds` as a dict, with a name for each part"
            )
        start = 0
        for (is_integer, is_log), length in runs:
            part = slice(start, start + length)
            label = name if len(runs) == 1 else f"{name}{start}"
            variables[label] = lower[part], upper[part], is_integer, is_log
            start += length
    return variables


def _without_gradient(function: Objective, x: Floats) -> Any:
    return function(x)[0]


def _by_columns(problem: Problem, device: DeviceLike, x: Floats) -> Any:
    return problem.evaluate(x.T, device=device).T


def _constrained(function: Objective, constraints: Constraints, x: Floats) -> tuple[Any, Floats]:
    limits = constraints(x)  # First, since the function may change `x`.
    return function(x), limits


def _by_rows(function: Objective, points: Floats) -> Any:
    return host.as_numpy(function(points.T)).T


def _mapped(workers: Map, function: Objective, is_constrained: bool, points: Floats) -> Any:
    results = list(workers(function, points))
    return tuple(zip(*results, strict=True)) if is_constrained else results


def _probe(problem: Problem, x0: ArrayLike | None) -> Floats:
    """A point that the search might evaluate."""
    if x0 is not None:
        return np.array(np.atleast_2d(x0)[0], float)
    middles = [(each.lower / 2 + each.upper / 2, each.integer) for each in problem.variables]
    return np.concatenate([np.round(x) if is_integer else x for x, is_integer in middles])


def _add_function(
    problem: Problem,
    function: Objective,
    objectives: int,
    given: list[Any],
    x0: ArrayLike | None,
    vectorized: bool,
    workers: int | Map,
) -> None:
    if vectorized and workers != 1:
        raise InvalidArgumentError("a vectorized objective cannot have `workers`")
    problem.declare_objectives(objectives)
    function = partial(_by_rows, function) if vectorized else function
    if given:
        constraints = Constraints(given, _probe(problem, x0), vectorized)
        problem.declare_constraints(constraints.inequalities, constraints.equalities)
    if is_constrained := problem.constraint_counts.declared > 0:
        function = partial(_constrained, function, constraints)
    if callable(workers):
        problem.add_objective(partial(_mapped, workers, function, is_constrained), vectorized=True)
    else:
        problem.add_objective(function, vectorized=vectorized, workers=workers)


def _observer(callback: Callable[..., object]) -> Callable[[Optimizer], object]:
    try:
        wants_result = set(inspect.signature(callback).parameters) == {"intermediate_result"}
    except ValueError:  # Some built-in functions have no signature.
        wants_result = False

    def observe(optimizer: Optimizer) -> object:
        result = optimizer.result()
        return callback(intermediate_result=result) if wants_result else callback(result.x)

    return observe
