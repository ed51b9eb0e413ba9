"""Turns a model that is written with NumPy into a formula, by calling it on symbols."""

from collections.abc import Callable
from typing import Any, NoReturn, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

# The formula language has NumPy's other functions under their own names, and reports any it lacks.
_TEMPLATES = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "floor_divide": "{} // {}",
    "remainder": "{} % {}",
    "power": "{} ** {}",
    "float_power": "{} ** {}",
    "negative": "-{}",
    "positive": "{}",
    "reciprocal": "1 / {}",
    "less": "{} < {}",
    "less_equal": "{} <= {}",
    "greater": "{} > {}",
    "greater_equal": "{} >= {}",
    "equal": "{} == {}",
    "not_equal": "{} != {}",
    "bitwise_and": "{} and {}",
    "logical_and": "{} and {}",
    "bitwise_or": "{} or {}",
    "logical_or": "{} or {}",
    "invert": "not {}",
    "logical_not": "not {}",
}
_ADVICE = "write the model with operators and NumPy's element-wise functions, or as a formula"


class _Symbol(NDArrayOperatorsMixin):
    """Each operation appends an assignment to `lines`, so that shared work stays shared."""

    def __init__(self, name: str, lines: list[str]) -> None:
        self.name, self._lines = name, lines

    def _apply(self, function: str, *operands: Any) -> Self:
        template = _TEMPLATES.get(function, f"{function}({', '.join(['{}'] * len(operands))})")
        name = f"_step{len(self._lines)}"
        self._lines.append(f"{name} = {template.format(*map(_text, operands))}")
        return type(self)(name, self._lines)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **named: Any) -> Self:
        if method != "__call__" or named:
            raise TypeError(f"zekit cannot follow this use of `{ufunc.__name__}`: {_ADVICE}")
        return self._apply(ufunc.__name__, *operands)

    def _rebind(self, _other: Any) -> Any:
        """Makes `a += b` mean `a = a + b`, as it does for a number."""
        return NotImplemented

    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ipow__ = __iand__ = __ior__ = _rebind

    def __array_function__(self, function: Any, _types: Any, operands: Any, named: Any) -> Self:
        if function not in (np.where, np.clip) or len(operands) != 3 or named:
            raise TypeError(f"zekit cannot follow `{function.__name__}`: {_ADVICE}")
        return self._apply(function.__name__, *operands)

    def _refuse(self, *_arguments: Any, **_named: Any) -> NoReturn:
        raise TypeError(
            f"the model needs the value of `{self.name}`, which has none yet: {_ADVICE}"
        )

    __bool__ = __float__ = __index__ = __array__ = __len__ = __getitem__ = _refuse


def _text(operand: Any) -> str:
    if isinstance(operand, _Symbol):
        return operand.name
    if np.ndim(operand) or np.asarray(operand).dtype.kind not in "fiub":
        raise TypeError("a model's constants must be real numbers: pass arrays as rows of `xdata`")
    return f"({float(operand)!r})"


def formula_of(
    model: Callable[..., Any], predictors: str | list[str], parameters: list[str], left: str
) -> str:
    """The equation `left = model(predictors, *parameters)`."""
    lines: list[str] = []
    if isinstance(predictors, str):
        x: Any = _Symbol(predictors, lines)
    else:
        x = tuple(_Symbol(name, lines) for name in predictors)
    value = _text(model(x, *(_Symbol(name, lines) for name in parameters)))
    return "\n".join([*lines, f"{left} = {value}"])
