"""An exception for each way in which a call can fail. Most are one of Python's own kinds too."""

from ._enums import Status


class Error(Exception):
    """The base of zekit's exceptions. `status` is the C API's code."""

    status = Status.INTERNAL_ERROR


class InvalidArgumentError(Error, ValueError):
    """An argument, an option or the order of calls is wrong."""

    status = Status.INVALID_ARGUMENT


class ClosedError(Error, ValueError):
    """An object was used after it was closed."""

    status = Status.INVALID_HANDLE


class FormulaError(Error, ValueError):
    """A formula does not compile. The message underlines the place."""

    status = Status.INVALID_FORMULA


class NoDeviceError(Error, RuntimeError):
    """There is no such device. The message says what is missing."""

    status = Status.NO_DEVICE


class UnsupportedError(Error, RuntimeError):
    """The device cannot do this job; another may."""

    status = Status.UNSUPPORTED


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""

    status = Status.OUT_OF_MEMORY


class DeviceLostError(Error, RuntimeError):
    """The device was reset, removed or stopped answering."""

    status = Status.DEVICE_LOST


class DriverError(Error, RuntimeError):
    """A driver failed."""

    status = Status.DRIVER_FAILED


class BusyError(Error, RuntimeError):
    """The object is running, on another thread or around this callback."""

    status = Status.BUSY


class NoValidPointError(Error, RuntimeError):
    """No point evaluated so far had a value other than NaN."""

    status = Status.NO_VALID_POINT


class CancelledError(Error, RuntimeError):
    """The call was cancelled."""

    status = Status.CANCELLED


class BuildError(Error, RuntimeError):
    """A module does not build. The message has the compiler's log."""

    status = Status.BUILD_FAILED


class TimedOutError(Error, TimeoutError):
    """A wait ran out of time. The work goes on."""

    status = Status.TIMED_OUT


class CheckpointError(Error, ValueError):
    """A checkpoint is damaged, or belongs to another job."""

    status = Status.INVALID_CHECKPOINT


class FileError(Error, OSError):
    """A file could not be read or written."""

    status = Status.FILE_FAILED


class InfeasibleError(Error, RuntimeError):
    """No point met the constraints."""

    status = Status.INFEASIBLE


class ObjectiveError(Error, RuntimeError):
    """An objective on a device's buffers failed."""

    status = Status.OBJECTIVE_FAILED


class NotConvergedError(Error, RuntimeError):
    """A fit was still improving when its iterations ran out."""

    status = Status.NOT_CONVERGED


BY_STATUS = {int(kind.status): kind for kind in Error.__subclasses__()}
