import os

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
