"""Prints the figures in pycma.rs: the median evaluations to reach 1e-8, and how many runs did."""

from collections.abc import Callable
from typing import Any

import cma
import numpy as np

Objective = Callable[[Any], Any]


def unimodal(n: int) -> dict[str, Objective]:
    k = np.arange(n)
    turn = np.sqrt(2 / n) * np.cos(np.pi / n * np.outer(k + 0.5, k + 0.5))
    graded = 10 ** (6 * k / (n - 1))
    return {
        "sphere": lambda x: ((x - 1) ** 2).sum(1),
        "ellipsoid": lambda x: (x - 1) ** 2 @ graded,
        "rotated": lambda x: ((x - 1) @ turn) ** 2 @ graded,
        "rosenbrock": rosenbrock,
        "cigar": lambda x: ((x - 1) @ turn) ** 2 @ np.where(k == 0, 1, 1e6),
        "discus": lambda x: ((x - 1) @ turn) ** 2 @ np.where(k == 0, 1e6, 1),
    }


def rosenbrock(x: Any) -> Any:
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(1)


def rastrigin(x: Any) -> Any:
    return ((x - 1) ** 2 + 10 - 10 * np.cos(2 * np.pi * (x - 1))).sum(1)


def report(name: str, objective: Objective, n: int, seeds: int, **options: int) -> None:
    counts = []
    for seed in range(1, seeds + 1):
        run = cma.CMAEvolutionStrategy(-np.ones(n), 2, {"seed": seed, "verbose": -9, **options})
        while run.countevals < 30000 * n:
            points = run.ask()
            values = objective(np.array(points))
            run.tell(points, values.tolist())
            if values.min() < 1e-8:
                counts.append(run.countevals)
            if values.min() < 1e-8 or np.ptp(values) < 1e-12:
                break
    print(name, n, np.median(counts), len(counts))


for dimensions, runs in ((5, 7), (10, 7), (20, 3)):
    for label, function in unimodal(dimensions).items():
        report(label, function, dimensions, runs)
report("rastrigin", rastrigin, 10, 16, popsize=300)
