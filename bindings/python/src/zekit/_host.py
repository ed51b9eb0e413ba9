"""NumPy arrays as the C API wants them: contiguous, aligned and of one of its types."""

from collections.abc import Container
from ctypes import addressof, c_char
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import InvalidArgumentError

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
DType: TypeAlias = np.dtype[Any]

U32, I32, F32, U64, I64, F64 = map(np.dtype, ("u4", "i4", "f4", "u8", "i8", "f8"))
BYTE = np.dtype(np.uint8)
TYPE_NAMES: dict[DType, str] = {U32: "u32", I32: "i32", F32: "f32"}
TYPE_NAMES |= {U64: "u64", I64: "i64", F64: "f64"}
TYPES = {name: dtype for dtype, name in TYPE_NAMES.items()}

_PLAIN = float, int, list, tuple
_first_byte = c_char.from_buffer


def address(array: Array) -> int:
    """Of a contiguous array, which the caller must keep alive."""
    try:
        # A third of the time that `array.ctypes` takes, but not for empty or read-only arrays.
        return addressof(_first_byte(array))
    except (TypeError, ValueError):
        return array.ctypes.data


def type_name(dtype: DType) -> str:
    try:
        return TYPE_NAMES[dtype]
    except KeyError:
        raise TypeError(f"zekit computes on 32- and 64-bit numbers, not {dtype}") from None


def as_numpy(given: Any) -> Array:
    if type(given) is np.ndarray:
        return given
    if isinstance(given, _PLAIN):
        return np.asarray(given)
    if isinstance(given, np.ndarray) and np.ma.is_masked(given):
        raise TypeError("zekit would ignore this array's mask: fill or compress it first")
    if hasattr(given, "__dlpack__") and not hasattr(given, "__array__"):
        return np.from_dlpack(given)
    return np.asarray(given)


def numbers(given: Any, name: str) -> Array:
    """Refuses what a cast would turn into a wrong number: None, text and complex numbers."""
    array = as_numpy(given)
    if array.dtype.kind not in "fiub":
        what = type(given).__name__ if array.ndim == 0 else array.dtype
        raise TypeError(f"{name} must be real numbers, not {what}")
    return array


def contiguous(array: Array, dtype: DTypeLike | None = None) -> Array:
    """Copies only if it must."""
    array = np.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()


def is_ready(given: Any, types: Container[DType]) -> TypeGuard[Array]:
    """A quick test for the usual input, which needs no conversion."""
    return type(given) is np.ndarray and given.dtype in types and given.flags.carray


def doubles(given: Any, name: str) -> Floats:
    if is_ready(given, (F64,)):
        return given
    return np.array(given) if isinstance(given, float) else contiguous(numbers(given, name), F64)


def whole(given: Any, dtype: DType, name: str) -> Array:
    """Integers that `dtype` must hold exactly."""
    array = numbers(given, name)
    if array.dtype != dtype and array.size:
        if array.dtype.kind == "f":
            raise TypeError(f"{name} must be integers, not {array.dtype}")
        limits = np.iinfo(dtype)
        if int(array.min()) < limits.min or int(array.max()) > limits.max:
            raise InvalidArgumentError(f"{name} must be from {limits.min} to {limits.max}")
    return contiguous(array, dtype)


def as_bytes(given: Any) -> Array:
    """The bytes of anything that has the buffer protocol."""
    return np.frombuffer(given, BYTE)


def require_shape(name: str, found: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    if found != wanted:
        raise InvalidArgumentError(f"{name} must have the shape {wanted}, not {found}")


def require_writable(array: Array, name: str) -> None:
    if not array.flags.carray:
        raise InvalidArgumentError(f"{name} must be writable, aligned and C-contiguous")


class Borrowed:
    """Shows NumPy memory at an address, and keeps the memory's owner for as long as any view."""

    def __init__(
        self, start: int, shape: tuple[int, ...], dtype: DType, owner: object, readonly: bool
    ) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (start, readonly),
            "shape": shape,
            "typestr": dtype.str,
        }


def view(
    start: int, shape: tuple[int, ...], dtype: DType, owner: object = None, readonly: bool = False
) -> Array:
    return np.asarray(Borrowed(start, shape, dtype, owner, readonly)).view(dtype)
