"""What the jobs work on, for Python and the command."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

DIMENSIONS = 32
RASTRIGIN = "sum(x^2 - 10*cos(2*pi*x) + 10)"
ROSENBROCK = "sum(100*(x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2)"
FRONT = ["sum(x^2)", "sum((x - 1)^2)", "sum((x[:6] - 1)^2) + sum(x[6:]^2)"]
CUBA = "dv/dt = (ge + gi - (v + 49))/20 (unless refractory)\ndge/dt = -ge/5\ndgi/dt = -gi/10"


def uniform(*shape: int) -> Array:
    return np.random.default_rng(1).random(shape)


def sphere(count: int) -> Array:
    """Points in four objectives, of which none dominates another."""
    points = uniform(count, 4)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return points


def decays(rows: int, sets: tuple[int, ...]) -> tuple[Array, Array]:
    times = np.linspace(0, 10, rows, endpoint=False)
    return times, 80 * np.exp(-0.5 * times) + uniform(*sets, rows)
