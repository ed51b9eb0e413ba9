"""Writes format-1.safetensors from the format's description, with none of zekit's code."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

TYPES = {"f8": "F64", "f4": "F32", "u8": "U64", "u4": "U32", "u1": "U8", "i8": "I64", "b1": "BOOL"}


def text(value: str) -> Any:
    return np.frombuffer(value.encode(), np.uint8)


arrays: dict[str, Any] = {
    "seed": np.array(7, np.uint64),
    "bounds": np.array([np.nan, 1.0]),
    "formula": text("x^2"),
    "run.sigma": np.array(0.1),
    "run.count": np.array(9, np.uint64),
    "run.mean": np.array([1.5, -2, np.inf], np.float32),
    "is_done": np.array(True),
    "history": np.array([-(2**63), 7], np.int64),
    "nothing": np.array([], np.uint32),
    "phase": text("late"),
    "name": text("\N{GREEK SMALL LETTER SIGMA}"),
}
metadata = {"zekit.kind": "optimizer", "zekit.format": "1"}

fields = [field.encode() for pair in sorted(metadata.items()) for field in pair]
for name, array in sorted(arrays.items()):
    shape = struct.pack(f"<{array.ndim}Q", *array.shape)
    fields += [name.encode(), TYPES[array.dtype.str[1:]].encode(), shape, array.tobytes()]
contents = b"".join(struct.pack("<Q", len(field)) + field for field in fields)
metadata["zekit.crc32"] = f"{zlib.crc32(contents):08x}"
save_file(arrays, Path(__file__).with_suffix(".safetensors"), metadata)
