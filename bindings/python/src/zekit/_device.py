"""Finding and opening devices."""

from ctypes import c_int32, c_uint64, c_void_p
from functools import cache, cached_property
from typing import NamedTuple, Self, TypeAlias

from . import _native as native
from ._handle import Handle, listing, output, outputs, texts


class DeviceInfo(NamedTuple):
    selector: str
    name: str


def devices(*, every_backend: bool = False) -> list[DeviceInfo]:
    """Every device, the best first. With `every_backend`, a GPU is listed for each that sees it.

    This starts every GPU driver, which can take a second.
    """
    if every_backend:
        rows = listing(native.route_count, native.route_info, 2)
    else:
        rows = listing(native.device_count, native.device_info, 2)
    return [DeviceInfo(*row) for row in rows]


def missing_backends() -> dict[str, str]:
    """The back ends that have no device, and why."""
    return dict(listing(native.missing_backend_count, native.missing_backend_info, 2))


def gpu_available() -> bool:
    """Whether there is a GPU. Without one, the default device is the CPU."""
    return bool(native.gpu_available())


class Device(Handle):
    """A device: "cpu", "level-zero", "cuda", "opencl" or "webgpu", with an optional ":index".

    With no selector it is the one that ZEKIT_DEVICE names, or else the best.
    """

    def __init__(self, selector: str | None = None) -> None:
        if selector is None:
            self._open(native.device_free, native.device_open_default)
        else:
            self._open(native.device_free, native.device_open, selector)

    @classmethod
    def cpu(cls, threads: int = 0) -> Self:
        """The CPU, on at most `threads` threads. 0 follows ZEKIT_THREADS, or uses every core."""
        return cls._made(native.device_free, native.device_open_cpu, threads)

    @classmethod
    def having(cls, *, f64: bool = False, memory: int = 0) -> Self:
        """The best device that has `memory` bytes and, if asked, computes in float64."""
        return cls._made(native.device_free, native.device_open_for, bool(f64), memory)

    @classmethod
    def wrap(cls, backend: str, context: int | None, device: int | None) -> Self:
        """A device in your own context, whose handles must outlive all that is made from it."""
        return cls._made(native.device_free, native.device_wrap, backend, context, device)

    @property
    def native_handles(self) -> tuple[int, int]:
        """The driver's context and device, as `wrap` takes them."""
        context, device = outputs((c_void_p, c_void_p), native.device_native, self._handle)
        return context or 0, device or 0

    def text(self, name: str) -> str | None:
        """A property such as "vendor", "target" or "driver_version"; None if it is unknown."""
        value: str | None = texts(1, native.device_text, self._handle, name)[0]
        return value

    def number(self, name: str) -> int:
        """A property such as "memory", "compute_units" or "f64"."""
        return int(output(c_uint64, native.device_number, self._handle, name))

    def takes(self, format: str) -> bool:
        """Whether it builds modules from "spirv", "ptx", "opencl-c", "wgsl" or "intel-native"."""
        return bool(output(c_int32, native.device_takes, self._handle, format))

    @cached_property
    def selector(self) -> str:
        """Such as "cuda:0"."""
        return str(self.text("selector"))

    @cached_property
    def backend(self) -> str:
        """Such as "cuda"."""
        return str(self.text("backend"))

    @property
    def name(self) -> str:
        """What its driver calls it."""
        return str(self.text("name"))

    @property
    def is_reproducible(self) -> bool:
        """Whether its arithmetic gives the same bits as every other such device."""
        return bool(output(c_int32, native.device_is_reproducible, self._handle))

    def __repr__(self) -> str:
        return f"<zekit.Device {self.selector}: {self.name}>" if self._free else "<closed Device>"


DeviceLike: TypeAlias = Device | str | None


@cache
def _kept_open(selector: str | None) -> Device:
    """Closing a device between calls would throw away its compiled kernels."""
    return Device(selector)


def opened(device: DeviceLike) -> Device:
    """None is the default device."""
    if isinstance(device, Device):
        return device
    if not isinstance(device, str | None):
        raise TypeError(f"`device` must be a zekit.Device or a str, not {type(device).__name__}")
    if _kept_open(device)._free is None:  # Someone closed the `device` of a buffer.
        _kept_open.cache_clear()
    return _kept_open(device)


def handle_or_null(device: DeviceLike) -> int | None:
    """For where NULL lets zekit choose by the job."""
    return None if device is None else opened(device)._handle
