"""Problems and optimizers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import zekit


def boxed(objective=None):
    problem = zekit.Problem()
    problem.add_variable("x", -2, 2, 3)
    if objective:
        problem.add_objective(objective)
    return problem


def search(problem, **options):
    return zekit.Optimizer(problem, "de", population=8, seed=5, **{"generations": 20} | options)


def test_listings():
    assert "crossover" in zekit.algorithms()["de"].options
    assert "zdt1" in zekit.builtin_problems()


def test_a_problem_is_read_back_and_evaluated():
    problem = zekit.Problem()
    with pytest.raises(ValueError):
        problem.add_variable("x", [0, 5], 2)
    problem.add_variable("x", [0, 1], 2)
    problem.add_variable("k", 0.5, 9, integer=True, log=True)
    problem.set_bounds("x", -1, [3, 4])
    problem.add_data("c", 2)
    problem.add_objective("c*sum(x) + k")
    problem.add_constraint("x <= k")
    problem.add_constraint("k == 1")
    x, k = problem.variables
    assert (x.name, x.lower.tolist(), x.upper.tolist(), x.integer) == ("x", [-1, -1], [3, 4], False)
    assert (k.lower, k.integer, k.log) == (1, True, True)
    assert problem.constraint_counts == (2, 1, 0)
    assert problem.evaluate([1, 2, 3]) == 9
    values, constraints = problem.evaluate_all([[1, 2, 3], [0, 0, 1]])
    assert (values.tolist(), constraints.tolist()) == ([9, 1], [[-2, -1, 2], [-1, -1, 0]])
    with pytest.raises(ValueError, match="shape"):
        problem.evaluate(np.zeros((3, 2)))


def test_an_equality_has_a_tolerance():
    problem = boxed("sum(x)")
    problem.add_constraint("x == 0")
    problem.set_tolerance(0.5)
    assert zekit.Optimizer(problem).run().fun == pytest.approx(-1.5, abs=1e-3)


def test_new_data_starts_again():
    problem = boxed()
    problem.add_data("c", 1)
    problem.add_objective("sum((x - c)^2)")
    optimizer = zekit.Optimizer(problem, "pso", polish=True, precision=np.float64, generations=50)
    assert_allclose(optimizer.run().x, 1, atol=1e-5)
    problem.set_data("c", -1)
    optimizer.set_problem(problem)
    assert_allclose(optimizer.run().x, -1, atol=1e-5)
    assert "precision" in optimizer.precision_note


def test_steps_resets_and_checkpoints_give_the_same_run(tmp_path):
    problem = boxed(lambda x: x @ x)
    whole = search(problem)
    expected = whole.run()
    assert whole.history()[1][-1] == whole.best()[1] == whole.progress.best == expected.fun
    whole.reset()
    while whole.progress.generations < 9:
        assert whole.step() is None
    whole.save(tmp_path / "ünï.safetensors")
    for source in tmp_path / "ünï.safetensors", whole.checkpoint():
        resumed = search(problem)
        resumed.restore(source)
        assert resumed.progress.generations == 9
        assert_array_equal(resumed.run().x, expected.x)
    with pytest.raises(zekit.CheckpointError):
        whole.restore(whole.checkpoint()[:-1])
    with pytest.raises(OSError, match="missing"):
        whole.restore(tmp_path / "missing")


def test_ask_and_tell_is_the_run_of_a_callback():
    told, called = boxed(), boxed()
    for problem in told, called:
        problem.declare_constraints(inequalities=1)
    called.add_objective(lambda x: (x[0], -x[1]))
    optimizer = search(told)
    while not (asked := optimizer.ask(5)).stop:
        with pytest.raises(ValueError, match="constraints"):
            optimizer.tell(asked.ids, asked.points[:, 0])
        optimizer.tell(asked.ids[::-1], asked.points[::-1, 0], -asked.points[::-1, 1])
    assert_array_equal(optimizer.result().x, search(called).run().x)


def test_objectives_on_a_device():
    kernel = zekit.Kernel.from_catalog("fitness_eval")

    def launch(batch):
        batch.queue.launch(kernel.set(batch.points, batch.values, *batch.points.shape))

    direct, called = boxed(), boxed()
    direct.add_kernel_objective(kernel)
    called.add_device_objective(launch, "f32")
    expected = search(boxed("sum(x^2)"), precision="f32").run()
    for problem in direct, called:
        assert_array_equal(search(problem).run().x, expected.x)


def test_a_front():
    problem = zekit.Problem.builtin("dtlz2", objectives=3)
    problem.set_maximize([False, True, False])
    optimizer = zekit.Optimizer(problem, population=16, generations=5)
    optimizer.run()
    front = optimizer.front()
    assert_array_equal(problem.evaluate(front.x), front.values)
    assert zekit.non_dominated(front.values, maximize=[False, True, False]).all()
