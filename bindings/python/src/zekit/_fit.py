"""Fitting a model to data, with no starting guess."""

from collections.abc import Mapping
from contextlib import suppress
from ctypes import c_char_p, c_double, c_size_t
from functools import partial
from math import inf, prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _host as host
from . import _native as native
from ._callback import interruptibly
from ._device import DeviceLike, handle_or_null
from ._enums import FitFlag, FitOutcome
from ._errors import InvalidArgumentError, NotConvergedError
from ._handle import Function, Handle, listing, outputs, texts
from ._host import Array, Floats, address
from ._options import Option, set_option
from ._problem import paired_bounds
from ._result import Result, by_name

# Without options that lengthen it, a fit of fewer values is too brief to need a thread for Ctrl-C.
_FEW_VALUES, _LENGTHENING = 2000, ("attempts", "iterations")


def fit_options() -> dict[str, Option]:
    """The options that `Fit` and `curve_fit` take."""
    rows = listing(native.fit_option_count, native.fit_option_info, 4)
    return {row[0]: Option(*row) for row in rows}


class FitResult(Result):
    """In a batch, everything from `success` to `nfev` has one more axis in front, for the sets."""

    success: Any
    """The fit ended at a minimum."""
    outcome: Any
    """A `FitOutcome`."""
    x: Floats
    """The values of all parameters, in the order in which they were added."""
    parameters: dict[str, Any]
    """`x` by name."""
    stderr: Floats
    """NaN where `flags` says that there can be none."""
    flags: Any
    """A `FitFlag` for each value."""
    covariance: Floats
    rss: Any
    residuals: Floats
    """The model's left side less its right, without any weights."""
    nfev: Any
    """The evaluations of the last descent."""
    seconds: float
    device: str
    precision: str


class Fit(Handle):
    """A model such as "y = a*exp(-b*x) + c", its parameters and its data.

    `fit_options()` lists the options. A batch of data sets runs on `device`.
    """

    def __init__(self, model: str, *, device: DeviceLike = None, **options: Any) -> None:
        self._open(native.fit_free, native.fit_new, handle_or_null(device), model)
        self._lengths: dict[str, int] = {}
        self._shapes: dict[str | None, tuple[int, ...]] = {}
        self._is_lengthened = False
        self.set(**options)

    def set(self, **options: Any) -> Self:
        """Sets options, such as `loss` or `seed`."""
        for name, value in options.items():
            set_option(native.fit_set, native.fit_set_text, self._handle, name, value)
            self._is_lengthened |= name in _LENGTHENING
        return self

    def add_parameter(
        self,
        name: str,
        lower: float = -inf,
        upper: float = inf,
        size: int = 1,
        *,
        start: ArrayLike | None = None,
    ) -> None:
        """Unless the model is linear in it, it needs finite bounds, which are searched, or a start.

        Equal bounds fix it.
        """
        native.fit_add_parameter(self._handle, name, size, lower, upper)
        self._lengths[name] = size
        if start is not None:
            self.set_start(name, start)

    def set_bounds(self, name: str, lower: ArrayLike, upper: ArrayLike) -> None:
        """Changes a parameter's bounds, which may differ for each of its values."""
        lower, upper = paired_bounds(lower, upper, self._lengths.get(name))
        native.fit_set_bounds(self._handle, name, address(lower), address(upper), lower.size)

    def set_start(self, name: str, start: ArrayLike | None) -> None:
        """Gives a parameter a start, or one for each set, or with None takes it away."""
        values = host.doubles(() if start is None else start, f"the start of `{name}`")
        native.fit_set_start(self._handle, name, address(values), values.size)

    def set_data(self, /, **columns: ArrayLike) -> Self:
        """Adds or replaces columns. One of the shape (sets, rows) makes the fit a batch."""
        for name, values in columns.items():
            self._set_column(partial(native.fit_set_data, self._handle, name), name, values)
        return self

    def set_weights(self, weights: ArrayLike | None) -> None:
        """Sets what each squared residual is multiplied by. A weight of 0 leaves its row out."""
        given = () if weights is None else weights
        self._set_column(partial(native.fit_set_weights, self._handle), None, given)

    def _set_column(self, setter: Function, name: str | None, given: ArrayLike) -> None:
        label = "the weights" if name is None else f"`{name}`"
        values = host.doubles(given, label)
        if values.ndim not in (1, 2):
            message = f"{label} must have the shape (rows,) or (sets, rows), not {values.shape}"
            raise InvalidArgumentError(message)
        sets, rows = (1, *values.shape)[-2:]
        setter(address(values), rows, sets)
        self._shapes[name] = values.shape

    def cancel(self) -> None:
        """Makes the run in progress, or else the next, raise CancelledError. Any thread may."""
        native.fit_cancel(self._handle)

    def run(self) -> FitResult:
        """Fits every set. The result's `success` is False for one that did not converge."""
        call = partial(native.fit_run, self._handle)
        with suppress(NotConvergedError):
            if self._is_lengthened or any(prod(it) > _FEW_VALUES for it in self._shapes.values()):
                interruptibly(call, self.cancel)
            else:
                call()
        return self.result()

    def _shape(self) -> list[int]:
        return outputs((c_size_t,) * 4, native.fit_shape, self._handle)

    def result(self) -> FitResult:
        """What the last run found. Any change to the fit forgets that."""
        values, rows, sets, _ = self._shape()
        is_batch = any(len(shape) == 2 for shape in self._shapes.values())

        def read(function: Function, dtype: DTypeLike, *shape: int) -> Any:
            array = np.empty((sets, *shape), dtype)
            function(self._handle, address(array), array.size)
            return array if is_batch else array[0]

        x, outcome = read(native.fit_parameters, float, values), read(native.fit_outcomes, np.int32)
        flags = read(native.fit_flags, np.int32, values)
        if not is_batch:
            outcome, flags = FitOutcome(int(outcome)), list(map(FitFlag, flags.tolist()))
        kinds = c_char_p, c_char_p, c_double
        device, precision, seconds = outputs(kinds, native.fit_state, self._handle)
        return FitResult(
            success=outcome <= FitOutcome.FLAGGED,
            outcome=outcome,
            x=x,
            parameters=by_name(x, self._lengths),
            stderr=read(native.fit_errors, float, values),
            flags=flags,
            covariance=read(native.fit_covariance, float, values, values),
            rss=read(native.fit_rss, float),
            residuals=read(native.fit_residuals, float, rows),
            nfev=read(native.fit_iterations, np.uint32),
            seconds=seconds,
            device=device,
            precision=precision,
        )

    def predict(self, columns: Mapping[str, ArrayLike], data_set: int = 0) -> Array:
        """The model's right side, with one set's parameters, for columns that broadcast."""
        count = self._shape()[3]
        names = [texts(1, native.fit_predictor, self._handle, at)[0] for at in range(count)]
        if missing := [name for name in names if name not in columns]:
            raise InvalidArgumentError(f"the model also reads {', '.join(missing)}")
        given = {name: host.doubles(values, f"`{name}`") for name, values in columns.items()}
        values = np.empty(np.broadcast_shapes(*(column.shape for column in given.values())))
        stacked = np.array(
            [np.broadcast_to(given[name], values.shape) for name in names], order="C"
        )
        arrays = address(stacked), stacked.size, address(values), values.size
        native.fit_predict(self._handle, data_set, *arrays)
        return values
