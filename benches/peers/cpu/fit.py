"""Curve fits in float64, from a starting point, with analytic Jacobians and default tolerances.

The noise is 0.2 (u - 0.5), with u from common.uniform. Quality: the mean squared residual.

fit-large  a1 exp(-((x - m1)/s1)^2) + a2 exp(-((x - m2)/s2)^2) + c on 10^6 rows, x = row / 10^5.
           The truth is (3, 3.5, 0.8, 1.5, 6, 1.3, 0.5); the start is (2, 3.3, 1.1, 2, 6.1, 1.1, 0).
fit-batch  a exp(-k x) + c on 100,000 sets of 64 rows, x = row / 16. With three u of seed 2 for
           each set, the truth is (2 + 3 u, 0.5 + 1.5 u, u); the start is (3, 1, 0.5). The loop is
           timed on the first 5,000 sets.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from common import THREAD_COUNTS, Array, Job, Peer, main, uniform

ROWS = 10**6
SETS, TIMED_SETS, POINTS = 100_000, 5_000, 64


def noise(rows: int, columns: int) -> Array:
    return 0.2 * (uniform(rows, columns).astype(np.float64) - 0.5)


def large(method: str) -> Job:
    from scipy.optimize import least_squares

    x = 10 * np.arange(ROWS) / ROWS

    def model(p: Array) -> Array:
        first, second = (a * np.exp(-(((x - m) / s) ** 2)) for a, m, s in (p[:3], p[3:6]))
        return np.asarray(first + second + p[6])

    def jacobian(p: Array) -> Array:
        columns = np.ones((7, ROWS))
        for at in (0, 3):
            a, m, s = p[at : at + 3]
            z = (x - m) / s
            np.exp(-z * z, out=columns[at])
            np.multiply(columns[at] * z, 2 * a / s, out=columns[at + 1])
            np.multiply(columns[at + 1], z, out=columns[at + 2])
        return columns.T

    y = model(np.array([3, 3.5, 0.8, 1.5, 6, 1.3, 0.5])) + noise(1, ROWS)[0]
    start = np.array([2, 3.3, 1.1, 2, 6.1, 1.1, 0])
    run = partial(least_squares, lambda p: model(p) - y, start, jacobian, method=method)
    return Job(run, lambda result: float(2 * result.cost / ROWS))


def batch(function: str) -> Job:
    from scipy.optimize import curve_fit, leastsq

    x, start = np.arange(POINTS) / 16, np.array([3, 1, 0.5])
    truth = uniform(TIMED_SETS, 3, seed=2) * np.array([3, 1.5, 1]) + np.array([2, 0.5, 0])
    columns = np.ones((3, POINTS))

    def model(x: Array, a: Array, k: Array, c: Array) -> Array:
        return np.asarray(a * np.exp(-k * x) + c)

    def slopes(p: Array, _y: object = None) -> Array:
        np.exp(-p[1] * x, out=columns[0])
        np.multiply(columns[0], -p[0] * x, out=columns[1])
        return columns

    def residuals(p: Array, y: Array) -> Array:
        return np.asarray(p[0] * np.exp(-p[1] * x) + p[2] - y)

    def curves(points: Array) -> Array:
        return model(x, *points.T[:, :, None])

    solvers: dict[str, Callable[[Array], Array]] = {
        "curve_fit": lambda y: curve_fit(
            model, x, y, start, check_finite=False, jac=lambda _, *p: slopes(p).T
        )[0],
        "leastsq": lambda y: leastsq(residuals, start, (y,), slopes, col_deriv=True)[0],
    }
    solve, sets = solvers[function], curves(truth) + noise(TIMED_SETS, POINTS)
    return Job(
        lambda: [solve(y) for y in sets],
        lambda found: float(np.mean((curves(np.array(found)) - sets) ** 2)),
        scale=SETS / TIMED_SETS,
    )


WORKLOADS = {
    "fit-large": [
        Peer("scipy", partial(large, method), f"least_squares, {method}", threads)
        for method, counts in (("lm", [1]), ("trf", THREAD_COUNTS))
        for threads in counts
    ],
    "fit-batch": [Peer("scipy", partial(batch, name), name) for name in ("curve_fit", "leastsq")],
}

if __name__ == "__main__":
    main(__doc__, WORKLOADS)
