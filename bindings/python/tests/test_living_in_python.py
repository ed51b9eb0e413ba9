"""Exceptions, Ctrl-C, threads, the collector and the locale."""

import copy
import gc
import itertools
import multiprocessing
import runpy
import struct
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import zekit

BOX = [(-5.12, 5.12)] * 8
RASTRIGIN = "sum(x^2 - 10*cos(2*pi*x) + 10)"
ENDLESS = {"bounds": BOX, "method": "de", "generations": 10**9, "seconds": 60}


def boxed():
    problem = zekit.Problem()
    problem.add_variable("x", -1, 1, 2)
    return problem


def on_device(fail):
    problem = boxed()
    problem.add_device_objective(fail, "f32")
    zekit.Optimizer(problem).run()


def stepped(fail, workers):
    problem = boxed()
    problem.add_objective(fail, workers=workers)
    zekit.Optimizer(problem).step()


def evaluated(fail, workers):
    problem = boxed()
    problem.add_objective(fail, workers=workers)
    problem.evaluate(np.zeros((64, 2)))


def off_the_main_thread(fail):
    def objective(x):
        if threading.current_thread() is not threading.main_thread():
            fail(x)
        time.sleep(0.001)
        return 0.0

    return objective


CALLERS = {
    "point": lambda fail: zekit.minimize(fail, **ENDLESS),
    "vectorized": lambda fail: zekit.minimize(fail, vectorized=True, **ENDLESS),
    "worker": lambda fail: zekit.minimize(off_the_main_thread(fail), workers=2, **ENDLESS),
    "progress": lambda fail: zekit.minimize(RASTRIGIN, callback=fail, **ENDLESS),
    "nested": lambda fail: zekit.minimize(lambda x: zekit.minimize(fail, **ENDLESS), **ENDLESS),
    "device": on_device,
    "step": lambda fail: stepped(fail, 1),
    "worker's step": lambda fail: stepped(off_the_main_thread(fail), 2),
    "evaluate": lambda fail: evaluated(fail, 1),
    "worker's evaluate": lambda fail: evaluated(off_the_main_thread(fail), 2),
}


@pytest.mark.parametrize("call", CALLERS.values(), ids=CALLERS)
@pytest.mark.parametrize("kind", [ZeroDivisionError, SystemExit, zekit.CancelledError])
def test_an_exception_comes_back_as_itself(call, kind):
    error = kind("mine")

    def fail(_):
        raise error

    with pytest.raises(kind) as caught:
        call(fail)
    assert caught.value is error and error.__context__ is None
    assert caught.traceback[-1].name == "fail"


def test_a_run_goes_on_after_an_exception():
    calls, problem = itertools.count(), boxed()
    problem.add_objective(lambda x: x @ x + 0 / (next(calls) - 100))
    optimizer = zekit.Optimizer(problem, "de", generations=50)
    with pytest.raises(ZeroDivisionError):
        optimizer.run()
    assert next(calls) == 101
    result = optimizer.run()
    # No point is given up with the one that failed. The line above also took a number.
    assert result.success and next(calls) == result.nfev + 1 == 64 * 51 + 1


def test_a_run_stops_within_a_generation():
    calls, problem = itertools.count(1), boxed()

    def objective(x):
        if next(calls) == 70:
            optimizer.cancel()
        return x @ x

    problem.add_objective(objective)
    optimizer = zekit.Optimizer(problem, "de")
    assert optimizer.run().stop == "cancelled" and next(calls) == 71


def hard_front():
    points = np.random.default_rng(1).random((400, 14))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: zekit.minimize(RASTRIGIN, **ENDLESS),
        lambda: zekit.minimize(lambda x: 0.0, **ENDLESS),
        lambda: zekit.minimize(lambda x: time.sleep(60), **ENDLESS),
        lambda: zekit.minimize(lambda x: 0.0, workers=2, **ENDLESS),
        lambda: zekit.hypervolume(hard_front(), [2] * 14),
    ],
)
def test_ctrl_c_ends_a_run(call, ctrl_c):
    ctrl_c(call)


def test_another_thread_reads_and_cancels_a_run():
    problem = boxed()
    problem.add_objective("sum(x^2)")
    optimizer = zekit.Optimizer(problem, "de", generations=10**9, seconds=60)
    cancellation = zekit.Cancellation()
    with ThreadPoolExecutor() as pool:
        run = pool.submit(optimizer.run)
        while optimizer.progress.generations == 0:
            time.sleep(0.01)
        with pytest.raises(zekit.BusyError):
            optimizer.reset()
        optimizer.cancel()
        assert run.result().stop == "cancelled"
        volume = pool.submit(zekit.hypervolume, hard_front(), [2] * 14, cancellation=cancellation)
        cancellation.cancel()
        assert isinstance(volume.exception(), zekit.CancelledError)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_its_own_thread_for_long_calls():
    volume = partial(zekit.hypervolume, hard_front()[:, :5], [2] * 5, device="cpu")
    expected = volume()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(volume).get(60) == expected


def everything():
    device = zekit.Device("cpu")
    buffer, queue = zekit.Buffer(8, device=device, placement="shared"), zekit.Queue(device)
    kernel = zekit.Kernel("size n, f32 x[n]", "x += 1", device=device).set(8, buffer)
    recording, problem = zekit.Recording(device), boxed()
    recording.launch(kernel)
    problem.add_objective(lambda x: x @ x)
    workspace, event = zekit.Workspace(device), queue.replay(recording, timed=True)
    optimizer = zekit.Optimizer(problem, "de", device=device, generations=1)
    uses = {
        device: lambda device: zekit.Buffer(1, device=device),
        buffer: zekit.Buffer.read,
        queue: zekit.Queue.finish,
        kernel: zekit.Kernel.__call__,
        recording: zekit.default_queue.replay,
        problem: zekit.Optimizer,
        workspace: lambda workspace: zekit.sum([1], device=workspace),
        event: zekit.Event.wait,
        optimizer: zekit.Optimizer.run,
    }
    return list(uses.items()), buffer.numpy()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("is_closed", [False, True])
def test_objects_go_in_any_order(seed, is_closed):
    left, view = everything()
    np.random.default_rng(seed).shuffle(left)
    while left:
        going, use = left.pop()
        if is_closed:
            going.close()
            going.close()
            with pytest.raises(zekit.ClosedError):
                use(going)
        cycle = [going]
        cycle.append(cycle)
        del going, cycle
        gc.collect(0)
        for staying, use in left:
            use(staying)
    assert view[0] >= 1 and (view == view[0]).all()


def test_what_c_reads_is_kept_alive_and_then_let_go():
    weights = np.array([1, 2], np.float32)
    alive, problem = weakref.ref(weights), boxed()
    parameters = "size n, f32 w[2], f32 x[n, 2], f32 y[n]"
    kernel = zekit.Kernel(parameters, "y = w[0]*x[i, 0] + w[1]*x[i, 1]", device="cpu")
    problem.add_kernel_objective(kernel.set(w=weights))
    optimizer = zekit.Optimizer(problem, "pso", generations=30)
    del weights, kernel, problem
    assert alive() is not None and optimizer.run().fun == -3
    del optimizer
    assert alive() is None


def test_a_view_of_a_batch_outlasts_its_optimizer():
    views, copies = [], []

    def objective(batch):
        views.append(batch.points.numpy())
        copies.append(batch.points.read())
        batch.values.numpy()[...] = views[-1][:, 0]

    # So large that freeing the points unmaps them.
    problem = zekit.Problem()
    problem.add_variable("x", 1, 2, 512)
    problem.add_device_objective(objective, "f64", device="cpu")
    values = problem.evaluate(np.full((2**14, 512), 1.5), device="cpu")
    problem.close()
    assert (values == 1.5).all() and np.array_equal(views[-1], copies[-1])


def test_handles_cannot_be_copied():
    for original in zekit.Problem(), zekit.Buffer(1):
        with pytest.raises(TypeError, match="copied"):
            copy.copy(original)


def test_exit_is_silent_with_everything_alive():
    script = (
        "import os, sys, zekit, logging, test_living_in_python as tests;"
        "logging.getLogger('zekit').addHandler(logging.NullHandler());"
        "zekit.set_log_level('trace'); "
        # What `os` holds is collected late, when the package's modules have been emptied.
        "os.kept = tests.everything(), list(sys.modules.values())"
    )
    ended = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, capture_output=True
    )
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_long_calls_work_at_exit():
    script = (
        "import atexit, zekit;"
        "atexit.register(lambda: print(zekit.hypervolume([[0] * 6] * 100, [2] * 6)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "64.0\n"


@pytest.mark.usefixtures("either_locale")
def test_the_bits_are_those_of_c(reference):
    options = {"seed": 7, "precision": "f64", "population": 32, "generations": 50}
    result = zekit.minimize(RASTRIGIN, bounds=BOX, method="de", device="cpu", **options)
    bits = [struct.pack(">d", number).hex() for number in (result.fun, *result.x)]
    assert bits == reference["value"] + reference["x"]


@pytest.mark.usefixtures("either_locale")
def test_the_quick_start_prints_what_c_does(reference, capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "quick_start.py"))
    value, *others = (line.split()[-1] for line in capsys.readouterr().out.splitlines())
    assert [struct.pack(">d", float(value)).hex()] == reference["value"]
    assert others == [str(32 * 3**2), "5", *reference["spikes"]]


@pytest.mark.usefixtures("either_locale")
def test_decimal_points_are_read():
    result = zekit.minimize(
        "max(0.25, x)*1.5", bounds=[(0, 0.125)], method="de", weight="0.75", maxiter=1
    )
    assert result.fun == 0.375
