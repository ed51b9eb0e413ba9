"""fit-batch, as ../cpu/fit.py defines it but for the random numbers, in JAX.

jax: Levenberg-Marquardt on the normal equations, written for one set, then vmap and jit. Each step
  is one pass, with forward-mode derivatives and a 3 x 3 solve in closed form, which XLA fuses.
optimistix: its LevenbergMarquardt, through vmap and jit.

The data and the results stay on the device, except with `-whole`, which also times copying the data
there and the parameters back. Runs are in float64, except with `-f32`. Quality is the mean squared
residual.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from common import SEED, Case, Peer, clock, main

SETS, POINTS, START, LIMIT = 100_000, 64, (3.0, 1.0, 0.5), 200
Array = Any
Solver = Callable[[Callable[[Array, Array], Array], Array, Array], Array]


def by_hand(residuals: Callable[[Array, Array], Array], start: Array, y: Array) -> Array:
    import jax
    import jax.numpy as jnp

    tolerance = 1e-10 if y.dtype == jnp.float64 else 1e-5

    def sums(p: Array) -> Array:
        r, slope = jax.linearize(lambda p: residuals(p, y), p)
        a, b, c = (slope(unit) for unit in jnp.eye(3, dtype=p.dtype))
        pairs = ((r, r), (a, r), (b, r), (c, r), (a, a), (a, b), (a, c), (b, b), (b, c), (c, c))
        return jnp.stack([jnp.sum(u * v) for u, v in pairs])

    def solve(s: Array, damping: Array) -> Array:
        gram = jnp.stack([s[4:7], jnp.stack([s[5], s[7], s[8]]), jnp.stack([s[6], s[8], s[9]])])
        u, v, w = gram * (1 + damping * jnp.eye(3, dtype=s.dtype))
        inverse = jnp.cross(v, w) * s[1] + jnp.cross(w, u) * s[2] + jnp.cross(u, v) * s[3]
        return -inverse / jnp.sum(u * jnp.cross(v, w))

    def goes_on(state: Array) -> Array:
        _, s, damping, count = state
        return (-jnp.sum(solve(s, damping) * s[1:4]) > tolerance * s[0]) & (count < LIMIT)

    def step(state: Array) -> Array:
        p, s, damping, count = state
        trial = p + solve(s, damping)
        found = sums(trial)
        keep = partial(jnp.where, found[0] < s[0])
        return keep(trial, p), keep(found, s), keep(damping / 10, damping * 10), count + 1

    first = (start, sums(start), jnp.asarray(1e-3, y.dtype), 0)
    return jax.lax.while_loop(goes_on, step, first)[0]


def by_optimistix(residuals: Callable[[Array, Array], Array], start: Array, y: Array) -> Array:
    import optimistix

    solver = optimistix.LevenbergMarquardt(rtol=1e-5, atol=1e-5)
    return optimistix.least_squares(residuals, solver, start, y, max_steps=LIMIT, throw=False).value


def case(solver: Solver, precision: str, is_whole: bool, _workload: str) -> Case:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", precision == "float64")
    random, x = np.random.default_rng(SEED), np.arange(POINTS) / 16

    def curves(points: Array) -> Array:
        a, k, c = np.asarray(points, np.float64).T[:, :, None]
        return a * np.exp(-k * x) + c

    truth = random.uniform((2, 0.5, 0), (5, 2, 1), (SETS, 3))
    sets = (curves(truth) + random.uniform(-0.1, 0.1, (SETS, POINTS))).astype(precision)
    on_device, start = jnp.asarray(sets), jnp.asarray(START)
    found: list[Array] = []

    def residuals(p: Array, y: Array) -> Array:
        return p[0] * jnp.exp(-p[1] * jnp.asarray(x)) + p[2] - y

    fit = jax.jit(jax.vmap(partial(solver, residuals, start)))

    def work() -> None:
        found[:] = [np.asarray(fit(sets)) if is_whole else fit(on_device).block_until_ready()]

    def quality() -> float:
        return float(np.mean((curves(found[0]) - sets) ** 2))

    return Case(jax.__version__, partial(clock, work, lambda: None), quality, repeats=11)


PEERS: dict[str, Peer] = {
    "jax": partial(case, by_hand, "float64", False),
    "jax-whole": partial(case, by_hand, "float64", True),
    "jax-f32": partial(case, by_hand, "float32", False),
    "optimistix": partial(case, by_optimistix, "float64", False),
}

if __name__ == "__main__":
    main(__doc__, {"fit-batch": PEERS})
