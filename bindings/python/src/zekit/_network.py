"""Spiking networks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import c_char_p, c_double, c_size_t, c_uint64
from threading import Lock
from time import perf_counter
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _host as host
from . import _native as native
from ._buffer import require_like
from ._callback import Callback, Scope, report_progress
from ._checkpoint import Resumable
from ._device import DeviceLike, handle_or_null
from ._errors import CancelledError, ClosedError, InvalidArgumentError
from ._handle import Function, outputs
from ._host import F64, U32, Array, address
from ._options import option_text
from ._parts import Population, Projection, SpikeList, Value, paired, unitless

_PROGRESS = Callback(native.NETWORK_CALLBACK, report_progress)
_BRIEF_SECONDS = 0.02


class Network(Resumable):
    """Populations of neurons, the projections between them, and their state.

    Numbers are in ms, mV, pA, nS and pF; texts may also use Brian2's units, as in "20*ms".
    `network["tau"]` is a value that every text may use.

    Parameters
    ----------
    device
        With none, zekit follows ZEKIT_DEVICE, or else picks one by the size of each run.
    **options
        `dt`, `seed` and `precision`. `copies` makes a batch, whose arrays have one more axis, and
        `noise` says whether those have their "own" random numbers or "shared" ones.
    """

    _checkpoints = (
        native.network_save,
        native.network_save_file,
        native.network_restore,
        native.network_restore_file,
    )

    def __init__(self, *, device: DeviceLike = None, **options: Any) -> None:
        self._open(native.network_free, native.network_new, handle_or_null(device))
        self._is_batch = False
        self._brief: dict[Function, float] = {}
        self._listeners, self._listeners_lock = 0, Lock()
        self.set_options(**options)

    def set_options(self, **options: Any) -> Self:
        """`seed` may change at any time, and the others before there is a population."""
        for name, value in options.items():
            native.network_set_option(self._handle, name, option_text(name, unitless(value, name)))
            self._is_batch |= name == "copies"
        return self

    def add_neurons(
        self,
        name: str,
        size: int,
        equations: str,
        *,
        threshold: str | None = None,
        reset: str | None = None,
        refractory: str | float | None = None,
        each_step: str | None = None,
        method: str | None = None,
    ) -> Population:
        """Variables start at 0. Any other name is a parameter, which needs a value before a run.

        Parameters
        ----------
        equations
            Lines in Brian2's notation, such as "dv/dt = (I - v)/tau : 1"; or one of the models
            "lif", "lif_conductance", "izhikevich", "adex" and "hodgkin_huxley".
        threshold, reset
            Such as "v > -50" and "v = -60; u += d".
        refractory
            A time, or a condition that keeps it going.
        each_step
            Statements that follow the threshold's test, as in "v += J*poisson(2.5)".
        method
            "exact", "euler", "exponential_euler", "rk2" or "rk4".
        """
        if refractory is not None:
            refractory = option_text("refractory", unitless(refractory, "refractory"))
        texts = equations, threshold, reset, refractory, each_step, method
        native.network_add_neurons(self._handle, name, size, *texts)
        return Population(self, name)

    def add_poisson(self, name: str, size: int, hertz: float) -> Population:
        """Sources that fire at random. `hertz` is a parameter, which can be set as any other."""
        native.network_add_poisson(self._handle, name, size, unitless(hertz, "hertz"))
        return Population(self, name)

    def add_spike_list(self, name: str, size: int) -> SpikeList:
        """Sources that fire when their `set_spikes` says."""
        native.network_add_spike_list(self._handle, name, size)
        return SpikeList(self, name)

    def connect(
        self,
        name: str,
        source: Population,
        target: Population,
        equations: str | None = None,
        *,
        on_pre: str | None = None,
        on_post: str | None = None,
        probability: float | None = None,
        in_degree: int | None = None,
        out_degree: int | None = None,
        one_to_one: bool = False,
        pairs: tuple[ArrayLike, ArrayLike] | None = None,
        autapses: bool = True,
    ) -> Projection:
        """Connects populations, or slices of them: all to all, unless one rule is given.

        Parameters
        ----------
        equations
            Lines such as "w : 1"; or the model "stdp" or "stdp_multiplicative".
        on_pre, on_post
            What an arriving spike does, as in "ge += w"; and what a spike of the target does.
        probability, in_degree, out_degree, one_to_one
            The chance of each pair; the partners of each target, or of each source; or i to i.
        pairs
            `(i, j)`: the source and the target of each synapse.
        autapses
            Whether a rule may connect a neuron to itself.
        """
        rules: dict[str, Any] = {
            "probability": probability,
            "in_degree": in_degree,
            "out_degree": out_degree,
            "one_to_one": one_to_one or None,
            "pairs": pairs,
        }
        given = [rule for rule, amount in rules.items() if amount is not None]
        if len(given) > 1:
            raise InvalidArgumentError(f"give one rule, not {' and '.join(given)}")
        ends, texts = (self._end(source), self._end(target)), (equations, on_pre, on_post)
        connect = self._handle, name, *ends
        if pairs is None:
            (rule,) = given or ["all_to_all"]
            native.network_connect(*connect, rule, rules.get(rule, 0), bool(autapses), *texts)
        elif len(pairs) != 2 or not autapses:
            raise InvalidArgumentError("`pairs` is (sources, targets), and takes no `autapses`")
        else:
            i, j = (host.whole(end, U32, "`pairs`") for end in pairs)
            i, j = paired(i, j, "`pairs`")
            native.network_connect_list(*connect, address(i), address(j), i.size, *texts)
        return Projection(self, name)

    def _end(self, population: Population) -> str:
        if not isinstance(population, Population):
            raise TypeError(f"a projection joins populations, not {type(population).__name__}")
        if population._network is not self:
            raise InvalidArgumentError(f"`{population._path}` belongs to another network")
        return population._path

    def __getitem__(self, path: str) -> Any:
        """A value such as "tau", with one for each copy in a batch; or an array, as "cells.v"."""
        values = self._read(path, self._shape(path))
        return values if "." in path else values[..., 0][()]

    def __setitem__(self, path: str, value: Value) -> None:
        if not isinstance(path, str) or "." in path or np.ndim(value) != 1:
            self._write(path, value)
        else:
            self._write(path, np.reshape(unitless(value, path), (-1, 1)))

    def _shape(self, path: str) -> tuple[int, ...]:
        copies, size = outputs((c_size_t, c_size_t), native.network_shape, self._handle, path)
        return (copies, size) if self._is_batch else (size,)

    def _read(self, path: str, shape: tuple[int, ...]) -> Array:
        values: Array = np.empty(shape)
        native.network_get(self._handle, path, address(values), values.size)
        if path.endswith(".spike_count"):
            values = values.astype(np.int64)
        # It is a copy, so `cells.v[0] = 1` must not seem to work.
        values.setflags(write=False)
        return values

    def _read_into(self, path: str, shape: tuple[int, ...], out: Array) -> Array:
        if not (host.is_ready(out, (F64,)) and out.shape == shape):
            if not isinstance(out, np.ndarray):
                raise TypeError(f"`out` must be an array, not {type(out).__name__}")
            require_like(out, shape, F64, "`out`")
            host.require_writable(out, "`out`")
        native.network_get(self._handle, path, address(out), out.size)
        return out

    def _write(self, path: str, value: Value) -> None:
        if isinstance(value, str):
            native.network_set_text(self._handle, path, value)
            return
        values = host.doubles(unitless(value, path), f"`{path}`")
        if values.ndim > 2:
            raise InvalidArgumentError(f"`{path}` cannot take the shape {values.shape}")
        native.network_set(self._handle, path, address(values), *(1, 1, *values.shape)[-2:])

    def run(self, duration: float, callback: Callable[[float], object] | None = None) -> bool:
        """Runs for `duration` ms more, and gives False if it was cancelled.

        `callback` gets the fraction that is done, about ten times a second and at the end, and may
        use the network. Returning True or raising StopIteration cancels. After that, or Ctrl-C, the
        network is between two steps, and another call carries on.
        """
        return self._advance(native.network_run, unitless(duration, "duration"), callback)

    def step(self, steps: int = 1, callback: Callable[[float], object] | None = None) -> bool:
        """As `run`, for a number of steps. One at a time is cheap."""
        return self._advance(native.network_step, steps, callback)

    def _advance(self, run: Function, amount: float, callback: Any) -> bool:
        start = perf_counter()
        # Listening for Ctrl-C costs more than a step, so what was brief last time goes without.
        if callback is None and amount <= self._brief.get(run, 0):
            is_done = self._completes(run, amount)
        else:
            with Scope(None, callback), self._reporting():
                is_done = self._completes(run, amount)
        self._brief[run] = amount if is_done and perf_counter() - start < _BRIEF_SECONDS else 0
        return is_done

    def _completes(self, run: Function, amount: float) -> bool:
        try:
            run(self._handle, amount)
        except CancelledError:
            return False
        return True

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Counts its users, since a run that is refused as busy must not deafen the other."""
        with self._listeners_lock:
            native.network_set_progress_callback(self._handle, _PROGRESS.pointer, None)
            self._listeners += 1
        try:
            yield
        finally:
            with self._listeners_lock, suppress(ClosedError):
                self._listeners -= 1
                if not self._listeners:
                    native.network_set_progress_callback(self._handle, None, None)

    def cancel(self) -> None:
        """Asks the run in progress, or else the next one, to stop. Any thread may call this."""
        native.network_cancel(self._handle)

    def clear_records(self) -> None:
        """Empties every monitor. Recording goes on."""
        native.network_clear_records(self._handle)

    def _state(self) -> list[Any]:
        kinds = c_uint64, c_double, c_char_p, c_char_p
        return outputs(kinds, native.network_state, self._handle)

    @property
    def steps(self) -> int:
        """How many are done."""
        return int(self._state()[0])

    @property
    def time(self) -> float:
        """In ms."""
        return float(self._state()[1])

    @property
    def device(self) -> str | None:
        """The selector of the device that runs it; None before the first run."""
        device: str | None = self._state()[2]
        return device

    @property
    def precision(self) -> str | None:
        """Either "f32" or "f64"; None before the first run."""
        precision: str | None = self._state()[3]
        return precision
