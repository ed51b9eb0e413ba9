"""Forces between all pairs of bodies.

The `law` "gravity" takes positions in three dimensions, and "repulsion" in two. Work is done in
float32 if the positions are, and otherwise in float64.
"""

from operator import index
from typing import Any

from . import _host as host
from . import _native as native
from ._errors import InvalidArgumentError
from ._host import F64, type_name
from ._workspace import (
    ABSENT,
    Operand,
    Where,
    beside,
    copied,
    fetched,
    operation,
    result,
    rows,
    run,
)

__all__ = ["accelerations", "energy", "leapfrog"]

# C takes the length of a row from the law.
_DIMENSIONS = {"gravity": 3, "repulsion": 2}
# A long run is cut into calls of this much work, between which Ctrl-C is heard. Each computes the
# forces once more, which the least number of steps makes up for.
_PAIRS_IN_A_CALL, _LEAST_STEPS, _PAIRS_IN_AN_EMPTY_STEP = 10**10, 64, 1000


def _bodies(positions: Any, masses: Any, law: str) -> tuple[Operand, Operand]:
    if law not in _DIMENSIONS:
        raise InvalidArgumentError(f"the law is {' or '.join(_DIMENSIONS)}, not {law!r}")
    positions = rows(positions, "the positions")
    host.require_shape("the positions", positions.shape, (len(positions), _DIMENSIONS[law]))
    return positions, _each(positions, masses, (len(positions),), "the masses")


def _each(positions: Operand, given: Any, shape: tuple[int, ...], name: str) -> Operand:
    array = beside(positions, given, positions.dtype, name)
    host.require_shape(name, array.shape, shape)
    return array


def _force(positions: Operand, law: str, constant: float, softening: float) -> tuple[Any, ...]:
    return type_name(positions.dtype), law, float(constant), float(softening)


@operation
def accelerations(
    positions: Any,
    /,
    masses: Any,
    *,
    law: str = "gravity",
    constant: float = 1.0,
    softening: float = 0.0,
    out: Any = None,
    device: Where = None,
) -> Operand:
    """The force on each body over its mass."""
    positions, masses = _bodies(positions, masses, law)
    found = result(positions, positions.shape, positions.dtype, out)
    arguments = *_force(positions, law, constant, softening), positions, masses, len(masses), found
    run(native.nbody_accelerations, native.nbody_accelerations_buffers, device, *arguments)
    return found


def energy(
    positions: Any,
    velocities: Any,
    masses: Any,
    *,
    law: str = "gravity",
    constant: float = 1.0,
    softening: float = 0.0,
    out: Any = None,
    device: Where = None,
) -> Any:
    """The kinetic and the potential energy, as two float64. Bodies at rest have None."""
    positions, masses = _bodies(positions, masses, law)
    if velocities is None:
        velocities = ABSENT
    else:
        velocities = _each(positions, velocities, positions.shape, "the velocities")
    found = result(positions, (2,), F64, out)
    force = _force(positions, law, constant, softening)
    arguments = *force, positions, velocities, masses, len(masses), found
    run(native.nbody_energy, native.nbody_energy_buffers, device, *arguments)
    return fetched(found, device) if out is None else found


def leapfrog(
    positions: Any,
    velocities: Any,
    masses: Any,
    dt: float,
    steps: int = 1,
    *,
    law: str = "gravity",
    constant: float = 1.0,
    softening: float = 0.0,
    out: tuple[Any, Any] = (None, None),
    device: Where = None,
) -> tuple[Any, Any]:
    """The positions and velocities after kick-drift-kick steps. `out` may be the inputs."""
    positions, masses = _bodies(positions, masses, law)
    velocities = _each(positions, velocities, positions.shape, "the velocities")
    moved = copied([positions, velocities], out, device, masses)
    arguments = *_force(positions, law, constant, softening), *moved, masses, len(masses), float(dt)
    most = max(_PAIRS_IN_A_CALL // (len(masses) ** 2 + _PAIRS_IN_AN_EMPTY_STEP), _LEAST_STEPS)
    for left in range(index(steps), 0, -most) or [steps]:
        run(
            native.nbody_leapfrog,
            native.nbody_leapfrog_buffers,
            device,
            *arguments,
            min(left, most),
        )
    return moved[0], moved[1]
