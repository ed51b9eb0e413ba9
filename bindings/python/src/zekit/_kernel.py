"""Kernels: from a formula, the catalog or a module."""

import os
from collections.abc import Mapping, Sequence
from ctypes import c_char_p, c_size_t, c_uint32
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from . import _host as host
from . import _native as native
from ._buffer import Buffer, from_dlpack, is_on_gpu, wrap_host
from ._device import Device, DeviceLike, opened
from ._errors import InvalidArgumentError
from ._handle import FilePath, Function, Handle, bytes_of, listing, outputs, size_of, texts
from ._host import DType
from ._memory import Memory


class CatalogArgument(NamedTuple):
    name: str
    layout: str
    direction: str
    description: str


class CatalogEntry(NamedTuple):
    name: str
    description: str
    equation: str
    arguments: tuple[CatalogArgument, ...]

    def spirv(self, target: str | None = None) -> bytes:
        """Its module, for an Intel `target` such as "acm-g10" or for any."""
        return bytes_of(native.catalog_spirv, self.name, target)


@cache
def _catalog() -> dict[str, CatalogEntry]:
    entries = {}
    rows = listing(native.catalog_count, native.catalog_info, 3)
    for number, (name, description, equation) in enumerate(rows):
        found = listing(native.catalog_argument_count, native.catalog_argument_info, 4, number)
        arguments = tuple(CatalogArgument(*row) for row in found)
        entries[name] = CatalogEntry(name, description, equation, arguments)
    return entries


def catalog() -> dict[str, CatalogEntry]:
    """The kernels that come with zekit, by name."""
    return dict(_catalog())


class Parameter(NamedTuple):
    """`kind` is such as "buffer", "read-only buffer", "integer" or "float"."""

    name: str | None
    kind: str
    nbytes: int


class Local(NamedTuple):
    """An argument that gives each work-group this much local memory."""

    nbytes: int


# Each way of setting an argument: by name, and by index.
_BUFFER: tuple[Function, Function] = native.kernel_set_buffer, native.kernel_set_buffer_at
_INTEGER: tuple[Function, Function] = native.kernel_set_integer, native.kernel_set_integer_at
_FLOAT: tuple[Function, Function] = native.kernel_set_float, native.kernel_set_float_at
_BYTES: tuple[Function, Function] = native.kernel_set_bytes, native.kernel_set_bytes_at
_LOCAL: tuple[Function, Function] = native.kernel_set_local, native.kernel_set_local_at
_UNKNOWN = Parameter(None, "unknown", 0)


def _three(lengths: int | Sequence[int]) -> list[int]:
    given = list(lengths) if isinstance(lengths, Sequence) else [lengths]
    if not 1 <= len(given) <= 3:
        raise InvalidArgumentError(f"a launch has 1 to 3 axes, not {len(given)}")
    return [*given, 1, 1][:3]


class Kernel(Handle):
    """A formula as a kernel, such as `Kernel("size n, f32 x[n]", "x = 2*x")`, for any device.

    A kernel holds the arguments of its next launch, so each thread needs its own `clone()`.
    """

    device: Device
    parameters: tuple[Parameter, ...]

    def __init__(self, parameters: str, formula: str, *, device: DeviceLike = None) -> None:
        device = opened(device)
        self._open(native.kernel_free, native.kernel_compile, device._handle, parameters, formula)
        self._describe(device)

    @classmethod
    def from_catalog(
        cls, name: str, *, device: DeviceLike = None, path: FilePath | None = None
    ) -> Self:
        """One of `catalog()`, or with `path` a SPIR-V file that stands in for it."""
        device = opened(device)
        if path is None:
            kernel = cls._made(native.kernel_free, native.catalog_load, device._handle, name)
        else:
            arguments = device._handle, name, os.fspath(path)
            kernel = cls._made(native.kernel_free, native.catalog_load_file, *arguments)
        return kernel._describe(device)

    def _describe(self, device: Device) -> Self:
        kinds = c_char_p, c_char_p, c_size_t
        self.device = device
        self.parameters = tuple(
            Parameter(*outputs(kinds, native.kernel_parameter_info, self._handle, number))
            for number in range(size_of(native.kernel_parameter_count, self._handle))
        )
        self._slots: dict[str | int | None, tuple[int, Parameter]] = {}
        self._types: dict[int, DType | None] = {}
        for number, parameter in enumerate(self.parameters):
            self._slots[number] = self._slots[parameter.name] = number, parameter
            (element,) = texts(1, native.kernel_element_type, self._handle, None, number)
            self._types[number] = host.TYPES.get(element)
        self._memories: dict[int, Memory] = {}
        return self

    def clone(self) -> Self:
        """The same code, with a copy of the arguments. Nothing is compiled."""
        clone = self._made(native.kernel_free, native.kernel_clone, self._handle)
        clone._describe(self.device)._memories.update(self._memories)
        return clone

    def set(self, /, *arguments: Any, **named: Any) -> Self:
        """Sets arguments, which keep their values until they are set again.

        Each is a number, bytes, a `Local`, a `Buffer`, or an array that is on the kernel's device.
        """
        for number, value in enumerate(arguments):
            self[number] = value
        for name, value in named.items():
            self[name] = value
        return self

    def __setitem__(self, key: str | int, value: Any) -> None:
        """Sets one argument, by name or by index."""
        number, parameter = self._slots.get(key, (-1, _UNKNOWN))
        at = not isinstance(key, str)
        if isinstance(value, Buffer):
            self._set_buffer(_BUFFER[at], key, number, parameter, value)
            return
        if isinstance(value, np.generic) and parameter.kind not in ("integer", "float"):
            value = value.tobytes()
        if isinstance(value, int | np.integer | np.bool) and parameter.kind != "float":
            whole = int(value)
            if whole >> 63 == 1 and parameter.nbytes == 8:
                _BYTES[at](self._handle, key, np.uint64(whole).tobytes(), 8)
            else:
                _INTEGER[at](self._handle, key, whole)
        elif isinstance(value, int | float | np.integer | np.floating):
            _FLOAT[at](self._handle, key, float(value))
        elif isinstance(value, bytes):
            _BYTES[at](self._handle, key, value, len(value))
        elif isinstance(value, Local):
            _LOCAL[at](self._handle, key, value.nbytes)
        else:
            self._set_buffer(_BUFFER[at], key, number, parameter, self._in_place(key, value))

    def _in_place(self, key: str | int, array: Any) -> Buffer:
        if not hasattr(array, "__dlpack__"):
            raise TypeError(f"the argument `{key}` cannot be a {type(array).__name__}")
        if is_on_gpu(array):
            return from_dlpack(array)
        if self.device.backend != "cpu":
            raise InvalidArgumentError(
                f"`{key}` is on the host and the kernel on {self.device.selector}: see `to_device`"
            )
        array = array if isinstance(array, np.ndarray) else np.from_dlpack(array)
        return wrap_host(array, self.device)

    def _set_buffer(
        self, setter: Function, key: str | int, number: int, parameter: Parameter, buffer: Buffer
    ) -> None:
        dtype = self._types.get(number)
        if dtype is not None and buffer._dtype != dtype:
            raise TypeError(f"`{parameter.name}` must hold {dtype}, not {buffer.dtype}")
        memory = buffer._writable if parameter.kind == "buffer" else buffer._memory
        setter(self._handle, key, memory._handle, buffer._offset)
        self._memories[number] = memory

    def set_grid(
        self, items: int | Sequence[int], group_size: int | Sequence[int] | None = None
    ) -> Self:
        """Says how many work-items of a module's kernel run, and how many make a group."""
        native.kernel_set_items(self._handle, *_three(items))
        sizes = [0, 0, 0] if group_size is None else _three(group_size)
        native.kernel_set_group_size(self._handle, *sizes)
        return self

    def __call__(self, /, *arguments: Any, **named: Any) -> None:
        """Sets any arguments, launches and waits."""
        native.kernel_run(self.set(*arguments, **named)._handle)

    def check(self) -> None:
        """Raises if a queued launch of a formula has used an index out of range."""
        native.kernel_check(self._handle)

    @property
    def group_limits(self) -> tuple[int, tuple[int, ...] | None]:
        """The most work-items in a group of a module's kernel, and any size that it requires."""
        most, *required = outputs((c_uint32,) * 4, native.kernel_group_limits, self._handle)
        return most, tuple(required) if any(required) else None

    @property
    def origin(self) -> tuple[str, str | None]:
        """Where a catalog kernel came from, such as "embedded", and its file if it has one."""
        step, path = texts(2, native.kernel_origin, self._handle)
        return step, path

    def close(self) -> None:
        super().close()
        self._memories = {}


def _build_options(flags: str, constants: Mapping[int, np.generic | bytes] | None) -> Handle:
    options = Handle._made(native.build_options_free, native.build_options_new)
    native.build_options_set_flags(options._handle, flags)
    for number, value in (constants or {}).items():
        if not isinstance(value, np.generic | bytes):
            raise TypeError(f"constant {number} needs a size: give it as numpy.uint32(…), say")
        data = value if isinstance(value, bytes) else value.tobytes()
        native.build_options_set_constant(options._handle, number, data, len(data))
    return options


class Module(Handle):
    """Builds SPIR-V, PTX, OpenCL C or Intel's native code, on a device that takes it.

    `flags` go to the driver's compiler, and `constants` are SPIR-V's specialisation constants.
    """

    def __init__(
        self,
        code: bytes | str,
        format: str | None = None,
        *,
        device: DeviceLike = None,
        flags: str = "",
        constants: Mapping[int, np.generic | bytes] | None = None,
    ) -> None:
        self.device = opened(device)
        data = host.as_bytes(code.encode() if isinstance(code, str) else code)
        with _build_options(flags, constants) as options:
            arguments = format, host.address(data), data.size, options._handle
            self._open(native.module_free, native.module_new, self.device._handle, *arguments)

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        device: DeviceLike = None,
        flags: str = "",
        constants: Mapping[int, np.generic | bytes] | None = None,
    ) -> Self:
        """Builds a file, whose contents tell its format."""
        device = opened(device)
        with _build_options(flags, constants) as options:
            arguments = device._handle, os.fspath(path), options._handle
            module = cls._made(native.module_free, native.module_load, *arguments)
        module.device = device
        return module

    @property
    def kernel_names(self) -> list[str]:
        rows = listing(native.module_kernel_count, native.module_kernel_info, 1, self._handle)
        return [name for (name,) in rows]

    def kernel(self, name: str) -> Kernel:
        """One of its kernels, which needs `set_grid` as well as its arguments."""
        kernel = Kernel._made(native.kernel_free, native.module_kernel, self._handle, name)
        return kernel._describe(self.device)

    def native_binary(self) -> bytes:
        """Its machine code, which builds much faster on the same kind of device."""
        return bytes_of(native.module_native_binary, self._handle)
