"""Times every feature at three sizes with default options, each in a new process.

A column is a way to call zekit and a device, as in `c/cuda`. `auto` names no device, and `cpu2` is
two threads. Each cell has the milliseconds of the first call and of the fastest repeat; for the
command, of the whole process. It needs the Python package, and `make c-programs`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands import arguments

# Tiny and usual. The third size is ten times the usual one.
SIZES = {
    "auto": (2, 5),
    "cmaes": (2, 5),
    "lshade": (2, 5),
    "pso": (16, 5_000),
    "de": (16, 5_000),
    "firefly": (16, 500),
    "nsga2": (20, 500),
    "nsga3": (20, 500),
    "fit": (20, 20_000),
    "fit-batch": (4, 10_000),
    "network": (100, 30_000),
    "tour": (20, 500),
    **dict.fromkeys(
        ["reduce", "scan", "sort", "argsort", "compact", "histogram", "normal", "formula"],
        (100, 3_000_000),
    ),
    "distances": (16, 1_000),
    "nearest": (16, 10_000),
    "nbody": (16, 15_000),
    "ranks": (16, 30_000),
    "hypervolume": (16, 2_000),
    "estimate": (16, 2_000),
    "igd": (16, 5_000),
}


def environment(device: str) -> dict[str, str]:
    others = {k: v for k, v in os.environ.items() if k not in ("ZEKIT_DEVICE", "ZEKIT_THREADS")}
    if device.startswith("cpu") and device[3:].isdigit():
        return others | {"ZEKIT_DEVICE": "cpu", "ZEKIT_THREADS": device[3:]}
    return others if device == "auto" else others | {"ZEKIT_DEVICE": device}


def measure(column: str, job: str, size: int, options: argparse.Namespace) -> list[float]:
    interface, device = column.split("/")
    with tempfile.TemporaryDirectory() as folder:
        repeats = [job, str(size), str(options.seconds)]
        if interface == "c":
            command = [str(options.program.resolve()), *repeats]
        elif interface == "python":
            command = [sys.executable, str(Path(__file__).resolve().with_name("jobs.py")), *repeats]
        elif words := arguments(job, size, Path(folder)):
            command = ["zekit", *words]
        else:
            return []
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=environment(device), capture_output=True)
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{job} of {size} failed in {column}: {done.stderr.decode()}")
    return [seconds] if interface == "command" else [float(it) for it in done.stdout.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(SIZES), help=", ".join(SIZES))
    parser.add_argument("--columns", default="c/auto,c/cpu,python/auto,command/auto")
    parser.add_argument("--seconds", type=float, default=0.1, help="how long to repeat a call")
    parser.add_argument("--program", type=Path, default=Path("target/c/zekit-wide"))
    options = parser.parse_args()
    columns = options.columns.split(",")
    print("job", "size", *columns, sep="\t")
    for job in options.jobs:
        tiny, usual = SIZES[job]
        for size in (tiny, usual, 10 * usual):
            times = (measure(column, job, size, options) for column in columns)
            cells = (" / ".join(f"{1e3 * it:.4g}" for it in cell) for cell in times)
            print(job, size, *cells, sep="\t", flush=True)


if __name__ == "__main__":
    main()
