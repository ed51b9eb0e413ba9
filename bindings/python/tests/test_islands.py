"""Optimizers that exchange points."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import zekit


def island(objective="sum((x - 1)^2)", seed=1):
    problem = zekit.Problem()
    problem.add_variable("x", -5, 5, 2)
    problem.add_objective(objective)
    return zekit.Optimizer(problem, "firefly", seed=seed, population=8, generations=6)


def test_islands_exchange_migrants():
    first, second = island(), island(seed=2)
    assert first.run_until(2) is None and second.run_until(2) is None
    sent = first.send_migrants(20)
    assert sent.shape == (8, 2)
    assert_array_equal(sent[0], first.best()[0])
    for points in sent, [1, 1], []:
        second.receive_migrants(points)
    assert first.run_until(9) == second.run_until(9) == "generations"
    assert (second.migrations, second.progress.evaluations) == (3, 7 * 8 + 9)
    best = first.merge_fronts(run.front() for run in (first, second))
    assert (best.x.tolist(), best.values.tolist(), best.violation) == ([[1, 1]], [[0]], 0)


def test_bad_arguments_are_refused():
    run = island()
    run.run_until(0)
    with pytest.raises(ValueError, match="shape"):
        run.receive_migrants(np.zeros((2, 3)))
    with pytest.raises(ValueError, match="migrant 0"):
        run.receive_migrants([9, 0])
    with pytest.raises((ValueError, OverflowError)):
        run.run_until(-1)
    with pytest.raises(zekit.NoValidPointError):
        run.merge_fronts([])


def test_an_exception_passes_through_run_until():
    with pytest.raises(ZeroDivisionError):
        island(lambda x: 1 // 0).run_until(1)
