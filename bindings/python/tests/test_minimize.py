"""`minimize`, alone and as a method of SciPy's."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize

import zekit

BOX = [(-3, 3)] * 2
BRIEF = {"method": "de", "population": 8, "generations": 5, "seed": 3}


def bowl(x, centre=1.0):
    return (x[0] - centre) * (x[0] - centre) + (x[1] - centre) * (x[1] - centre)


def test_a_formula_and_its_result():
    result = zekit.minimize("sum((x - c)^2)", bounds=BOX, data={"c": [1, -2]})
    assert_allclose(result.x, [1, -2], atol=1e-6)
    assert (result.success, result.status, result["stop"]) == (True, 0, "converged")
    assert result.fun < 1e-12 and result.nfev > result.nit > 0
    assert "success: True" in repr(result)
    assert pickle.loads(pickle.dumps(result)).fun == result.fun


def test_it_is_a_method_of_scipy():
    seen = []
    result = optimize.minimize(
        lambda x, c: (bowl(x, c), 2 * (x - c)),
        [0, 0],
        args=(2,),
        jac=True,
        method=zekit.minimize,
        bounds=optimize.Bounds(-3, 3),
        constraints={"type": "ineq", "fun": lambda x: 2 - x.sum()},
        callback=seen.append,
        options={"method": "cmaes", "maxfev": 1500, "rng": np.random.default_rng(1)},
    )
    assert_allclose(result.x, [1, 1], atol=1e-3)
    assert result.nfev <= 1500
    assert_array_equal(seen[-1], result.x)


def test_every_way_of_evaluating_gives_the_same_run():
    expected = zekit.minimize("(x[0] - 2)*(x[0] - 2) + (x[1] - 2)*(x[1] - 2)", bounds=BOX, **BRIEF)
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        for way in {}, {"vectorized": True}, {"workers": 2}, {"workers": -1}, {"workers": pool.map}:
            result = zekit.minimize(bowl, args=2, bounds=BOX, **way, **BRIEF)
            assert_array_equal(result.x, expected.x)
            assert result.nfev == 48


@pytest.mark.parametrize(
    "constraint",
    [
        "x[0] + x[1] <= 1",
        "x[0] + x[1] == 1",
        {"type": "ineq", "fun": lambda x, most: most - x[0] - x[1], "args": (1,)},
        {"type": "eq", "fun": lambda x: x[0] + x[1] - 1},
        optimize.LinearConstraint([[1, 1], [1, 0]], [-1, -np.inf], [1, 2]),
        optimize.NonlinearConstraint(lambda x: [x[0] + x[1], x[0]], [1, 0], [1, np.inf]),
        optimize.Bounds(-1, 0.5),
        ["x[0] <= 0.5", {"type": "ineq", "fun": lambda x: 0.5 - x[1]}],
    ],
)
@pytest.mark.parametrize(
    ("fun", "way"),
    [(bowl, {}), (bowl, {"vectorized": True}), (bowl, {"workers": map}), ("sum((x - 1)^2)", {})],
)
def test_constraints(constraint, fun, way):
    result = zekit.minimize(fun, bounds=BOX, constraints=constraint, evaluations=400, **way)
    assert result.success
    assert_allclose(result.x, [0.5, 0.5], atol=5e-3)


def test_named_integer_and_logarithmic_variables():
    bounds = {"k": (-3, 3), "rate": (1e-9, 1), "v": [(0, 1), (2, 3)]}
    formula = "-(k - 2.6)^2 - (log10(rate) + 7)^2 + sum(v)"
    result = zekit.minimize(formula, bounds=bounds, integrality=["k"], log="rate", maximize=True)
    assert result.variables["k"] == 3
    assert result.variables["rate"] == pytest.approx(1e-7, rel=1e-3)
    assert_allclose(result.variables["v"], [1, 3])


def test_a_mask_of_integers():
    result = zekit.minimize(bowl, args=(1.4,), bounds=BOX, integrality=[True, False], maxfev=500)
    assert_allclose(result.variables["x"], [1, 1.4], atol=1e-3)


def test_several_objectives_give_a_front():
    options = {"bounds": [(-1, 3)], "population": 12, "generations": 30}
    for result in (
        zekit.minimize(["x^2", "(x - 2)^2"], **options),
        zekit.minimize(lambda x: [x[0] ** 2, (x[0] - 2) ** 2], objectives=2, **options),
        zekit.minimize(
            lambda x: [x[0] ** 2, (x[0] - 2) ** 2], objectives=2, vectorized=True, **options
        ),
    ):
        assert len(result.x) > 6 and abs(result.x - 1).max() < 1.1
        assert_allclose(result.fun, (result.x - [0, 2]) ** 2)


def test_a_function_may_keep_or_change_its_point():
    seen = []

    def spoil(x):
        seen.append(x)
        value = bowl(x)
        x *= 2
        return np.array([value])

    result = zekit.minimize(spoil, [0.25, 0.5], bounds=(-3, 3), **BRIEF)
    assert seen[0].tolist() == [0.5, 1]
    assert result.fun == bowl(result.x) == min(bowl(x / 2) for x in seen)


def test_failed_searches_say_so():
    nothing = zekit.minimize(lambda x: np.nan, bounds=BOX, **BRIEF)
    assert (nothing.success, nothing.status) == (False, zekit.Status.NO_VALID_POINT)
    assert np.isnan(nothing.x).all()
    outside = zekit.minimize("sum(x)", bounds=BOX, constraints="x[0] >= 4", **BRIEF)
    assert (outside.success, outside.status) == (False, zekit.Status.INFEASIBLE)
    assert outside.violation >= 1 and "feasible" in outside.message


def test_a_callback_stops_the_search():
    def stop(intermediate_result):
        if intermediate_result.nit == 2:
            raise StopIteration

    result = zekit.minimize(bowl, bounds=BOX, callback=stop, **BRIEF)
    assert (result.success, result.stop, result.nit) == (False, "cancelled", 2)
    assert zekit.minimize(bowl, bounds=BOX, callback=lambda x: True, **BRIEF).nfev <= 8


@pytest.mark.parametrize(
    ("fun", "arguments", "kind", "cause"),
    [
        (bowl, {"bounds": None}, ValueError, "bounds"),
        (bowl, {"bounds": [(0, None)]}, ValueError, "finite"),
        (bowl, {"bounds": [(1, 0)]}, ValueError, "x"),
        (bowl, {"bounds": [(0, 1, 2)]}, ValueError, "pairs"),
        (bowl, {"x0": [0, 0, 0, 0]}, ValueError, "shape"),
        (bowl, {"populaton": 9}, ValueError, "population"),
        (bowl, {"seed": 2**53 + 2}, ValueError, "seed"),
        (bowl, {"maxiter": 1, "generations": 2}, ValueError, "twice"),
        (bowl, {"integrality": ["k"]}, ValueError, "no variable: k"),
        (bowl, {"workers": -2}, ValueError, "workers"),
        (bowl, {"constraints": [bowl]}, TypeError, "constraint"),
        (bowl, {"constraints": {"type": "<", "fun": bowl}}, ValueError, "ineq"),
        ("sum(x)", {"integrality": [1, 0]}, ValueError, "dict"),
        ("sum(x)", {"args": (1,)}, ValueError, "data"),
        ("sum(y)", {}, zekit.FormulaError, "y"),
        (lambda x: None, {}, TypeError, "NoneType"),
        (lambda x: 1j, {}, TypeError, "complex"),
        (lambda x: x, {}, ValueError, "one number"),
        (lambda x: x.sum(), {"vectorized": True}, ValueError, "shape"),
    ],
)
def test_mistakes_are_named(fun, arguments, kind, cause):
    with pytest.raises(kind, match=cause):
        zekit.minimize(fun, **{"bounds": BOX} | arguments)


def test_an_unused_tolerance_is_reported():
    with pytest.warns(RuntimeWarning, match="tol"):
        zekit.minimize(bowl, bounds=BOX, tol=1e-3, **BRIEF)
