"""Saving and restoring, for whatever has checkpoints."""

import os
from ctypes import c_size_t, c_void_p

from . import _host as host
from . import _native as native
from ._handle import FilePath, Function, Handle, outputs


class Resumable(Handle):
    # The C functions that save, save to a file, restore, and restore from a file.
    _checkpoints: tuple[Function, Function, Function, Function]

    def checkpoint(self) -> bytes:
        """The whole run, for `restore`."""
        kinds = c_void_p, c_void_p, c_size_t
        checkpoint, start, size = outputs(kinds, self._checkpoints[0], self._handle)
        try:
            return host.view(start, (size,), host.BYTE).tobytes()
        finally:
            native.checkpoint_free(checkpoint)

    def save(self, path: FilePath) -> None:
        """Writes a checkpoint. If that fails, the file is as it was."""
        self._checkpoints[1](self._handle, os.fspath(path))

    def restore(self, source: FilePath | bytes | bytearray | memoryview) -> None:
        """Takes up a saved run, from its file or its bytes. A refusal changes nothing."""
        if isinstance(source, str | os.PathLike):
            self._checkpoints[3](self._handle, os.fspath(source))
        else:
            data = host.as_bytes(source)
            self._checkpoints[2](self._handle, host.address(data), data.size)
