"""The populations and projections of a network, whose variables are attributes."""

from functools import cached_property
from operator import index
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _host as host
from . import _native as native
from ._errors import InvalidArgumentError
from ._host import U32, Array, address
from ._monitors import RateMonitor, SpikeMonitor, StateMonitor

if TYPE_CHECKING:
    from ._network import Network

Value: TypeAlias = ArrayLike | str
T = TypeVar("T")


def unitless(given: T, name: str) -> T:
    """Brian2's quantities and Pint's would pass for numbers, in units that are not zekit's."""
    if hasattr(given, "dimensions") or hasattr(given, "dimensionality"):
        raise TypeError(f"`{name}` has units: give plain numbers, in ms, mV, pA, nS and pF")
    return given


def paired(first: Array, second: Array, name: str) -> tuple[Array, Array]:
    """Two lists of one length. A single number serves for a whole list."""
    if max(first.ndim, second.ndim) > 1 or len({first.shape, second.shape} - {()}) > 1:
        shapes = f"{first.shape} and {second.shape}"
        raise InvalidArgumentError(f"{name} must be lists of one length, not {shapes}")
    first, second = np.broadcast_arrays(first, second)
    return host.contiguous(first), host.contiguous(second)


class Part:
    """`part.v`, or `part["v"]`, reads a variable or a parameter as a read-only copy.

    Assign it a number, an array that broadcasts, or a formula such as "Vr + 10*rand()".
    `part[10:20]` and `part[3]` are some of its members.
    """

    def __init__(self, network: "Network", name: str, members: range | None = None) -> None:
        path = name if members is None else f"{name}[{members.start}:{members.stop}]"
        self._network, self._name, self._members, self._path = network, name, members, path

    @cached_property
    def _shape(self) -> tuple[int, ...]:
        return self._network._shape(self._path)

    def __len__(self) -> int:
        return self._shape[-1]

    def __repr__(self) -> str:
        return f"<zekit.{type(self).__name__} {self._path}>"

    def _slice(self, key: slice | int) -> Self:
        members = range(len(self)) if self._members is None else self._members
        if isinstance(key, slice):
            members = members[key]
        else:
            first = members[index(key)]
            members = range(first, first + 1)
        if members.step != 1:
            raise InvalidArgumentError(f"a slice of `{self._name}` cannot have a step")
        members = range(members.start, members.start + len(members))
        return type(self)(self._network, self._name, members)

    @overload
    def __getitem__(self, key: str) -> Array: ...
    @overload
    def __getitem__(self, key: slice | int) -> Self: ...
    def __getitem__(self, key: str | slice | int) -> Array | Self:
        if isinstance(key, str):
            return self.get(key)
        return self._slice(key)

    def __setitem__(self, name: str, value: Value) -> None:
        if not isinstance(name, str):
            raise TypeError(f"name the variable to set, as in `{self._name}[:10].v = 0`")
        self._network._write(f"{self._path}.{name}", value)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self.get(name)
        except InvalidArgumentError as error:
            raise AttributeError(error) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            self[name] = value

    def get(self, name: str, out: Array | None = None) -> Array:
        """As `part[name]`; or fills `out`, a float64 array of that shape, without allocating."""
        path = f"{self._path}.{name}"
        if out is None:
            return self._network._read(path, self._shape)
        return self._network._read_into(path, self._shape, out)

    def set(self, /, **values: Value) -> Self:
        """Assigns several, in order."""
        for name, value in values.items():
            self[name] = value
        return self

    def record(self, variable: str, every: int = 1) -> StateMonitor:
        """Samples it from now on, at the start of each step whose number divides by `every`."""
        return StateMonitor(self._network, f"{self._path}.{variable}", every)


class Population(Part):
    """Neurons, or sources of spikes. `spike_count` is how often each has fired."""

    def set_series(self, parameter: str, values: ArrayLike, interval: float) -> None:
        """Makes a parameter vary in time.

        `values[r]`, a number or one for each neuron, holds from `r * interval` ms after the
        network's start, and the last holds for ever.
        """
        path, interval = f"{self._path}.{parameter}", unitless(interval, "interval")
        series = host.doubles(unitless(values, path), f"`{path}`")
        if series.ndim not in (1, 2):
            raise InvalidArgumentError(f"a series cannot have the shape {series.shape}")
        rows, columns = (*series.shape, 1)[:2]
        table = address(series), rows, columns
        native.network_set_series(self._network._handle, path, *table, interval)

    def record_spikes(self) -> SpikeMonitor:
        """Keeps every spike from now on."""
        return SpikeMonitor(self._network, f"{self._path}.spikes", 1)

    def record_rate(self, every: int = 1) -> RateMonitor:
        """Keeps the mean rate in Hz, over each `every` steps."""
        return RateMonitor(self._network, f"{self._path}.rate", every)


class SpikeList(Population):
    """Sources that fire at given times."""

    def set_spikes(self, neurons: ArrayLike, times: ArrayLike) -> Self:
        """Replaces the spikes that it has yet to fire. Times are from the network's start."""
        neurons = host.whole(neurons, U32, "`neurons`")
        times = host.doubles(unitless(times, "times"), "`times`")
        neurons, times = paired(neurons, times, "`neurons` and `times`")
        arrays = address(neurons), address(times), times.size
        native.network_set_spikes(self._network._handle, self._path, *arrays)
        return self


class Projection(Part):
    """Synapses. Their `delay`, in ms, is 0 unless it is set before the first step."""

    def pairs(self) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """`(i, j)`: each synapse's source and target, from the starts of the slices it joins."""
        count = self._network._shape(self._name)[-1]
        i, j = np.empty(count, U32), np.empty(count, U32)
        native.network_synapses(self._network._handle, self._name, address(i), address(j), count)
        members = range(count) if self._members is None else self._members
        return i[members.start : members.stop], j[members.start : members.stop]
