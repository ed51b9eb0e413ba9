"""The outcome of a search."""

from typing import Any

from ._host import Floats


class Result(dict[str, Any]):
    """A dict whose keys are attributes too, as SciPy's results are."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        indent = "\n" + " " * (width + 2)
        lines = (
            f"{key:>{width}}: " + str(value).replace("\n", indent) for key, value in self.items()
        )
        return "\n".join(lines)


class OptimizeResult(Result):
    """With several objectives, `x` and `fun` have a row for each point of the front."""

    x: Floats
    fun: Any
    variables: dict[str, Any]
    """`x` by name. A variable of one value is a number."""
    success: bool
    """The run reached its end, and `x` is feasible. That does not prove an optimum global."""
    status: int
    """The `Status` of the run: 0 for success."""
    message: str
    stop: str | None
    """"converged", "target", "stall", "cancelled" or the budget that was spent."""
    nit: int
    nfev: int
    constraints: Floats
    """With one objective: the inequalities, met at 0 or below, and then the equalities."""
    violation: float
    seconds: float
    device: str | None
    precision: str | None


def by_name(x: Floats, lengths: dict[str, int]) -> dict[str, Any]:
    """Splits the last axis among the variables."""
    found, start = {}, 0
    for name, length in lengths.items():
        found[name] = x[..., start][()] if length == 1 else x[..., start : start + length]
        start += length
    return found
