# Generated from include/zekit.h by `make bindings`. Do not edit.
from enum import IntEnum


class Status(IntEnum):
    """How a call ended. A number keeps its meaning for ever, and later versions may add more."""

    OK = 0
    INVALID_ARGUMENT = 1
    INVALID_HANDLE = 2
    INVALID_FORMULA = 3
    NO_DEVICE = 4
    UNSUPPORTED = 5
    OUT_OF_MEMORY = 6
    DEVICE_LOST = 7
    DRIVER_FAILED = 8
    BUSY = 9
    NO_VALID_POINT = 10
    CANCELLED = 11
    INTERNAL_ERROR = 12
    BUILD_FAILED = 13
    TIMED_OUT = 14
    INVALID_CHECKPOINT = 15
    FILE_FAILED = 16
    INFEASIBLE = 17
    OBJECTIVE_FAILED = 18
    NOT_CONVERGED = 19


class FitFlag(IntEnum):
    """What a fit says of one value of a parameter."""

    DETERMINED = 0
    UNDETERMINED = 1
    AT_LOWER = 2
    AT_UPPER = 3
    FIXED = 4


class FitOutcome(IntEnum):
    """How the fit of one data set ended."""

    CONVERGED = 0
    FLAGGED = 1
    UNFINISHED = 2
    FAILED = 3
