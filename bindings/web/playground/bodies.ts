// Two disc galaxies that fall past each other.

import { DeviceArray, energy, leapfrog } from "zekit";
import { type Start, show } from "./page.js";
import { skyOf } from "./sky.js";

const FORCES = { softening: 0.08 };
const STEP = 0.01;
const STEPS_IN_FRAME = 2;
const STEPS_BETWEEN_ENERGIES = 20;
/** The core's mass is 1. */
const DISC_MASS = 0.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Each is a core and a tilted disc in orbit around it, and is the other turned half round. */
function galaxies(count: number) {
  const [positions, velocities, masses] = [
    new Float32Array(3 * count),
    new Float32Array(3 * count),
    new Float32Array(count),
  ];
  const half = count / 2;
  for (let body = 0; body < count; body++) {
    const [index, side] = [body % half, body < half ? 1 : -1];
    const radius = index && 0.15 + (0.75 * index) / half;
    const inside = 1 + (DISC_MASS * index) / half;
    const speed = radius * Math.sqrt(inside / (radius ** 2 + FORCES.softening ** 2) ** 1.5);
    const [cos, sin] = [Math.cos(index * GOLDEN_ANGLE), Math.sin(index * GOLDEN_ANGLE)];
    const tilted = (x: number, y: number, [u, v]: [number, number]) => [
      side * (u + x),
      side * (v + 0.8 * y),
      0.6 * y,
    ];
    positions.set(tilted(radius * cos, radius * sin, [-1.5, -0.6]), 3 * body);
    velocities.set(tilted(-speed * sin, speed * cos, [0.25, -0.2]), 3 * body);
    masses[body] = index ? DISC_MASS / half : 1;
  }
  return { positions, velocities, masses };
}

export const startBodies: Start = async (device) => {
  const count = device.properties.isCpu ? 1536 : 8192;
  const start = galaxies(count);
  const bodies = {
    positions: await DeviceArray.from(device, start.positions),
    velocities: await DeviceArray.from(device, start.velocities),
    masses: await DeviceArray.from(device, start.masses),
  };
  const total = () => energy(device, bodies, FORCES).then((it) => it.kinetic + it.potential);
  const first = await total();
  const draw = skyOf(bodies.positions);
  let steps = 0;
  show({ "body-count": count, steps, energy: first, drift: 0 });

  return {
    async advance() {
      await leapfrog(device, bodies, { ...FORCES, step: STEP, steps: STEPS_IN_FRAME });
      await draw();
      steps += STEPS_IN_FRAME;
      if (steps % STEPS_BETWEEN_ENERGIES === 0) {
        const now = await total();
        show({ energy: now, drift: Math.abs(now / first - 1) });
      }
      show({ steps });
    },
    async free() {
      await Promise.all(Object.values(bodies).map((array) => array.free()));
    },
  };
};
