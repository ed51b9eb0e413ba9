"""Times zekit and PyPI's tour solvers on TSPLIB's EUC_2D instances.

    python tour.py ZEKIT FILE.tsp OPTIMUM [--seconds 10] [--seeds 5]

elkai is LKH 3, which takes no time limit and uses one core. Times include reading the cities.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from math import dist
from pathlib import Path


def read_points(path: Path) -> list[tuple[float, float]]:
    rows = map(str.split, path.read_text().split("NODE_COORD_SECTION")[1].splitlines())
    return [(float(row[1]), float(row[2])) for row in rows if len(row) == 3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zekit")
    parser.add_argument("file", type=Path)
    parser.add_argument("optimum", type=int)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=5)
    given = parser.parse_args()
    points = read_points(given.file)
    matrix = [[int(dist(a, b) + 0.5) for b in points] for a in points]

    def zekit(seed: int) -> list[int]:
        options = f"seconds={given.seconds}", f"target={given.optimum}", f"seed={seed}"
        command = [given.zekit, "tour", given.file, "--json", *(f"--set={it}" for it in options)]
        return [city - 1 for city in json.loads(subprocess.check_output(command))["tour"]]

    cities = import_module("elkai").Coordinates2D(dict(enumerate(points)))
    solvers: list[tuple[str, Callable[[], list[int]]]] = [
        ("elkai", lambda: cities.solve_tsp(runs=1)[:-1]),
        ("fast-tsp", partial(import_module("fast_tsp").find_tour, matrix, given.seconds)),
        *(("zekit", partial(zekit, seed)) for seed in range(given.seeds)),
    ]
    for peer, solve in solvers:
        start = time.perf_counter()
        tour = solve()
        seconds = time.perf_counter() - start
        assert sorted(tour) == list(range(len(points)))
        length = sum(matrix[tour[place - 1]][city] for place, city in enumerate(tour))
        line = {"peer": peer, "workload": given.file.stem, "seconds": seconds, "quality": length}
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
