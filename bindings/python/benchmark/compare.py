"""Times calls from Python beside the same calls from C, and prints a JSON line for each.

Run it from the repository's root, with the wheel installed. It needs a C compiler.
"""

import ctypes
import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import zekit
from zekit import _native as native

HERE = Path(__file__).resolve().parent
ROUNDS, SECONDS_IN_A_ROUND = 100, 0.001


class Case(NamedTuple):
    name: str
    python: Callable[[], object]
    x: NDArray[np.float64]
    out: NDArray[Any]
    handle: int | None = None


def compiled(folder: str) -> ctypes.CDLL:
    """It is linked to the package's own library, so both sides share handles and threads."""
    package, output = Path(zekit.__file__).parent, f"{folder}/calls.so"
    include = f"-I{HERE.parents[2] / 'include'}"
    link = f"-L{package}", "-lzekit", f"-Wl,-rpath,{package}"
    command = ["cc", "-O2", "-shared", "-fPIC", include, str(HERE / "calls.c"), *link]
    subprocess.run([*command, "-o", output], check=True)
    return ctypes.CDLL(output)


def cases(is_large: bool) -> Iterator[Case]:
    """Large results go to `out`, as C's do; small ones are allocated, as they usually are."""
    rng, one = np.random.default_rng(1), np.empty(1)

    def case(name: str, x: NDArray[np.float64], out: NDArray[Any]) -> Case:
        function = partial(getattr(zekit, name), x)
        return Case(name, partial(function, out=out) if is_large else function, x, out)

    x = rng.random(1 << 23 if is_large else 16)
    yield Case("sum", partial(zekit.sum, x), x, one)
    yield case("cumsum", x, np.empty_like(x))
    yield case("argsort", x[: 1 << 19], np.empty(min(len(x), 1 << 19), np.int64))
    points = x.reshape(-1, 4)[:3000]
    yield case("pdist", points, np.empty(len(points) * (len(points) - 1) // 2))
    points = x.reshape(-1, 4)[:20_000]
    yield case("pareto_ranks", points, np.empty(len(points), np.uint32))
    front = (points / np.linalg.norm(points, axis=1, keepdims=True))[:8000]
    yield Case("hypervolume", partial(zekit.hypervolume, front, np.full(4, 2.0)), front, one)

    buffer = zekit.to_device(x, device="cpu")
    yield Case("write_buffer", partial(buffer.write, x), x, one, buffer._memory._handle)
    kernel = zekit.Kernel("size n, f64 x[n]", "x = sqrt(x)", device="cpu").set(len(x), buffer)
    yield Case("kernel", kernel, x, one, kernel._handle)
    yield Case("launch", partial(zekit.default_queue.launch, kernel), x, one, kernel._handle)

    network, currents = zekit.Network(device="cpu"), x[: 1 << 20]
    cells = network.add_neurons("cells", len(currents), "lif")
    steps, handle = x[: 10 if is_large else 1], network._handle
    yield Case("network_step", partial(network.step, len(steps)), steps, one, handle)
    yield Case("network_set", partial(setattr, cells, "I", currents), currents, one, handle)
    values = currents.copy()
    yield Case("network_get", partial(cells.get, "I", values), currents, values, handle)
    yield Case("network_get:new", partial(getattr, cells, "I"), currents, values, handle)

    if is_large:
        problem = zekit.Problem()
        problem.add_variable("x", -5.12, 5.12, 128)
        problem.add_objective("sum(x^2 - 10*cos(2*pi*x) + 10)")
        optimizer, for_c = (
            zekit.Optimizer(problem, "pso", device="cpu", population=4096, generations=10)
            for _ in range(2)
        )
        # C's side is spared the callback through which Python hears signals.
        native.optimizer_set_progress_callback(for_c._handle, None, None)

        def search() -> None:
            optimizer.reset()
            optimizer.run()

        yield Case("search", search, one, one, for_c._handle)


def measure(library: ctypes.CDLL, case: Case) -> dict[str, Any]:
    """The best of rounds that take turns, so that both sides meet the same noise."""
    function, size, pointer = library[case.name.partition(":")[0]], ctypes.c_size_t, ctypes.c_void_p
    function.restype, function.argtypes = ctypes.c_double, [size, pointer, size, pointer, pointer]
    arguments = case.x.ctypes.data, case.x.size, case.out.ctypes.data, case.handle
    timer = timeit.Timer(case.python)
    calls = max(int(SECONDS_IN_A_ROUND / min(timer.repeat(2, 1))), 1)
    rounds = [(function(calls, *arguments), timer.timeit(calls) / calls) for _ in range(ROUNDS)]
    c, python = np.min(rounds, axis=0) * 1e6
    times = {"c_us": c, "python_us": python, "added_us": python - c, "ratio": python / c}
    return {name: round(float(value), 3) for name, value in times.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = compiled(folder)
        for size in "small", "large":
            for case in cases(size == "large"):
                line = {"binding": "python", "call": case.name, "input": size}
                print(json.dumps(line | measure(library, case)), flush=True)


if __name__ == "__main__":
    main()
