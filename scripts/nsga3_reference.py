"""Writes tests/reference/nsga3.json: what pymoo's NSGA-III reaches on DTLZ1 to DTLZ4."""

import json
import statistics
from importlib.metadata import version
from pathlib import Path

from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.indicators.igd import IGD
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

GENERATIONS = {"dtlz1": 500, "dtlz2": 250, "dtlz3": 700, "dtlz4": 250}
LAYERS = {5: [(6, 1.0)], 10: [(3, 1.0), (2, 0.5)]}
SEEDS = (1, 2, 3)
ABOUT = (
    "IGD of the result of NSGA-III with its defaults, from the points where the reference "
    "directions meet the true front. The directions are the Das-Dennis lattices of `layers`, each "
    "with its divisions and its scale about the centre, and the population has as many points."
)


def case(name: str, objectives: int) -> dict[str, object]:
    layers = [
        get_reference_directions("das-dennis", objectives, n_partitions=parts, scaling=scale)
        for parts, scale in LAYERS[objectives]
    ]
    directions = get_reference_directions("multi-layer", *layers)
    variables = objectives + (4 if name == "dtlz1" else 9)
    problem = get_problem(name, n_var=variables, n_obj=objectives)
    igd = IGD(problem.pareto_front(directions))
    # pymoo counts the first population as a generation.
    budget = ("n_gen", GENERATIONS[name] + 1)
    runs = (minimize(problem, NSGA3(directions), budget, seed=seed) for seed in SEEDS)
    found = sorted(float(igd(run.F)) for run in runs)
    return {
        "problem": name,
        "objectives": objectives,
        "generations": GENERATIONS[name],
        "layers": LAYERS[objectives],
        "median": statistics.median(found),
        "sorted": found,
    }


def main() -> None:
    cases = ",\n  ".join(json.dumps(case(name, count)) for count in LAYERS for name in GENERATIONS)
    head = f'"peer": "pymoo {version("pymoo")}",\n "about": "{ABOUT}"'
    path = Path(__file__).parent.parent / "tests/reference/nsga3.json"
    path.write_text(f'{{\n {head},\n "cases": [\n  {cases}\n ]\n}}\n')


if __name__ == "__main__":
    main()
