"""Fits, against SciPy's and closed forms."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special

import zekit

X = np.linspace(0.1, 4, 40)
NOISE = np.random.default_rng(1).normal(0, 0.01, 40)


def decay(x, a, b, c):
    return a * np.exp(-b * x) + c


Y = decay(X, 2.5, 1.3, 0.5) + NOISE


@pytest.mark.parametrize(
    "given", [{}, {"sigma": 0.01 * (1 + X)}, {"sigma": 0.02, "absolute_sigma": True}]
)
def test_it_agrees_with_scipy(given):
    expected = optimize.curve_fit(decay, X, Y, [1, 1, 1], **given)
    for found in (
        zekit.curve_fit(decay, X, Y, [1, 1, 1], **given),
        zekit.curve_fit(lambda x, *p: decay(x, *p), X.tolist(), Y, [1, 1, 1], **given),
        zekit.curve_fit(decay, X, Y, bounds=optimize.Bounds(0, [9, 9, 1]), **given),
        zekit.curve_fit(
            "a*exp(-b*x) + c", X, Y, bounds={"b": (0, 99)}, parameters="a, b, c", **given
        ),
    ):
        assert_allclose(found[0], expected[0], rtol=1e-6)
        assert_allclose(found[1], expected[1], rtol=1e-4)


def test_a_robust_loss_agrees_with_scipy():
    y, given = Y + (np.arange(40) == 9), {"p0": [1, 1, 1], "loss": "huber", "f_scale": 0.03}
    expected = optimize.curve_fit(decay, X, y, method="trf", **given)[0]
    assert_allclose(zekit.curve_fit(decay, X, y, **given)[0], expected, rtol=1e-4)


def test_gaps_are_left_out_as_scipy_does():
    x, y = np.where(np.arange(40) == 3, np.nan, X), np.where(X > 3.5, np.nan, Y)
    given = {"p0": [1, 1, 1], "nan_policy": "omit", "method": "lm"}
    expected = optimize.curve_fit(decay, x, y, **given)
    popt, pcov, result, *_ = zekit.curve_fit(decay, x, y, **given, full_output=True)
    assert_allclose(popt, expected[0], rtol=1e-6)
    assert_allclose(pcov, expected[1], rtol=1e-4)
    assert_array_equal(np.isnan(result.residuals), np.isnan(x + y))
    assert_allclose(zekit.curve_fit(decay, x, [Y, y], **given)[0][1], popt, rtol=1e-4)


def test_it_needs_no_start_where_a_local_fit_fails():
    def wave(x, height, rate):
        return height * np.sin(rate * x)

    y = wave(X, 2, 17)
    assert abs(optimize.curve_fit(wave, X, y)[0][1] - 17) > 1
    assert_allclose(zekit.curve_fit(wave, X, y, bounds={"rate": (1, 25)})[0], [2, 17])


def in_steps(x, a):
    total = a
    total += x
    total *= a
    return total


@pytest.mark.parametrize(
    "model",
    [
        lambda x, a: np.where((x > 1) & ~(x >= 3) | (x == 4), a * x, -a),
        lambda x, a: (-2) ** 2 * a / (1 + x**-2) - 3 % x + 7 // x,
        lambda x, a: np.clip(x, 1, 2) * abs(a) + np.maximum(x, np.float32(2)) + np.arctan2(x, a),
        lambda x, y: special.erf(x / y) + np.sqrt(np.square(x)),
        lambda t, exp: np.exp(-t / exp),
        lambda t, τ: np.e * np.pi ** (t / τ),
        in_steps,
    ],
)
def test_a_function_is_traced_faithfully(model):
    assert_allclose(zekit.curve_fit(model, X, model(X, 1.5), 1)[0], [1.5])


@pytest.mark.parametrize(
    "model",
    [
        lambda x, a: math.exp(a) * x,
        lambda x, a: x if a > 0 else -x,
        lambda x, a: a * np.cumsum(x),
        lambda x, a: a * x[0],
        lambda x, a: a * X,
        lambda x, a: a * np.asarray(x),
    ],
)
def test_what_cannot_be_traced_is_refused(model):
    with pytest.raises(TypeError, match="model"):
        zekit.curve_fit(model, X, Y, 1)


def test_several_predictors():
    z = np.cos(X)
    y = 2 * X - 3 * z + NOISE
    expected = np.linalg.lstsq(np.c_[X, z], y)[0]
    assert_allclose(zekit.curve_fit(lambda x, a, b: a * x[0] + b * x[1], (X, z), y)[0], expected)
    assert_allclose(
        zekit.curve_fit("a*x + b*y", {"x": X, "y": z}, y, parameters="a b")[0], expected
    )


def test_a_batch_fits_each_set():
    truth = np.c_[np.linspace(1, 3, 600), np.linspace(0.5, 2, 600), np.ones(600)]
    y = decay(X, *truth.T[..., None])
    popt, pcov, result, *_ = zekit.curve_fit(decay, X, y, bounds={"b": (0.1, 9)}, full_output=True)
    assert_allclose(popt, truth, rtol=1e-5)
    assert pcov.shape == (600, 3, 3) and result.success.all() and result.residuals.shape == y.shape
    assert_allclose(zekit.curve_fit(decay, X, y, truth * 1.1)[0], truth, rtol=1e-5)


def test_doubtful_results_are_reported():
    with pytest.warns(zekit.FitWarning, match="`b` is on its upper bound"):
        pcov = zekit.curve_fit(decay, X, Y, bounds={"b": (0.1, 1)})[1]
    assert np.isnan(pcov[1, 1])
    with pytest.raises(RuntimeError, match="iterations"):
        zekit.curve_fit(decay, X, Y, [9, 9, 9], iterations=1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ydata": np.where(X > 1, np.nan, Y)}, "row"),
        ({"ydata": Y[1:]}, "39"),
        ({"p0": None}, "`b`"),
        ({"p0": {"d": 1}}, "no parameter `d`"),
        ({"sigma": np.eye(40)}, "covariance"),
        ({"sigma": 0}, "above 0"),
        ({"bounds": [(0, 1)] * 3}, "lower, upper"),
        ({"nan_policy": "propagate"}, "omit"),
        ({"los": "huber"}, "loss"),
        ({"f": "a*x"}, "parameters"),
    ],
)
def test_mistakes_are_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        zekit.curve_fit(**{"f": decay, "xdata": X, "ydata": Y, "p0": [1, 1, 1]} | change)


def test_a_fit_is_changed_and_run_again():
    fit = zekit.Fit("y = c[0] + c[1]*x", tolerance=1e-12).set_data(x=X, y=Y)
    fit.add_parameter("c", size=2)
    result = fit.run()
    line = np.polynomial.Polynomial.fit(X, Y, 1).convert()
    assert_allclose(result.parameters["c"], line.coef)
    assert_allclose(result.residuals, Y - line(X))
    assert_allclose(result.stderr**2, result.covariance.diagonal())
    assert result.rss == pytest.approx(result.residuals @ result.residuals)
    assert_allclose(fit.predict({"x": [[7, 8]]}), line(np.array([[7, 8]])))
    fit.set_bounds("c", [0, -9], [0, 9])
    fit.set_weights(X == 4)
    result = fit.run()
    assert_allclose(result.x, [0, Y[-1] / 4])
    assert_array_equal(result.flags[0], zekit.FitFlag.FIXED)
    assert "loss" in zekit.fit_options()


@pytest.mark.parametrize(("y", "attempts"), [(Y, 2**24), (np.tile(Y, (1000, 1)), 2**16)])
def test_ctrl_c_ends_a_fit(ctrl_c, y, attempts):
    ctrl_c(lambda: zekit.curve_fit(decay, X, y, bounds=(0, 9), attempts=attempts))
