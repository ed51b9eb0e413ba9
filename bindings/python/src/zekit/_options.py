"""Options, which the library names and checks."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from . import _host as host


class Option(NamedTuple):
    """All in words."""

    name: str
    description: str
    values: str
    default: str


def set_option(set_number: Any, set_text: Any, handle: int | None, name: str, value: Any) -> None:
    if isinstance(value, bool | np.bool):
        value = "yes" if value else "no"
    elif isinstance(value, np.dtype | type):
        value = host.type_name(np.dtype(value))
    if isinstance(value, str):
        set_text(handle, name, value)
    elif isinstance(value, int | np.integer):
        # As a float, one above 2**53 would silently become another.
        set_text(handle, name, str(value))
    elif isinstance(value, Real):
        set_number(handle, name, value)
    else:
        raise TypeError(f"the option `{name}` cannot be a {type(value).__name__}")
