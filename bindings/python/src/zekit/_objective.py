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


class DeviceBatch(NamedTuple):
    """What an objective on a device is given. None of it lasts beyond the call.

    Later batches overwrite a view of its buffers, so keep `read()` rather than `numpy()`.
    """

    queue: Queue
    points: Buffer
    values: Buffer
    constraints: Buffer | None


def _at(start: int | None, *shape: int) -> Floats:
    if not start:
        return np.empty(shape)
    length = shape[0] * (shape[1] if len(shape) > 1 else 1)
    return np.frombuffer((c_double * length).from_address(start)).reshape(shape)


def store(target: Floats, given: Any, name: str) -> None:
    """Only axes of length 1 may differ, since broadcasting would hide a mistake."""
    array = host.numbers(given, name)
    if array.shape != target.shape and array.squeeze().shape != target.squeeze().shape:
        wanted = "be one number" if target.size == 1 else f"have the shape {target.squeeze().shape}"
        raise InvalidArgumentError(f"{name} must {wanted}, not an array of the shape {array.shape}")
    target[...] = array.reshape(target.shape)


def _store_both(values: Floats, constraints: Floats, returned: Any) -> None:
    if constraints.size:
        if not isinstance(returned, tuple) or len(returned) != 2:
            raise TypeError("with constraints, the objective must return (values, constraints)")
        returned, given = returned
        store(constraints, given, "the constraints")
    store(values, returned, "the objective's result")


# Functions get a copy of their points, which they may change or keep.


def of_values(function: Objective) -> Callback:
    """A function of a batch that gives one number for each point."""

    def evaluate(points: int, count: int, dimensions: int, values: int) -> None:
        returned = function(_at(points, count, dimensions).copy())
        store(_at(values, count), returned, "the objective's result")

    return Callback(native.BATCH_OBJECTIVE, evaluate)


def of_batch(function: Objective, vectorized: bool) -> Callback:
    """A loop in Python costs less than a callback for each point."""

    def evaluate(
        start: int, count: int, dimensions: int, to: int, objectives: int, limits: int, width: int
    ) -> None:
        points = _at(start, count, dimensions).copy()
        values, constraints = _at(to, count, objectives), _at(limits, count, width)
        if vectorized:
            _store_both(values, constraints, function(points))
            return
        is_plain, column = objectives == 1 and width == 0, values[:, 0]
        for row, x in enumerate(points):
            returned = function(x)
            if is_plain and isinstance(returned, float):
                column[row] = returned
            else:
                _store_both(values[row], constraints[row], returned)

    return Callback(native.BATCH_CALLBACK, evaluate)


def of_point(function: Objective) -> Callback:
    def evaluate(
        x: int, dimensions: int, to: int, objectives: int, limits: int, width: int
    ) -> None:
        _store_both(_at(to, objectives), _at(limits, width), function(_at(x, dimensions).copy()))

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
