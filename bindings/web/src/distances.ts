// Distances and nearest neighbours. Points are rows of coordinates.

import type { Device } from "./device.js";
import {
  type AnyArray,
  type Beside,
  elementOf,
  produce,
  requireType,
  typeOf,
} from "./device-array.js";
import { type Floats, rowsOf } from "./elements.js";
import * as native from "./native.js";
import { refuseUnknown } from "./options.js";

type Points = AnyArray<Floats>;

export interface Space {
  dimensions: number;
  /** The default is "euclidean". */
  metric?: "euclidean" | "sqeuclidean" | "manhattan" | "cosine" | "dot";
}

function leading(device: Device, points: Points, space: Space) {
  const { dimensions, metric = "euclidean", ...rest } = space;
  refuseUnknown("a space", rest);
  return [
    device.workspace,
    elementOf(points),
    metric,
    dimensions,
    points,
    rowsOf("points", points, dimensions),
  ] as const;
}

function others(name: string, points: Points, like: Points, { dimensions }: Space) {
  requireType(name, points, typeOf(like));
  return [points, rowsOf(name, points, dimensions)] as const;
}

/** A row for each point: its distance to each of `to`, which are the same points unless given. */
export async function distances<A extends Points>(
  device: Device,
  points: A,
  { to: targets, ...how }: Space & { to?: A },
): Promise<A> {
  const args = leading(device, points, how);
  const to = targets && others("to", targets, points, how);
  return produce(points, typeOf(points), args[5] * (to?.[1] ?? args[5]), (found) =>
    to ? native.distancesBetween(...args, ...to, found) : native.distanceMatrix(...args, found),
  );
}

/** The distances above the diagonal, by rows. */
export async function condensedDistances<A extends Points>(
  device: Device,
  points: A,
  how: Space,
): Promise<A> {
  const args = leading(device, points, how);
  const pairs = Math.abs(args[5] * (args[5] - 1)) / 2;
  return produce(points, typeOf(points), pairs, (found) =>
    native.condensedDistances(...args, found),
  );
}

/** A row for each point: its `k` nearest of `among`, or else of the other points, nearest first. */
export async function nearest<A extends Points>(
  device: Device,
  points: A,
  { k, among: candidates, ...how }: Space & { k: number; among?: A },
): Promise<{ indices: Beside<A, Uint32Array>; distances: A }> {
  const args = leading(device, points, how);
  const among = candidates && others("among", candidates, points, how);
  let distances!: A;
  const indices = await produce<Beside<A, Uint32Array>>(
    points,
    Uint32Array,
    args[5] * k,
    async (indices) => {
      distances = await produce(points, typeOf(points), indices.length, (found) =>
        among
          ? native.nearest(...args, ...among, k, indices, found)
          : native.nearestWithin(...args, k, indices, found),
      );
    },
  );
  return { indices, distances };
}
