"""What a network records."""

from ctypes import c_size_t
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._errors import InvalidArgumentError
from ._handle import outputs
from ._host import U32, Floats, address

if TYPE_CHECKING:
    from ._network import Network


class Spikes(NamedTuple):
    """In order of time, copy and neuron. Neurons count from the start of their population."""

    times: Floats
    neurons: NDArray[np.uint32]
    copies: NDArray[np.uint32]


class Samples(NamedTuple):
    """`values[k]` is of `times[k]`."""

    times: Floats
    values: Floats


class Monitor:
    """The record is the network's, so monitors of one thing share it, and it outlasts them."""

    def __init__(self, network: "Network", path: str, every: int) -> None:
        if every == 0:  # To C, that means stop.
            raise InvalidArgumentError("`every` must be at least 1")
        native.network_record(network._handle, path, every)
        self._network, self._path = network, path

    def _shape(self) -> list[int]:
        kinds = (c_size_t,) * 3
        return outputs(kinds, native.network_record_shape, self._network._handle, self._path)

    def __len__(self) -> int:
        """How many spikes or samples it has."""
        return self._shape()[0]

    def __repr__(self) -> str:
        return f"<zekit.{type(self).__name__} {self._path}>"

    def stop(self) -> None:
        """Stops recording, and forgets the record."""
        native.network_record(self._network._handle, self._path, 0)


class SpikeMonitor(Monitor):
    """From `Population.record_spikes`."""

    def read(self) -> Spikes:
        """A copy of the spikes so far."""
        count = len(self)
        spikes = Spikes(np.empty(count), np.empty(count, U32), np.empty(count, U32))
        arrays = address(spikes.times), address(spikes.neurons), address(spikes.copies), count
        native.network_spikes(self._network._handle, self._path, *arrays)
        return spikes


class StateMonitor(Monitor):
    """From the `record` of a population or a projection."""

    def read(self) -> Samples:
        """A copy of the samples so far. Each has the shape that reading the variable gives."""
        count, copies, size = self._shape()
        times, values = np.empty(count), np.empty((count, copies, size))
        arrays = address(times), count, address(values), values.size
        native.network_samples(self._network._handle, self._path, *arrays)
        return Samples(times, values if self._network._is_batch else values[:, 0])


class RateMonitor(StateMonitor):
    """From `Population.record_rate`."""

    def read(self) -> Samples:
        """The start of each period, and its rate: in a batch, one for each copy."""
        times, values = super().read()
        return Samples(times, values[..., 0])
