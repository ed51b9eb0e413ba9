"""Spiking networks, against closed forms and plain loops."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import zekit

HOURS = 1e8


def leaky(network, size):
    model = {"threshold": "v > 1", "reset": "v = 0"}
    cells = network.add_neurons("cells", size, "dv/dt = (I - v)/tau : 1", **model)
    network["tau"] = 10
    return cells


def period(current, tau=10):
    """In steps of 0.1 ms."""
    return np.ceil(10 * tau * np.log(current / (current - 1))).astype(int)


def recurrent(**options):
    """The network of the C reference."""
    network = zekit.Network(seed=1, precision="f64", **options)
    cells = leaky(network, 100).set(I="1 + rand()")
    network.connect("links", cells, cells, probability=0.1, autapses=False, on_pre="v += 0.02")
    return network, cells


@pytest.mark.usefixtures("either_locale")
def test_the_spikes_are_those_of_c(reference):
    network, cells = recurrent(device="cpu", dt=0.1)
    assert (network.device, network.precision) == (None, None)
    assert network.run(100)
    assert [str(cells.spike_count.sum())] == reference["spikes"]
    assert (network.steps, network.time, network.precision) == (1000, 100, "f64")
    assert network.device.startswith("cpu")


def test_monitors_agree_with_the_closed_form(rng):
    network, currents = zekit.Network(), rng.uniform(1.1, 3, 20)
    cells = leaky(network, 20).set(I=currents)
    spikes, rate, trace = cells.record_spikes(), cells.record_rate(100), cells[5:8].record("v", 4)
    network.run(100)
    times, neurons, copies = spikes.read()
    for neuron, steps in enumerate(period(currents)):
        assert_allclose(times[neurons == neuron], 0.1 * np.arange(steps - 1, 1000, steps))
    assert len(spikes) == cells.spike_count.sum() and not copies.any()
    counts = np.bincount(np.rint(10 * times).astype(int) // 100)
    assert_allclose(rate.read(), [np.arange(0, 100, 10), counts / 20 / 0.01])
    phases = np.arange(0, 1000, 4)[:, None] % period(currents[5:8])
    assert_allclose(trace.read().values, currents[5:8] * -np.expm1(-phases / 100), atol=1e-12)

    network.clear_records()
    assert len(spikes) == 0 and trace.read().values.shape == (0, 3)
    trace.stop()
    with pytest.raises(ValueError, match="record"):
        trace.read()


def test_values_are_read_and_written_as_arrays_are():
    network, expected = zekit.Network(), np.arange(10.0)
    cells = leaky(network, 10).set(v="i")
    for key, value in (
        (slice(2, 5), [7, 8, 9]),
        (-1, np.float32(0.5)),
        (slice(-4, None), np.arange(8)[::2]),
        (slice(3), True),
    ):
        cells[key].v = expected[key] = value
        assert_array_equal(cells.v, expected)
    assert_array_equal(cells[2:][1:-2]["v"], expected[3:-2])
    assert_array_equal(network["cells[1:3].v"], expected[1:3])
    out = np.empty(5)
    assert cells[3:8].get("v", out=out) is out
    assert_array_equal(out, expected[3:8])
    assert [cell.v[0] for cell in cells] == expected.tolist()
    network["tau"] = "0.02*second"
    assert network["tau"] == 20 and np.ndim(network["tau"]) == 0


def test_a_batch_has_an_axis_for_its_copies():
    network, currents, taus = zekit.Network(copies=3), np.array([1.5, 2.5]), np.array([5, 10, 20])
    cells = leaky(network, 2).set(I=currents)
    network["tau"] = taus
    spikes, rate, trace = cells.record_spikes(), cells.record_rate(500), cells.record("v", 100)
    network.run(100)
    assert_array_equal(cells.spike_count, 1000 // period(currents, taus[:, None]))
    assert_array_equal(np.bincount(spikes.read().copies), cells.spike_count.sum(axis=1))
    assert_allclose(rate.read().values.mean(axis=0), 10 * cells.spike_count.mean(axis=1))
    assert trace.read().values.shape == (10, 3, 2)
    assert_array_equal(network["tau"], taus)
    cells.v = taus[:, None]
    assert_array_equal(cells.v, np.c_[taus, taus])


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ({}, lambda matrix: matrix.all()),
        ({"autapses": False}, lambda matrix: (matrix == 1 - np.eye(40)).all()),
        ({"one_to_one": True}, lambda matrix: (matrix == np.eye(40)).all()),
        ({"in_degree": 3}, lambda matrix: (matrix.sum(axis=0) == 3).all()),
        ({"out_degree": 3}, lambda matrix: (matrix.sum(axis=1) == 3).all()),
        ({"probability": 0.25}, lambda matrix: 320 < matrix.sum() < 480),
        ({"probability": 0}, lambda matrix: not matrix.any()),
        ({"pairs": (2, [5, 5, 1])}, lambda matrix: matrix[2, [1, 5]].tolist() == [1, 2]),
        ({"pairs": ([], [])}, lambda matrix: not matrix.any()),
    ],
)
def test_rules_connect(rule, holds):
    network, matrix = zekit.Network(), np.zeros((40, 40))
    cells = leaky(network, 50)[10:]
    links = network.connect("links", cells, cells, on_pre="v += 1", **rule)
    np.add.at(matrix, links.pairs(), 1)
    assert holds(matrix) and len(links) == matrix.sum()
    assert_array_equal(links[1:3].pairs(), np.array(links.pairs())[:, 1:3])


def test_weights_and_delays_agree_with_a_plain_loop(rng):
    network, (i, j) = zekit.Network(), rng.integers(8, size=(2, 50))
    weights, delays, fired = rng.integers(-9, 9, 50), rng.integers(30, size=50), rng.permutation(8)
    source = network.add_spike_list("source", 8).set_spikes(range(8), 0.1 * fired + 0.05)
    sink = network.add_neurons("sink", 8, "total : 1")
    links = network.connect("links", source, sink, "w : 1", on_pre="total += w", pairs=(i, j))
    links.set(w=weights, delay=0.1 * delays)
    for step in range(40):
        network.step()
        arrived = fired[i] + delays <= step
        assert_allclose(sink.total, np.bincount(j, weights * arrived, 8), atol=1e-5)


def test_a_pairing_changes_a_weight():
    network = zekit.Network()
    ends = network.add_spike_list("ends", 2).set_spikes([0, 1], [1, 6])
    link = network.connect("link", ends[0], ends[1], "stdp").set(w=0.5, A_plus=0.1, tau_plus=20)
    network.run(10)
    assert_allclose(link.w, [0.5 + 0.1 * np.exp(-5 / 20)])


def test_inputs_and_refractoriness():
    network = zekit.Network()
    noise = network.add_poisson("noise", 2000, 100)
    noise[1000:].hertz = 0
    meter = network.add_neurons("meter", 2, "dq/dt = I\nticks : 1", each_step="ticks += 1")
    meter.set_series("I", [[1, 2], [10, 20]], interval=40)
    eager = network.add_neurons("eager", 1, "v : 1", threshold="v > -1", refractory=2.5)
    network.run(100)
    assert 9500 < noise[:1000].spike_count.sum() == noise.spike_count.sum() < 10_500
    assert_allclose([meter.q, meter.ticks], [[640, 1280], [1000, 1000]])
    assert eager.spike_count == 40


def test_a_checkpoint_resumes(tmp_path):
    (whole, expected), (resumed, cells) = recurrent(), recurrent()
    whole.run(30)
    whole.save(tmp_path / "state")
    saved = whole.checkpoint()
    whole.run(30)
    for source in saved, tmp_path / "state":
        resumed.restore(source)
        resumed.step(300)
        assert_array_equal(cells.v, expected.v)


class Millivolts(float):
    dimensions = "volt"


@pytest.mark.parametrize(
    ("mistake", "kind", "cause"),
    [
        (lambda _, cells: cells.volts, AttributeError, "volts"),
        (lambda _, cells: cells.set(volts=1), ValueError, "volts"),
        (lambda _, cells: cells.set(v=[1, 2]), ValueError, "100"),
        (lambda _, cells: cells.set(v=np.ones((1, 1, 100))), ValueError, "shape"),
        (lambda _, cells: cells.set(v=None), TypeError, "numbers"),
        (lambda _, cells: cells.set(v=Millivolts(-0.07)), TypeError, "units"),
        (lambda _, cells: cells.set(v="1 +"), zekit.FormulaError, r"1 \+"),
        (lambda _, cells: cells.v.fill(1), ValueError, "read-only"),
        (lambda _, cells: cells.get("v", cells.v), ValueError, "writable"),
        (lambda _, cells: cells.get("v", np.empty(200)[::2]), ValueError, "contiguous"),
        (lambda _, cells: cells.get("v", np.empty((10, 10))), ValueError, "shape"),
        (lambda _, cells: cells.get("v", np.empty(100, np.float32)), TypeError, "float32"),
        (lambda _, cells: cells.get("v", [0.0] * 100), TypeError, "list"),
        (lambda _, cells: cells[::2], ValueError, "step"),
        (lambda _, cells: cells[100], IndexError, "range"),
        (lambda _, cells: cells.record("v", 0), ValueError, "every"),
        (lambda net, _: net.run(Millivolts(0.1)), TypeError, "units"),
        (lambda net, _: net.step(-1), ValueError, "-1"),
        (lambda net, _: net.set_options(sead=1), ValueError, "seed"),
        (lambda net, it: net.connect("c", it, "cells"), TypeError, "populations"),
        (lambda net, it: net.connect("c", it, recurrent()[1]), ValueError, "another network"),
        (lambda net, it: net.connect("c", it, it, in_degree=1, probability=1), ValueError, "one"),
        (lambda net, it: net.connect("c", it, it, pairs=([1], [1, 2])), ValueError, "length"),
        (lambda net, it: net.connect("c", it, it, pairs=(-1, 0)), ValueError, "from 0"),
    ],
)
def test_mistakes_are_named(mistake, kind, cause):
    network, cells = recurrent()
    with pytest.raises(kind, match=cause):
        mistake(network, cells)
    assert network.run(1)


def test_a_callback_watches_and_cancels():
    (network, _), seen = recurrent(), []
    assert network.run(1, seen.append) and seen[-1] == 1
    assert not network.run(HOURS, lambda _: network.time > 1)
    stopped = network.steps
    assert network.step() and network.steps == stopped + 1


@pytest.mark.parametrize("error", [KeyError("mine"), zekit.CancelledError("mine")])
def test_an_exception_comes_back_as_itself(error):
    def fail(_):
        raise error

    with pytest.raises(type(error)) as caught:
        recurrent()[0].run(HOURS, fail)
    assert caught.value is error


def test_ctrl_c_ends_a_run_even_after_brief_ones(ctrl_c):
    network, _ = recurrent()
    for _ in range(3):
        network.run(0.1)
    ctrl_c(lambda: network.run(HOURS))
    assert network.run(1)


def test_another_thread_reads_and_cancels_a_run():
    network, cells = recurrent()
    seen = []
    with ThreadPoolExecutor() as pool:
        run = pool.submit(network.run, HOURS, seen.append)
        try:
            while not (cells.spike_count.any() or run.done()):
                time.sleep(0.01)
            with pytest.raises(zekit.BusyError):
                network.run(1)
            seen.clear()
            while len(seen) < 2 and not run.done():
                time.sleep(0.01)
        finally:
            network.cancel()
        assert run.result() is False


def test_parts_keep_their_network_until_it_is_closed():
    network, cells = recurrent()
    spikes = cells.record_spikes()
    network.run(50)
    del network, cells
    gc.collect()
    assert len(spikes.read().times) > 100

    network, cells = recurrent()
    network.close()
    for use in lambda: cells.v, cells.record_spikes, network.step:
        with pytest.raises(zekit.ClosedError):
            use()
