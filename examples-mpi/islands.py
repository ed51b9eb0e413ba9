"""The ring of islands.c with mpi4py: the same answer, and the same checkpoints.

    mpirun -n 4 python -m mpi4py islands.py [CHECKPOINTS [SECONDS_BETWEEN_THEM]]

With `-m mpi4py`, an exception on one rank ends them all.
"""

import os
import sys
from itertools import takewhile
from pathlib import Path

from mpi4py import MPI

import zekit

INTERVAL, MIGRANTS = 50, 4
world = MPI.COMM_WORLD


def own_device() -> zekit.Device:
    """A machine's ranks take its GPUs in turn, or share out its cores."""
    machine = world.Split_type(MPI.COMM_TYPE_SHARED)
    named = os.environ.get("ZEKIT_DEVICE", "")
    found = [info.selector for info in zekit.devices(every_backend=bool(named))]
    # What is listed after the CPU is only another driver for it.
    before_cpu = takewhile(lambda name: not name.startswith("cpu"), found)
    gpus = [name for name in before_cpu if name.startswith(named)]
    if gpus:
        return zekit.Device(gpus[machine.rank % len(gpus)])
    if named and not named.startswith("cpu"):
        return zekit.Device(named)
    return zekit.Device.cpu(max(1, zekit.Device.cpu().number("compute_units") // machine.size))


def resume(island: zekit.Optimizer, files: list[Path]) -> None:
    """Goes back to the latest migration that all ranks have, and puts its file last."""
    held = {}
    for file in filter(Path.exists, files):
        island.restore(file)
        held[island.migrations] = file
    common = set(held).intersection(*world.allgather(set(held)))
    if common:
        island.restore(held[max(common)])
        files.sort(key=lambda file: file == held[max(common)])
    elif files[1].exists():
        raise FileNotFoundError("the ranks have no checkpoint in common")
    else:
        island.reset()


def run(island: zekit.Optimizer, files: list[Path], seconds: float) -> None:
    """Islands meet at fixed generations, so the timing of messages changes nothing."""
    saved_at, is_over = MPI.Wtime(), False
    # This is 0 unless the run began with another interval.
    generations = max(world.allgather(island.progress.generations))
    is_at_meeting = generations == (island.migrations + 1) * INTERVAL
    lead = 0 if is_at_meeting else generations // INTERVAL - island.migrations
    while not is_over:
        stop = island.run_until((island.migrations + lead + 1) * INTERVAL)
        # No rank passes this until all have saved, so none overwrites what another needs.
        stops, due = zip(*world.allgather((stop, MPI.Wtime() - saved_at >= seconds)), strict=True)
        is_over = all(stops) or "target" in stops
        if not is_over:
            sent = island.send_migrants(MIGRANTS if world.size > 1 else 0)
            after, before = (world.rank + 1) % world.size, (world.rank - 1) % world.size
            received = world.sendrecv(sent, dest=after, source=before)
            island.receive_migrants([] if stop else received)
        if files and (is_over or any(due)):
            island.save(files[0])
            files.reverse()
            saved_at = MPI.Wtime()


def main(prefix: str = "", seconds: str = "60") -> None:
    problem = zekit.Problem()
    problem.add_variable("x", -5.12, 5.12, 60)
    problem.add_objective("sum(x^2 - 10*cos(2*pi*x) + 10)")
    island = zekit.Optimizer(problem, "de", device=own_device(), seed=world.rank)
    island.set(population=256, crossover=0.05, generations=2000)

    stem = f"{prefix}-{world.rank}-of-{world.size}"
    files = [Path(f"{stem}-{slot}.safetensors") for slot in "ab" if prefix]
    if files:
        resume(island, files)
    resumed = island.migrations
    run(island, files, float(seconds))
    best = island.merge_fronts(world.allgather(island.front()))
    if world.rank == 0:
        print(f"resumed from migration {resumed}")
        print(f"value {best.values[0, 0]:.17g} at x[0] = {best.x[0, 0]:.17g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
