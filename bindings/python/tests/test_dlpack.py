"""DLPack, with NumPy on the CPU, and with PyTorch, CuPy and JAX where there is an NVIDIA GPU."""

import gc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import zekit
from zekit import _dlpack


class Tensor:
    """Another library's array, which speaks only DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_memory_is_shared_both_ways_and_given_back():
    array = np.arange(8.0)
    alive, buffer = weakref.ref(array), zekit.from_dlpack(Tensor(array))
    back = np.from_dlpack(buffer)
    assert np.shares_memory(array, back)
    del array, buffer
    gc.collect()
    assert alive() is not None and back[7] == 7
    del back
    assert alive() is None


def test_operations_take_a_tensor():
    array = np.array([3.0, 1, 2])
    assert zekit.sum(Tensor(array)) == 6
    zekit.sort(Tensor(array), out=Tensor(array))
    assert array.tolist() == [1, 2, 3]


def test_read_only_memory_stays_so():
    buffer = zekit.from_dlpack(Tensor(np.broadcast_to(np.ones(4), 4)))
    assert not np.from_dlpack(buffer).flags.writeable
    assert '"dltensor"' in repr(buffer.__dlpack__())
    for write in lambda: buffer.fill(0), lambda: zekit.sort(buffer, out=buffer):
        with pytest.raises(ValueError, match="read-only"):
            write()


@pytest.mark.parametrize("is_versioned", [False, True])
@pytest.mark.parametrize("dtype", ["?", "u1", "i4", "f2", "f8", "c8"])
def test_capsules_are_read_as_numpy_wrote_them(is_versioned, dtype):
    class Producer:
        def __init__(self, array):
            self.array = array

        def __dlpack__(self, stream, **newer):
            if newer and not is_versioned:
                raise TypeError("unexpected keyword")
            return self.array.__dlpack__(**newer)

    array = np.zeros((4, 1, 3), dtype)[1:]
    assert _dlpack.borrow(Producer(array), 1)[:4] == (array.ctypes.data, (3, 1, 3), dtype, False)
    with pytest.raises(BufferError, match="contiguous"):
        _dlpack.borrow(Producer(array.T), 1)


@pytest.fixture(scope="module")
def cuda():
    try:
        return zekit.Device("cuda:0")
    except zekit.NoDeviceError:
        pytest.skip("needs an NVIDIA GPU")


@pytest.fixture(params=["torch", "cupy", "jax.numpy"])
def library(request, cuda):
    """Its way to the GPU, its `from_dlpack`, its way back, and the address of an array."""
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        return (
            lambda a: module.asarray(a, device="cuda"),
            module.from_dlpack,
            lambda t: t.cpu().numpy(),
            lambda t: t.data_ptr(),
        )
    if request.param == "cupy":
        return module.asarray, module.from_dlpack, module.asnumpy, lambda t: t.data.ptr
    return module.asarray, module.from_dlpack, np.asarray, lambda t: t.unsafe_buffer_pointer()


def test_cuda_memory_is_shared_both_ways(library, cuda, rng):
    upload, from_dlpack, download, address = library
    values = rng.random(4096, np.float32)
    tensor = upload(values)
    assert zekit.from_dlpack(tensor).native_handle == (address(tensor), 0)
    ordered = zekit.sort(tensor)
    assert ordered.device.selector == cuda.selector
    given = from_dlpack(ordered)
    assert address(given) == ordered.native_handle[0]
    assert_array_equal(download(from_dlpack(ordered[64:])), np.sort(values)[64:])
    assert_array_equal(np.from_dlpack(ordered, device="cpu"), np.sort(values))
    ordered.close()
    gc.collect()
    assert_array_equal(download(given), np.sort(values))
    assert zekit.sum(upload(values[:0])) == 0


def test_cuda_work_is_ordered_both_ways(library, cuda):
    upload, from_dlpack, download, _ = library
    tensor = upload(np.zeros(1 << 26, np.float32))
    increment = zekit.Kernel("size n, f32 x[n]", "x += 1", device=cuda)
    for _ in range(2):  # The first turn compiles, which gives a race time to end.
        for _ in range(100):
            tensor = tensor + 1
        least = zekit.min(tensor)
        assert least == download(tensor.max())
        buffer = zekit.Buffer(1 << 26, device=cuda)
        for _ in range(100):
            zekit.default_queue.launch(increment.set(buffer.size, buffer))
        assert download(from_dlpack(buffer).min()) == 100


def test_pytorch_is_written_in_place_and_is_an_objective(cuda):
    torch = pytest.importorskip("torch")
    x = torch.arange(64.0, device="cuda")
    zekit.Kernel("size n, f32 x[n]", "x *= 2", device=cuda)(64, x)
    assert x[63].item() == 126
    with pytest.raises(BufferError, match="contiguous"):
        zekit.sum(x[::2])
    for on_host in torch.arange(4.0), torch.arange(4.0).pin_memory():
        assert zekit.sum(on_host) == zekit.sum(zekit.from_dlpack(on_host)) == 6
    shared = zekit.Buffer(4, device=cuda, placement="shared")
    torch.from_dlpack(shared)[1] = 5
    assert shared.read()[1] == 5

    def sphere(batch):
        with torch.cuda.stream(torch.cuda.ExternalStream(batch.queue.native_handle)):
            points, values = torch.from_dlpack(batch.points), torch.from_dlpack(batch.values)
            torch.sum((points - 1) ** 2, dim=1, out=values)

    problem = zekit.Problem()
    problem.add_variable("x", -5, 5, 4)
    problem.add_device_objective(sphere, "f32", device=cuda)
    assert zekit.Optimizer(problem, "pso", generations=200).run().fun < 1e-6
