"""Count the BBOB problems that `auto` solves to 1e-8 within 10,000 evaluations per dimension.

    python bbob.py LIBRARY [--instances 1-3] [DIMENSION ...]

LIBRARY is the path of libzekit. peers/cpu/bbob.py counts the same for the peers.
"""

import argparse
import ctypes
import json
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_size_t, c_void_p

import cocoex
import numpy as np

BUDGET = 10_000
BatchObjective = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t, c_size_t, c_void_p)


def doubles(address: int, count: int) -> np.typing.NDArray[np.float64]:
    return np.ctypeslib.as_array(ctypes.cast(address, POINTER(c_double)), (count,))


def solves(zekit: ctypes.CDLL, function: cocoex.Problem) -> bool:
    def check(status: int) -> None:
        if status != 0 and not function.final_target_hit:
            raise RuntimeError(zekit.zekit_last_error().decode())

    def evaluate(_: int, points: int, count: int, dims: int, values: int) -> int:
        rows = doubles(points, count * dims).reshape(count, dims)
        doubles(values, count)[:] = [function(row) for row in rows]
        return int(function.final_target_hit)

    problem, optimizer, objective = c_void_p(), c_void_p(), BatchObjective(evaluate)
    budget, bounds = BUDGET * function.dimension, (c_double(-5), c_double(5))
    check(zekit.zekit_problem_new(byref(problem)))
    check(zekit.zekit_problem_add_variable(problem, b"x", c_size_t(function.dimension), *bounds))
    check(zekit.zekit_problem_add_batch_objective(problem, objective, None))
    check(zekit.zekit_optimizer_new(None, problem, b"auto", byref(optimizer)))
    check(zekit.zekit_optimizer_set(optimizer, b"evaluations", c_double(budget)))
    check(zekit.zekit_optimizer_set(optimizer, b"seed", c_double(function.index)))
    check(zekit.zekit_optimizer_run(optimizer))
    check(zekit.zekit_optimizer_free(optimizer))
    check(zekit.zekit_problem_free(problem))
    return bool(function.final_target_hit and function.evaluations <= budget)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("dimensions", nargs="*", default=["5", "10", "20"])
    parser.add_argument("--instances", default="1-3")
    arguments = parser.parse_intermixed_args()
    zekit = ctypes.CDLL(arguments.library)
    zekit.zekit_last_error.restype = zekit.zekit_version.restype = c_char_p
    version = zekit.zekit_version().decode()
    for dims in arguments.dimensions:
        suite = cocoex.Suite("bbob", f"instances: {arguments.instances}", f"dimensions: {dims}")
        solved = sum(solves(zekit, function) for function in suite)
        record = {"workload": f"bbob-{dims}", "peer": "zekit", "version": version}
        print(json.dumps(record | {"solved": solved, "of": len(suite)}), flush=True)


if __name__ == "__main__":
    main()
