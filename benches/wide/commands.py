"""The jobs that the `zekit` command has, as its arguments."""

from pathlib import Path

import numpy as np
from inputs import CUBA, DIMENSIONS, FRONT, RASTRIGIN, ROSENBROCK, Array, decays, sphere, uniform


def cuba(size: int) -> str:
    split, chance = size * 4 // 5, 80 / size
    return f'''duration = 1000
[populations.cells]
size = {size}
equations = """{CUBA}"""
threshold = "v > -50"
reset = "v = -60"
refractory = 5
values.v = "-60 + 10*rand()"
[projections]
up = {{source="cells[:{split}]", target="cells", rule.probability={chance}, on_pre="ge += 1.62"}}
down = {{source="cells[{split}:]", target="cells", rule.probability={chance}, on_pre="gi -= 9"}}
'''


def arguments(name: str, size: int, folder: Path) -> list[str] | None:
    """Writes the job's input into `folder`, where the command is to run."""

    def table(header: str, rows: Array) -> str:
        np.savetxt(folder / "input.csv", rows, "%.9g", ",", header=header, comments="")
        return "input.csv"

    minimize, population = ["minimize", "--algorithm", name], f"--set=population={size}"
    match name:
        case "auto" | "cmaes" | "lshade":
            return [*minimize, ROSENBROCK, f"--var=x[{size}]=-5:5"]
        case "pso" | "de" | "firefly":
            return [*minimize, RASTRIGIN, f"--var=x[{DIMENSIONS}]=-5:5", population]
        case "nsga2" | "nsga3":
            return [*minimize, *FRONT, "--var=x[12]=0:1", population, "--set=generations=100"]
        case "fit":
            data = table("t,y", np.column_stack(decays(size, ())))
            return ["fit", "y = a*exp(-k*t) + c", data, "--var=a", "--var=k=0:10", "--var=c"]
        case "network":
            (folder / "cuba.toml").write_text(cuba(size))
            return ["snn", "cuba.toml"]
        case "tour":
            return ["tour", table("x,y", uniform(size, 2)), "--set=generations=200"]
        case "ranks":
            return ["pareto", table("a,b,c,d", uniform(size, 4))]
        case "hypervolume":
            return ["pareto", table("a,b,c,d", sphere(size)), "--reference=1,1,1,1"]
    return None
