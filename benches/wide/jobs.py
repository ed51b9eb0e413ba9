"""Times one job through the Python package, as jobs.c does through the C API.

python jobs.py JOB SIZE SECONDS
"""

import sys
import time
from collections.abc import Callable
from functools import cache

import numpy as np
from inputs import CUBA, DIMENSIONS, FRONT, RASTRIGIN, ROSENBROCK, decays, sphere, uniform

import zekit

Call = Callable[[], object]


def network(size: int) -> None:
    cuba = zekit.Network()
    cells = cuba.add_neurons(
        "cells", size, CUBA, threshold="v > -50", reset="v = -60", refractory=5
    )
    cells["v"] = "-60 + 10*rand()"
    split = size * 4 // 5
    cuba.connect("excite", cells[:split], cells, probability=80 / size, on_pre="ge += 1.62")
    cuba.connect("inhibit", cells[split:], cells, probability=80 / size, on_pre="gi -= 9")
    cells.record_spikes()
    cuba.run(1000)


def search(name: str, size: int) -> Call | None:
    match name:
        case "auto" | "cmaes" | "lshade":
            return lambda: zekit.minimize(ROSENBROCK, bounds=[(-5, 5)] * size, method=name)
        case "pso" | "de" | "firefly":
            box = [(-5, 5)] * DIMENSIONS
            return lambda: zekit.minimize(RASTRIGIN, bounds=box, method=name, population=size)
        case "nsga2" | "nsga3":
            return lambda: zekit.minimize(
                FRONT, bounds=[(0, 1)] * 12, method=name, population=size, generations=100
            )
        case "fit" | "fit-batch":
            t, y = decays(size, ()) if name == "fit" else decays(64, (size,))
            return lambda: zekit.curve_fit(
                "a*exp(-k*x) + c", t, y, bounds={"k": (0, 10)}, parameters="a k c"
            )
        case "network":
            return lambda: network(size)
        case "tour":
            cities = uniform(size, 2)
            return lambda: zekit.shortest_tour(cities, generations=200)
    return None


def on_points(name: str, size: int) -> Call | None:
    match name:
        case "distances":
            points = uniform(size, DIMENSIONS)
            return lambda: zekit.pdist(points)
        case "nearest":
            points = uniform(size, DIMENSIONS)
            return lambda: zekit.nearest(points, k=8)
        case "nbody":
            points, masses = uniform(size, 3), uniform(size)
            return lambda: zekit.nbody.accelerations(points, masses, softening=0.01)
        case "ranks":
            points = uniform(size, 4)
            return lambda: zekit.pareto_ranks(points)
        case "hypervolume":
            points = sphere(size)
            return lambda: zekit.hypervolume(points, [1] * 4)
        case "estimate":
            points = sphere(size)
            return lambda: zekit.hypervolume_estimate(points, [1] * 4, 100 * size)
        case "igd":
            points, others = np.split(sphere(2 * size), 2)
            return lambda: zekit.igd(points, others)
    return None


def on_values(name: str, size: int) -> Call:
    values = uniform(size)
    flags = values < 0.5

    @cache
    def kernel() -> zekit.Kernel:
        compiled = zekit.Kernel("size n, f64 y[n]", "y = sin(3*y) + 1")
        return compiled.set(n=size, y=zekit.to_device(values))

    calls: dict[str, Call] = {
        "reduce": lambda: zekit.sum(values),
        "scan": lambda: zekit.cumsum(values),
        "sort": lambda: zekit.sort(values),
        "argsort": lambda: zekit.argsort(values),
        "compact": lambda: zekit.extract(flags, values),
        "histogram": lambda: zekit.histogram(values, 256, (0, 1)),
        "normal": lambda: zekit.random.normal(size=size, seed=1),
        "formula": lambda: kernel()(),
    }
    return calls[name]


def timed(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main() -> None:
    name, size, budget = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
    call = search(name, size) or on_points(name, size) or on_values(name, size)
    first, again, start = timed(call), float("inf"), time.perf_counter()
    while time.perf_counter() - start < budget:
        again = min(again, timed(call))
    print(first, again)


if __name__ == "__main__":
    main()
