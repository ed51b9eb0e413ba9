"""Python functions as the C API's kinds of objective."""

from collections.abc import Callable
from ctypes import c_double
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _host as host
from . import _native as native
from ._buffer import Buffer
from ._callback import Callback
from ._device import Device
from ._errors import InvalidArgumentError
from ._host import DType, Floats
from ._memory import Memory
from ._queue import Queue

Objective: TypeAlias = Callable[[Floats], Any]

_RESULT = "the objective's result"


class DeviceBatch(NamedTuple):
    """What an objective on a device is given. None of it lasts beyond the call.

    Later batches overwrite a view of its buffers, so keep `read()` rather than `numpy()`.
    """

    queue: Queue
    points: Buffer
    values: Buffer
    constraints: Buffer | None


def _row(start: int | None, length: int) -> Floats:
    return np.frombuffer((c_double * length).from_address(start)) if start else np.empty(length)


def _rows(start: int | None, count: int, length: int) -> Floats:
    return _row(start, count * length).reshape(count, length)


def store(target: Floats, given: Any, name: str) -> None:
    """Only axes of length 1 may differ, since broadcasting would hide a mistake."""
    if isinstance(given, float) and target.size == 1:
        target.fill(given)
        return
    array = host.numbers(given, name)
    if array.shape != target.shape:
        if array.squeeze().shape != (shape := target.squeeze().shape):
            wanted = "be one number" if target.size == 1 else f"have the shape {shape}"
            message = f"{name} must {wanted}, not an array of the shape {array.shape}"
            raise InvalidArgumentError(message)
        array = array.reshape(target.shape)
    target[...] = array


def _store_both(values: Floats, constraints: Floats, returned: Any) -> None:
    if constraints.size:
        if not isinstance(returned, tuple) or len(returned) != 2:
            raise TypeError("with constraints, the objective must return (values, constraints)")
        returned, given = returned
        store(constraints, given, "the constraints")
    store(values, returned, _RESULT)


# Functions get a copy of their points, which they may change or keep.


def of_values(function: Objective) -> Callback:
    """A function of a batch that gives one number for each point."""

    def evaluate(points: int, count: int, dimensions: int, values: int) -> None:
        returned = function(_rows(points, count, dimensions).copy())
        store(_row(values, count), returned, _RESULT)

    return Callback(native.BATCH_OBJECTIVE, evaluate)


def of_batch(function: Objective) -> Callback:
    def evaluate(
        start: int, count: int, dimensions: int, to: int, objectives: int, limits: int, width: int
    ) -> None:
        returned = function(_rows(start, count, dimensions).copy())
        _store_both(_rows(to, count, objectives), _rows(limits, count, width), returned)

    return Callback(native.BATCH_CALLBACK, evaluate)


def of_point(function: Objective) -> Callback:
    """A loop over a batch would cost a little less, but a run could not stop within it."""

    def evaluate(
        x: int, dimensions: int, to: int, objectives: int, limits: int, width: int
    ) -> None:
        returned = function(_row(x, dimensions).copy())
        if width:
            _store_both(_row(to, objectives), _row(limits, width), returned)
        elif objectives == 1 and isinstance(returned, float):
            c_double.from_address(to).value = returned
        else:
            store(_row(to, objectives), returned, _RESULT)

    return Callback(native.POINT_CALLBACK, evaluate)


def of_buffers(function: Callable[[DeviceBatch], object], device: Device, dtype: DType) -> Callback:
    def evaluate(
        queue: int,
        points: int,
        count: int,
        dimensions: int,
        values: int,
        objectives: int,
        constraints: int,
        width: int,
    ) -> None:
        def buffer(handle: int, *row: int) -> Buffer:
            memory = Memory.of_callback(device, handle, readonly=handle == points)
            return Buffer._over(memory, (count, *row), dtype)

        batch = DeviceBatch(
            Queue._borrowed(queue),
            buffer(points, dimensions),
            buffer(values, objectives) if objectives > 1 else buffer(values),
            buffer(constraints, width) if width else None,
        )
        try:
            if function(batch) is not None:
                raise TypeError("an objective on a device writes to `values`, and returns None")
        finally:
            # Memory that was lent to this queue cannot wait for it once its handle has lapsed.
            batch.queue.finish()

    return Callback(native.DEVICE_CALLBACK, evaluate)
