"""`curve_fit`, with the signature of SciPy's."""

import inspect
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from math import inf, nan
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _host as host
from ._device import DeviceLike
from ._enums import FitFlag, FitOutcome
from ._errors import InvalidArgumentError, NotConvergedError
from ._fit import Fit, FitResult
from ._host import Array, Floats
from ._problem import paired_bounds
from ._trace import formula_of

_UNBOUNDED = -inf, inf
_SCIPY_NAMES = {"f_scale": "loss_scale", "maxfev": "iterations", "max_nfev": "iterations"}
_DOUBTS = {
    FitFlag.UNDETERMINED: "is not determined by the data",
    FitFlag.AT_LOWER: "is on its lower bound",
    FitFlag.AT_UPPER: "is on its upper bound",
}


class FitWarning(RuntimeWarning):
    """A parameter has no standard error, or a set of a batch did not converge."""


def curve_fit(
    f: str | Callable[..., Any],
    xdata: ArrayLike | Mapping[str, ArrayLike],
    ydata: ArrayLike,
    p0: ArrayLike | Mapping[str, ArrayLike] | None = None,
    sigma: ArrayLike | None = None,
    absolute_sigma: bool = False,
    check_finite: bool | None = None,
    bounds: Any = _UNBOUNDED,
    method: str | None = None,
    jac: Any = None,
    *,
    parameters: str | Sequence[str] | None = None,
    full_output: bool = False,
    nan_policy: Literal["raise", "omit"] | None = None,
    device: DeviceLike = None,
    **options: Any,
) -> tuple[Any, ...]:
    """Fits a model, searching the bounds for the best fit, and gives `(popt, pcov)`.

    Parameters
    ----------
    f
        A formula in `x`, such as "a*exp(-b*x) + c"; an equation, such as "log(y) = a - b*x"; or a
        function `f(x, a, b, c)` made of operators and NumPy's element-wise functions, which is
        called once, on symbols, and then compiled.
    xdata
        A value for each row. For several predictors: a row of values for each, which a function
        gets as a tuple; or for a formula, a dict of columns by name.
    ydata
        A value for each row; or of the shape (sets, rows), to fit each set by itself.
    p0
        Starts, in order or by name. A parameter needs none if it has finite bounds, or if the model
        is linear in it.
    sigma, absolute_sigma
        Standard deviations of `ydata`, and whether they are more than relative.
    check_finite, method, jac
        Unused: data is always checked, and derivatives are exact.
    bounds
        `(lower, upper)`, SciPy's `Bounds`, or a dict of `(low, high)` by name.
    parameters
        A formula's parameters, in the order of the results, as in "a b c". By default they are the
        names in `bounds` and then in `p0`.
    full_output
        Gives `(popt, pcov, result, message, 1)`, where `result` is a `FitResult`.
    nan_policy
        With "omit", a row that has a NaN is left out, and its residual is NaN.
    **options
        Those of `fit_options()`, such as `loss` and `seed`; or SciPy's `f_scale` and `maxfev`.
    """
    names = _names(f, parameters, p0, bounds)
    model, columns, response = _model(f, xdata, names)
    y = host.doubles(ydata, "`ydata`")
    columns[response], weights = y, None if sigma is None else _weights(sigma, y)
    gaps = _fill_gaps(columns, nan_policy)
    if gaps is not None:
        weights = np.where(gaps, 0.0, 1.0 if weights is None else weights)
    with Fit(model, device=device, **_options(options, absolute_sigma)) as fit:
        limits, starts = _limits(bounds, names), _starts(p0, names)
        for name in names:
            fit.add_parameter(name, *limits.get(name, _UNBOUNDED), start=starts.get(name))
        fit.set_data(**columns)
        if weights is not None:
            fit.set_weights(weights)
        result = fit.run()
    if gaps is not None:
        result.residuals = np.where(gaps, nan, result.residuals)
    _report(result, names)
    return (result.x, result.covariance, *([result, "converged", 1] if full_output else []))


def _options(given: dict[str, Any], absolute_sigma: bool) -> dict[str, Any]:
    options = {_SCIPY_NAMES.get(name, name): value for name, value in given.items()}
    if options.get("loss") == "linear":
        options["loss"] = "squares"
    return options | {"errors": "absolute"} if absolute_sigma else options


def _names(f: Any, parameters: str | Sequence[str] | None, p0: Any, bounds: Any) -> list[str]:
    keys = [name for given in (bounds, p0) if isinstance(given, Mapping) for name in given]
    if parameters is not None:
        is_text = isinstance(parameters, str)
        names = str(parameters).replace(",", " ").split() if is_text else list(parameters)
    elif isinstance(f, str):
        names = list(dict.fromkeys(keys))
    else:
        declared = inspect.signature(f).parameters.values()
        names = [each.name for each in declared if each.kind <= each.POSITIONAL_OR_KEYWORD][1:]
        if p0 is not None and not isinstance(p0, Mapping):  # As in SciPy, it says how many.
            count = np.atleast_1d(p0).shape[-1]
            names = [*names, *(f"_p{at}" for at in range(len(names), count))][:count]
    if not names:
        raise InvalidArgumentError("name the model's `parameters`, or give `bounds` as a dict")
    if unknown := [name for name in keys if name not in names]:
        raise InvalidArgumentError(f"the model has no parameter `{unknown[0]}`")
    return names


def _unused(name: str, taken: Sequence[str]) -> str:
    return _unused(f"{name}data", taken) if name in taken else name


def _model(f: Any, xdata: Any, names: list[str]) -> tuple[str, dict[str, Any], str]:
    """The equation, its predictors' columns, and the name of its left side."""
    if isinstance(f, str):
        columns = dict(xdata) if isinstance(xdata, Mapping) else {"x": xdata}
        if not isinstance(xdata, Mapping) and np.ndim(xdata) != 1:
            raise InvalidArgumentError("give a formula's predictors as a dict of columns by name")
        response = _unused("y", [*names, *columns])
        is_equation = re.search(r"(?<![<>=!])=(?!=)", f) is not None
        return f if is_equation else f"{response} = {f.strip()}", columns, response
    x, name, response = host.doubles(xdata, "`xdata`"), _unused("x", names), _unused("y", names)
    if x.ndim < 2:
        return formula_of(f, name, names, response), {name: x}, response
    columns = {f"{name}_{at}_": column for at, column in enumerate(x)}
    return formula_of(f, list(columns), names, response), columns, response


def _limits(bounds: Any, names: list[str]) -> Mapping[str, tuple[float, float]]:
    if bounds is _UNBOUNDED:
        return {}
    if isinstance(bounds, Mapping):
        return bounds
    ends = (bounds.lb, bounds.ub) if hasattr(bounds, "lb") else tuple(bounds)
    if len(ends) != 2:
        raise InvalidArgumentError("`bounds` must be (lower, upper), or a dict of pairs by name")
    pairs = zip(*paired_bounds(ends[0], ends[1], len(names)), strict=True)
    return dict(zip(names, pairs, strict=True))


def _starts(p0: Any, names: list[str]) -> Mapping[str, ArrayLike]:
    if p0 is None or isinstance(p0, Mapping):
        return p0 or {}
    starts = np.atleast_1d(host.doubles(p0, "`p0`"))
    host.require_shape("`p0`", starts.shape, (*starts.shape[:-1][:1], len(names)))
    return dict(zip(names, starts.T, strict=True))


def _weights(sigma: ArrayLike, y: Floats) -> Floats:
    deviations = host.doubles(sigma, "`sigma`")
    if deviations.shape not in ((), y.shape[-1:], y.shape):
        message = f"`sigma` must be standard deviations, of the shape {y.shape}: not a covariance"
        raise InvalidArgumentError(message)
    if not np.all(deviations > 0):
        raise InvalidArgumentError("every `sigma` must be above 0")
    return np.broadcast_to(deviations**-2, deviations.shape or y.shape[-1:])


def _fill_gaps(columns: dict[str, Any], nan_policy: str | None) -> Array | None:
    """Gives any rows to leave out. C refuses a NaN even there, so each becomes another value."""
    if nan_policy not in (None, "raise", "omit"):
        raise InvalidArgumentError(f'`nan_policy` is "raise" or "omit", not {nan_policy!r}')
    if nan_policy != "omit":
        return None
    gaps = np.array(False)
    for name, given in columns.items():
        values = host.doubles(given, f"`{name}`")
        missing = np.isnan(values)
        if missing.any() and not missing.all():
            columns[name], gaps = np.where(missing, values[~missing][0], values), gaps | missing
    return gaps if gaps.any() else None


def _report(result: FitResult, names: list[str]) -> None:
    if isinstance(result.success, np.ndarray):
        count = np.count_nonzero(result.outcome != FitOutcome.CONVERGED)
        doubts = [f"{count} sets failed or lack a standard error: see `full_output`"] * bool(count)
    elif result.success:
        pairs = zip(names, result.flags, strict=True)
        doubts = [f"`{name}` {_DOUBTS[flag]}" for name, flag in pairs if flag in _DOUBTS]
    else:
        raise NotConvergedError(f"the fit was still improving after {result.nfev} `iterations`")
    if doubts:
        warnings.warn("; ".join(doubts), FitWarning, stacklevel=3)
