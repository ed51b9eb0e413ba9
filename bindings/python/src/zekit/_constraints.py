"""SciPy's forms of constraint, as the columns that zekit wants."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _host as host
from ._errors import InvalidArgumentError
from ._host import Floats


def with_args(fun: Callable[..., Any], args: tuple[Any, ...]) -> Callable[[Floats], Any]:
    """Unlike a lambda, this can be sent to another process."""
    return partial(_call, fun, args) if args else fun


def _call(fun: Callable[..., Any], args: tuple[Any, ...], x: Floats) -> Any:
    return fun(x, *args)


def _product(matrix: Any, x: Floats) -> Any:
    return matrix @ x


def _limited(constraint: Any) -> tuple[Callable[[Floats], Any], Any, Any]:
    """A function, and the least and the greatest that it may be."""
    if isinstance(constraint, Mapping):
        kind = str(constraint.get("type")).lower()
        if kind not in ("eq", "ineq") or "fun" not in constraint:
            raise InvalidArgumentError('a constraint needs a "fun", and the "type" "eq" or "ineq"')
        fun = with_args(constraint["fun"], tuple(constraint.get("args", ())))
        return fun, 0.0, 0.0 if kind == "eq" else np.inf
    if not hasattr(constraint, "lb"):
        raise TypeError(
            "a constraint is a formula, a dict, a LinearConstraint or a NonlinearConstraint, "
            f"not {type(constraint).__name__}"
        )
    if np.any(getattr(constraint, "keep_feasible", False)):
        raise InvalidArgumentError("zekit cannot `keep_feasible` anything but the bounds")
    if hasattr(constraint, "A"):
        return partial(_product, constraint.A), constraint.lb, constraint.ub
    return getattr(constraint, "fun", np.asarray), constraint.lb, constraint.ub


class Constraints:
    """Each function is called once at `probe`, to find how many values it gives.

    If `vectorized`, they take and give a column for each point.
    """

    def __init__(self, constraints: Sequence[Any], probe: Floats, vectorized: bool) -> None:
        self._vectorized = vectorized
        self._functions, lowers, uppers = zip(*map(_limited, constraints), strict=True)
        parts = self._parts(probe[:, None] if vectorized else probe)
        self._lengths = [len(part) for part in parts]
        lower, upper = self._joined(lowers), self._joined(uppers)
        if not np.all(lower <= upper):
            raise InvalidArgumentError("a constraint's `lb` must be at most its `ub`")
        equal = np.flatnonzero(lower == upper)
        above = np.flatnonzero((lower < upper) & (lower > -np.inf))
        below = np.flatnonzero((lower < upper) & (upper < np.inf))
        self.inequalities, self.equalities = len(above) + len(below), len(equal)
        self._order = np.concatenate([above, below, equal])
        self._limits = np.concatenate([lower[above], upper[below], lower[equal]])
        self._signs = np.repeat([-1.0, 1.0], [len(above), len(below) + len(equal)])

    def _joined(self, limits: Sequence[Any]) -> Floats:
        pairs = zip(limits, self._lengths, strict=True)
        return np.concatenate([np.full(length, limit, float) for limit, length in pairs])

    def _parts(self, x: Floats) -> list[Floats]:
        parts = [host.numbers(fun(x.copy()), "a constraint's result") for fun in self._functions]
        if self._vectorized:
            return [np.atleast_2d(part) for part in parts]
        return [part.ravel() for part in parts]

    def __call__(self, x: Floats) -> Floats:
        """For a point or each row: the inequalities, met at 0 or below, and the equalities."""
        parts = self._parts(x.T)
        for part, length in zip(parts, self._lengths, strict=True):
            host.require_shape("a constraint's result", part.shape, (length, *x.shape[:-1]))
        found: Floats = (np.concatenate(parts)[self._order].T - self._limits) * self._signs
        return found
