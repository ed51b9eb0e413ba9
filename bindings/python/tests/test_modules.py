"""What needs a driver: modules, and a caller's own context. PoCL will do."""

import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import zekit

SOURCE = """
kernel void reverse(global float *x, float factor, ulong offset, local float *tile) {
    size_t lane = get_local_id(0);
    tile[lane] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[WIDTH - 1 - lane] * factor + (offset >> 63);
}
"""


@pytest.fixture(scope="module")
def device():
    try:
        return zekit.Device("opencl")
    except zekit.NoDeviceError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))


def test_a_module_is_built_and_launched(device, tmp_path):
    path = tmp_path / "reverse.cl"
    path.write_text(SOURCE)
    assert zekit.Module.load(path, device=device, flags="-DWIDTH=4").kernel_names == ["reverse"]
    kernel = zekit.Module(SOURCE, device=device, flags="-DWIDTH=4").kernel("reverse")
    assert kernel.group_limits[0] >= 4 and kernel.group_limits[1] is None
    x = zekit.to_device(np.arange(8), np.float32, device=device)
    kernel.set_grid(8, group_size=4)(x, 2, 2**63, tile=zekit.Local(16))
    assert_array_equal(x, [7, 5, 3, 1, 15, 13, 11, 9])
    with pytest.raises(ValueError, match="to_device"):
        kernel.set(x=np.zeros(8, np.float32))
    with pytest.raises(ValueError, match="copy"):
        np.asarray(x, copy=False)
    with pytest.raises(BufferError, match="shared"):
        np.from_dlpack(x)


def test_a_failed_build_gives_the_log(device):
    with pytest.raises(zekit.BuildError, match="WIDTH"):
        zekit.Module(SOURCE, "opencl-c", device=device)


def test_a_constant_needs_a_size():
    with pytest.raises(TypeError, match="size"):
        zekit.Module(b"", constants={0: 1})


def test_a_callers_own_handles(device):
    own_queue, own_buffer = zekit.Queue(device), zekit.Buffer(8, device=device)
    wrapped = zekit.Device.wrap("opencl", *device.native_handles)
    memory, _ = own_buffer.native_handle
    buffer = zekit.Buffer.wrap(memory, 8, np.float32, device=wrapped, owner=own_buffer)
    with zekit.Queue.wrap(own_queue.native_handle, wrapped) as queue:
        queue.fill(buffer, 3)
    assert_array_equal(own_buffer, [3] * 8)
