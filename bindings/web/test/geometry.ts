// Pareto analysis, distances and N-body, against their definitions.

import * as zekit from "zekit";
import { DeviceArray } from "zekit";
import { type Checks, equal, near, refused, rows, same, sum, uniform } from "./expect.js";

function minus(a: number[], b: number[]): number[] {
  return a.map((value, at) => value - (b[at] as number));
}

function dominates(a: number[], b: number[]): boolean {
  return Math.max(...minus(a, b)) <= 0 && Math.min(...minus(a, b)) < 0;
}

export const checks: Checks = {
  async "Pareto ranks and counts"(device) {
    const points = uniform(3 * 300, 4);
    const all = rows(points, 3);
    const ranks = new Map<number[], number>();
    for (const point of all.toSorted((a, b) => sum(a) - sum(b))) {
      const above = [...ranks].filter(([other]) => dominates(other, point));
      ranks.set(point, Math.max(-1, ...above.map(([, rank]) => rank)) + 1);
    }
    const counts = all.map((point) => all.filter((other) => dominates(other, point)).length);
    const how = { objectives: 3 };
    equal(
      await zekit.paretoRanks(device, points, how),
      all.map((it) => ranks.get(it) as number),
    );
    equal(await zekit.dominanceCounts(device, points, how), counts);
    const flags = await zekit.nonDominated(device, await DeviceArray.from(device, points), how);
    equal(
      await flags.read(),
      counts.map((count) => Number(count === 0)),
    );
    await refused(
      zekit.paretoRanks(device, points, { objectives: 7 }),
      "invalid-argument",
      /rows of 7/,
    );
  },

  async "crowding, hypervolume and indicators"(device) {
    const points = Float32Array.of(1, 3, 2, 2, 3, 1);
    const how = { reference: [4, 4], signal: new AbortController().signal };
    equal(await zekit.crowding(device, points, { objectives: 2 }), [Infinity, 2, Infinity]);
    same(await zekit.hypervolume(device, points, how), 6);
    same(await zekit.hypervolume(device, points, { reference: [4, 0], senses: ["min", "max"] }), 9);
    equal(await zekit.hypervolumeContributions(device, points, how), [1, 1, 1]);
    near(
      (await zekit.hypervolumeEstimate(device, points, { reference: [4, 4], samples: 20000 }))
        .estimate,
      6,
      0.15,
    );
    const shifted = points.map((it) => it - 0.5);
    same(
      await zekit.indicator(device, "epsilon_additive", points, shifted, { objectives: 2 }),
      0.5,
    );
  },

  async "distances and nearest neighbours"(device) {
    const points = uniform(3 * 50, 5);
    const all = rows(points, 3);
    const matrix = all.map((a) => all.map((b) => Math.hypot(...minus(a, b))));
    const how = { dimensions: 3 };
    near(await zekit.distances(device, points, how), matrix.flat(), 1e-6);
    near(
      await zekit.distances(device, points.subarray(0, 6), { ...how, to: points }),
      matrix.slice(0, 2).flat(),
      1e-6,
    );
    near(
      await zekit.condensedDistances(device, points, how),
      matrix.flatMap((row, at) => row.slice(at + 1)),
      1e-6,
    );
    const closest = matrix.map((row) => row.indexOf(Math.min(...row.filter(Boolean))));
    equal((await zekit.nearest(device, points, { ...how, k: 1 })).indices, closest);
    equal((await zekit.nearest(device, points, { ...how, k: 1, among: points })).indices, [
      ...all.keys(),
    ]);
  },

  async "accelerations follow Newton's law"(device) {
    const bodies = { positions: uniform(3 * 300, 6), masses: uniform(300, 7) };
    const all = rows(bodies.positions, 3);
    const expected = all.flatMap((own) =>
      [0, 1, 2].map((axis) =>
        sum(
          all.map((other, at) => {
            const offset = minus(other, own);
            return (
              ((bodies.masses[at] as number) * (offset[axis] as number)) /
              Math.hypot(...offset, 0.1) ** 3
            );
          }),
        ),
      ),
    );
    near(await zekit.accelerations(device, bodies, { softening: 0.1 }), expected, 2e-3);
  },

  async "two bodies swap places in half an orbit"(device) {
    const bodies = {
      positions: await DeviceArray.from(device, Float32Array.of(1, 0, 0, -1, 0, 0)),
      velocities: await DeviceArray.from(device, Float32Array.of(0, 0.5, 0, 0, -0.5, 0)),
      masses: await DeviceArray.from(device, Float32Array.of(1, 1)),
    };
    await zekit.leapfrog(device, bodies, {
      step: Math.PI / 100,
      steps: 200,
      signal: new AbortController().signal,
    });
    near(await bodies.positions.read(), [-1, 0, 0, 1, 0, 0], 2e-3);
    near(Object.values(await zekit.energy(device, bodies)), [0.25, -0.5], 1e-3);
  },
};
