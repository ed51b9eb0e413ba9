import locale
import os
import signal
import subprocess
import threading

import numpy as np
import pytest

import zekit


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(params=["numpy", "buffer"])
def place(request):
    """Leaves an array on the host, or copies it to the default device."""
    return np.asarray if request.param == "numpy" else zekit.to_device


@pytest.fixture
def needed():
    """Gives an environment variable that `test.sh` sets."""

    def variable(name):
        if name not in os.environ:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {name}")
        return os.environ[name]

    return variable


@pytest.fixture
def reference(needed):
    """The lines that the C program prints."""
    lines = subprocess.check_output(needed("ZEKIT_REFERENCE"), text=True).splitlines()
    return {name: values for name, *values in map(str.split, lines)}


@pytest.fixture(params=["C", "de_DE.UTF-8"])
def either_locale(request, needed):
    if request.param != "C":
        needed("LOCPATH")
    before = locale.setlocale(locale.LC_ALL)
    locale.setlocale(locale.LC_ALL, request.param)
    assert locale.str(0.5) == ("0.5" if request.param == "C" else "0,5")
    yield
    locale.setlocale(locale.LC_ALL, before)


@pytest.fixture
def ctrl_c():
    """Requires that Ctrl-C comes out of a long call. Sending it needs the GIL."""

    def interrupt(call):
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        try:
            with pytest.raises(KeyboardInterrupt):
                call()
        finally:
            timer.cancel()
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler

    return interrupt
