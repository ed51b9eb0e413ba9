"""Options, which the library names and checks."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from . import _host as host


class Option(NamedTuple):
    """All in words."""

    name: str
    description: str
    values: str
    default: str


def option_text(name: str, value: Any) -> str:
    if isinstance(value, bool | np.bool):
        return "yes" if value else "no"
    if isinstance(value, np.dtype | type):
        return host.type_name(np.dtype(value))
    if isinstance(value, str | int | np.integer):
        return str(value)
    if isinstance(value, Real):
        return repr(float(value))
    raise TypeError(f"the option `{name}` cannot be a {type(value).__name__}")


def set_option(set_number: Any, set_text: Any, handle: int | None, name: str, value: Any) -> None:
    # As a float, an integer above 2**53 would silently become another.
    if isinstance(value, Real) and not isinstance(value, Integral):
        set_number(handle, name, value)
    else:
        set_text(handle, name, option_text(name, value))
