"""Devices, buffers, kernels, queues and recordings, on the default device."""

import logging
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import zekit

AXPY = "size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y"


def counting(size=64, **where):
    return zekit.to_device(np.arange(size), np.float32, **where)


def test_the_command_comes_with_the_package():
    command = Path(sysconfig.get_path("scripts"), "zekit")
    assert zekit.__version__ in subprocess.check_output([command, "--version"], text=True)


def test_every_status_has_an_exception():
    kinds = [zekit.Error, *zekit.Error.__subclasses__()]
    assert sorted(kind.status for kind in kinds) == sorted(set(zekit.Status) - {zekit.Status.OK})
    assert {kind.__name__ for kind in kinds} <= set(zekit.__all__)


def test_devices():
    listed = zekit.devices()
    assert set(listed) <= set(zekit.devices(every_backend=True))
    assert zekit.gpu_available() == any(
        zekit.Device(d.selector).text("kind") != "cpu" for d in listed
    )
    for backend in zekit.missing_backends():
        with pytest.raises(zekit.NoDeviceError):
            zekit.Device(backend)
    with zekit.Device.cpu(threads=1) as cpu:
        assert (cpu.backend, cpu.name, cpu.number("compute_units")) == (
            "cpu",
            dict(listed)["cpu:0"],
            1,
        )
        assert cpu.is_reproducible and not cpu.takes("ptx")
        assert cpu.native_handles == (0, 0)
        assert zekit.sum([1, 2], device=cpu) == 3
    assert zekit.Device.having(f64=True).number("f64") == 1
    with pytest.raises(zekit.NoDeviceError):
        zekit.Device.having(memory=2**60)


@pytest.mark.parametrize("placement", ["device", "shared", "host"])
def test_a_buffer_is_written_and_read(placement):
    buffer = zekit.Buffer((4, 8), np.int32, placement=placement)
    assert (buffer.shape, buffer.size, buffer.nbytes, len(buffer)) == ((4, 8), 32, 128, 4)
    buffer[1:3].fill(7)
    buffer[-1:].write([range(8)])
    copy = zekit.Buffer(32, np.int32, device="cpu")
    buffer.reshape(-1).copy_to(copy)
    assert copy.read().tolist() == [0] * 8 + [7] * 16 + list(range(8))


def test_values_that_would_change_are_refused():
    buffer = zekit.Buffer(2, np.int32)
    with pytest.raises(TypeError):
        buffer.write([0.5, 1])
    with pytest.raises(ValueError, match="2147483647"):
        buffer.fill(2**31)
    with pytest.raises(ValueError, match="shape"):
        buffer.write([1])
    with pytest.raises(TypeError):
        buffer.read(np.empty(2, np.float32))
    with pytest.raises(TypeError):
        zekit.Buffer(2, object)
    with pytest.raises(MemoryError):
        zekit.Buffer(2**58)


def test_numpy_shares_a_shared_buffer():
    buffer = zekit.Buffer(16, placement="shared")
    view = buffer.numpy()
    buffer.fill(2)
    view[9] = 5
    assert view[0] == 2 and buffer.read()[9] == 5
    assert np.shares_memory(view, np.asarray(buffer[8:]))
    assert np.shares_memory(view, np.from_dlpack(buffer))
    assert not np.shares_memory(view, np.array(buffer))


def test_a_kernel_takes_arguments_by_place_and_by_name():
    x, y, axpy = counting(), zekit.Buffer(64), zekit.Kernel(*AXPY)
    assert axpy.parameters[1] == ("a", "float", 4)
    axpy(64, 2, x, y)
    axpy.clone()(a=np.float64(0.5))
    axpy.set(n=np.uint8(64), a=np.float32(1).tobytes())()
    assert_array_equal(y, 3.5 * np.arange(64))


def test_a_kernel_refuses_wrong_arguments():
    axpy, fitness = zekit.Kernel(*AXPY), zekit.Kernel.from_catalog("fitness_eval")
    for kernel, name in (axpy, "x"), (axpy, 2), (axpy.clone(), "y"), (fitness, "points"):
        with pytest.raises(TypeError, match="float32, not float64"):
            kernel[name] = zekit.Buffer(4, np.float64)
    for wrong in {"n": 2**64 + 1}, {"n": 1.5}, {"b": 1}, {"x": 1}, {"a": zekit.Local(4)}:
        with pytest.raises(ValueError):
            axpy.set(**wrong)
    with pytest.raises(TypeError, match="list"):
        axpy.set(x=[1.0])
    with pytest.raises(zekit.FormulaError, match="nothing"):
        zekit.Kernel("size n, f32 x[n]", "x = nothing")


def test_a_kernel_on_the_cpu_works_in_numpy_arrays():
    x, y = np.arange(8, dtype=np.float32), np.ones(8, np.float32)
    x.flags.writeable = False
    axpy = zekit.Kernel(*AXPY, device="cpu")
    axpy(8, 2, x, y)
    assert_array_equal(y, 2 * x + 1)
    with pytest.raises(ValueError, match="read-only"):
        axpy.set(y=x)
    with pytest.raises(BufferError, match="contiguous"):
        axpy.set(y=y[::2])


def test_the_catalog(tmp_path):
    entry = zekit.catalog()["fitness_eval"]
    assert entry.arguments[0][:3] == ("points", "f32[count][dimensions]", "in")
    assert entry.spirv().startswith(bytes.fromhex("03022307"))
    kernel, values = zekit.Kernel.from_catalog(entry.name), zekit.Buffer(2)
    kernel(counting(4), values, count=2, dimensions=2)
    assert values.read().tolist() == [1, 13]
    assert kernel.origin[1] is None
    with pytest.raises(zekit.Error, match=r"missing\.spv"):
        zekit.Kernel.from_catalog(entry.name, path=tmp_path / "missing.spv")


@pytest.mark.parametrize("make", [zekit.Queue, lambda: zekit.default_queue])
def test_a_queue_runs_work_in_order(make):
    queue, x, y, found = make(), zekit.Buffer(64), zekit.Buffer(64), np.empty(64, np.float32)
    queue.write(x, np.arange(64)).close()
    queue.fill(y, 1)
    axpy = zekit.Kernel(*AXPY).set(64, 2, x, y)
    assert queue.launch(axpy, timed=True).seconds >= 0
    queue.copy(y, x)
    other = zekit.Queue()
    other.wait_for(queue.mark())
    event = other.read(x, found)
    event.wait(60)
    assert event.done
    assert_array_equal(found, 2 * np.arange(64) + 1)
    zekit.synchronize()


def test_a_queued_fault_is_reported():
    gather = zekit.Kernel("size n, f32 x[n], f32 y[n]", "y = x[i + 1]")
    zekit.default_queue.launch(gather.set(64, counting(), zekit.Buffer(64)))
    with pytest.raises(ValueError, match="x"):
        gather.check()


def test_a_recording_holds_kernels_and_operations():
    x, y, total = counting(), zekit.Buffer(64), zekit.Buffer(())
    recording = zekit.Recording()
    workspace = zekit.Workspace(destination=recording)
    recording.fill(y, 0)
    recording.launch(zekit.Kernel(*AXPY).set(64, -2, x, y))
    recording.copy(zekit.sort(y, device=workspace), x)
    zekit.sum(x, out=total, device=workspace)
    with pytest.raises(ValueError, match="recording"):
        zekit.sum(x, device=workspace)
    assert total.read() == 0
    with zekit.Queue() as queue:
        queue.replay(recording)
        queue.replay(recording)
    assert_array_equal(x, 4 * np.arange(64))
    assert total.read() == 4 * 2016


def test_a_workspace_keeps_scratch():
    workspace = zekit.Workspace(destination=zekit.Queue())
    keys = zekit.random.uniform(seed=1, out=zekit.Buffer(100_000), device=workspace)
    assert (np.diff(keys.read()[zekit.argsort(keys, device=workspace).read()]) >= 0).all()
    assert workspace.scratch_bytes > 0
    workspace.release()
    assert workspace.scratch_bytes == 0


def test_the_log_reaches_logging(caplog):
    zekit.set_log_level("error")
    try:
        with pytest.raises(ValueError):
            zekit.pdist([[1.0]], "100%s")
    finally:
        zekit.set_log_level("off")
    (record,) = caplog.records
    assert record.name.startswith("zekit") and record.levelno == logging.ERROR
    assert "100%s" in record.getMessage()


def test_a_buffer_of_another_type_than_its_parameter_is_refused():
    formula = zekit.Kernel("size n, u32 k[n], f32 x[n]", "x = k")
    for kernel, key in (
        (formula, "x"),
        (formula.clone(), 2),
        (zekit.Kernel.from_catalog("fitness_eval"), "points"),
    ):
        kernel[key] = zekit.Buffer(4, np.float32)
        with pytest.raises(TypeError, match="must hold float32, not float64"):
            kernel[key] = zekit.Buffer(4, np.float64)
    with pytest.raises(TypeError, match="`k` must hold uint32, not int32"):
        formula["k"] = zekit.Buffer(4, np.int32)
