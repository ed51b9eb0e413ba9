import type { Device } from "./device.js";
import {
  type AnyArray,
  elementOf,
  produce,
  requireType,
  summarize,
  typeOf,
} from "./device-array.js";
import { type Floats, requireLength } from "./elements.js";
import * as native from "./native.js";
import { type Abortable, refuseUnknown } from "./options.js";
import { now, STEP_SECONDS } from "./runtime/thread.js";

type Values = AnyArray<Floats>;

/** Positions and velocities have a row for each body. */
export interface Bodies<A extends Values = Values> {
  positions: A;
  velocities?: A;
  masses: A;
}

export interface Forces {
  /** "gravity", the default, has three dimensions, and "repulsion" has two. */
  law?: "gravity" | "repulsion";
  /** The default is 1. */
  constant?: number;
  /** The default is 0. */
  softening?: number;
}

function leading(device: Device, { positions, velocities, masses }: Bodies, forces: Forces) {
  const { law = "gravity", constant = 1, softening = 0, ...rest } = forces;
  refuseUnknown("a law of force", rest);
  for (const [name, rows] of Object.entries({ positions, velocities: velocities ?? positions })) {
    requireType(name, rows, typeOf(masses));
    requireLength(name, rows, masses.length * (law === "repulsion" ? 2 : 3));
  }
  return [device.workspace, elementOf(masses), law, constant, softening, positions] as const;
}

export async function accelerations<A extends Values>(
  device: Device,
  bodies: Bodies<A>,
  forces: Forces = {},
): Promise<A> {
  const { positions, masses } = bodies;
  const args = [...leading(device, bodies, forces), masses, masses.length] as const;
  return produce(positions, typeOf(positions), positions.length, (found) =>
    native.nbodyAccelerations(...args, found),
  );
}

export async function energy(
  device: Device,
  bodies: Bodies,
  forces: Forces = {},
): Promise<{ kinetic: number; potential: number }> {
  const { velocities, masses } = bodies;
  const args = [...leading(device, bodies, forces), velocities, masses, masses.length] as const;
  const both = await summarize(masses, Float64Array, 2, (found) =>
    native.nbodyEnergy(...args, found),
  );
  return { kinetic: both[0] as number, potential: both[1] as number };
}

/** Moves the bodies in place, by `steps` kick-drift-kick steps of the time `step`. */
export async function leapfrog(
  device: Device,
  bodies: Required<Bodies>,
  { step, steps = 1, signal, ...forces }: Forces & Abortable & { step: number; steps?: number },
): Promise<void> {
  const { velocities, masses } = bodies;
  const args = [
    ...leading(device, bodies, forces),
    velocities,
    masses,
    masses.length,
    step,
  ] as const;
  // Splitting changes no bit, but each part begins with one more pass over the pairs.
  let part = signal ? 1 : steps;
  let left = steps;
  do {
    signal?.throwIfAborted();
    const [start, count] = [now(), Math.min(part, left)];
    await native.nbodyLeapfrog(...args, count);
    left -= count;
    if (now() - start < STEP_SECONDS / 2) part *= 2;
  } while (left > 0);
}
