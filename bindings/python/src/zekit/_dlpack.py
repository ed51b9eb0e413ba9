"""DLPack's capsules. NumPy makes ours, so that no deleter has to run Python code."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64
from typing import Any, NamedTuple

import numpy as np

from ._host import DType

CPU, CUDA, CUDA_HOST = 1, 2, 3
_READ_ONLY = 1
_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


_name_of = ctypes.PYFUNCTYPE(c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _contents(capsule: object) -> tuple[_Tensor, int]:
    name = _name_of(capsule)
    if name == b"dltensor":
        return _Tensor.from_address(_pointer_of(capsule, name)), 0
    managed = _Versioned.from_address(_pointer_of(capsule, b"dltensor_versioned"))
    if managed.major != 1:
        raise BufferError(f"zekit reads DLPack 1, not {managed.major}")
    return managed.tensor, managed.flags


def relabel(capsule: Any, device: tuple[int, int]) -> Any:
    """Says where a capsule's memory really is."""
    tensor, _ = _contents(capsule)
    tensor.device_type, tensor.device_id = device
    return capsule


class Lent(NamedTuple):
    """The capsule is left unconsumed, so it gives the memory back when it is dropped."""

    start: int
    shape: tuple[int, ...]
    dtype: DType
    readonly: bool
    capsule: object


def borrow(source: Any, stream: int) -> Lent:
    """The source makes `stream` wait for its pending work."""
    try:
        capsule = source.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # The protocol's way of finding a producer from before version 1.
        capsule = source.__dlpack__(stream=stream)
    tensor, flags = _contents(capsule)
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits % 8:
        raise BufferError(f"NumPy has no type for {getattr(source, 'dtype', 'this tensor')}")
    shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
    if tensor.strides and all(shape):
        step = 1
        for axis in reversed(range(tensor.ndim)):
            if shape[axis] > 1 and tensor.strides[axis] != step:
                raise BufferError("a tensor on a GPU must be C-contiguous: make it so first")
            step *= shape[axis]
    dtype = np.dtype(f"{_KINDS[tensor.code]}{tensor.bits // 8}")
    start = (tensor.data or 0) + tensor.byte_offset
    return Lent(start, shape, dtype, bool(flags & _READ_ONLY), capsule)
