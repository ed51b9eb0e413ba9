"""zekit's log, sent to Python's."""

import atexit
import logging

from . import _native as native
from ._callback import Callback

_LEVELS = {"error": logging.ERROR, "warn": logging.WARNING, "info": logging.INFO}
_LEVELS |= {"debug": logging.DEBUG, "trace": logging.DEBUG // 2}


def _forward(level: bytes, source: bytes, message: bytes) -> None:
    logger = logging.getLogger(source.decode().replace("::", ".").replace("zekit_", "zekit."))
    logger.log(_LEVELS[level.decode()], "%s", message.decode(errors="replace"))


_CALLBACK = Callback(native.LOG_CALLBACK, _forward)


def set_log_level(level: str) -> None:
    """Sends zekit's log to the `logging` module, under the name "zekit".

    `level` is "off", "error", "warn", "info", "debug" or "trace". Handlers may not call zekit.
    """
    native.log_set_level(level)
    native.log_set_callback(_CALLBACK.pointer, None)


@atexit.register
def _detach() -> None:
    """zekit's threads may outlive the interpreter."""
    native.log_set_callback(None, None)
