// Pareto analysis. Points are rows of objectives.

import type { Device } from "./device.js";
import {
  type AnyArray,
  type Beside,
  elementOf,
  produce,
  requireType,
  typeOf,
} from "./device-array.js";
import { doubles, type Floats, type Numbers, requireLength, rowsOf } from "./elements.js";
import * as native from "./native.js";
import { type Abortable, refuseUnknown, untilAborted } from "./options.js";
import { borrow } from "./resource.js";
import { library } from "./runtime/library.js";

type Points = AnyArray<Floats>;
type Sense = "min" | "max";

export interface Senses {
  /** For all the objectives, or for each. The default is "min". */
  senses?: Sense | Sense[];
}

export interface Objectives extends Senses {
  /** Values in a row. */
  objectives: number;
}

export interface Reference extends Senses {
  /** The corner that bounds the volume: a value for each objective. */
  reference: Numbers;
}

/** The arguments that every function here starts with. */
function leading(device: Device, points: Points, { objectives, senses, ...rest }: Objectives) {
  refuseUnknown("a Pareto analysis", rest);
  const element = elementOf(points);
  return [
    device.workspace,
    element,
    senses?.toString(),
    objectives,
    points,
    rowsOf("points", points, objectives),
  ] as const;
}

function upTo(device: Device, points: Points, { reference, ...rest }: Reference) {
  const corner = doubles("reference", reference);
  return [...leading(device, points, { ...rest, objectives: corner.length }), corner] as const;
}

/** Each point's front: 0 if no other dominates it. */
export async function paretoRanks<A extends Points>(
  device: Device,
  points: A,
  how: Objectives,
): Promise<Beside<A, Uint32Array>> {
  const args = leading(device, points, how);
  return produce(points, Uint32Array, args[5], (ranks) => native.paretoRanks(...args, ranks));
}

/** 1 for each point that no other dominates. Of equal points, "all" get it or only the "first". */
export async function nonDominated<A extends Points>(
  device: Device,
  points: A,
  { duplicates = "first", ...how }: Objectives & { duplicates?: "first" | "all" },
): Promise<Beside<A, Uint32Array>> {
  const args = leading(device, points, how);
  return produce(points, Uint32Array, args[5], (flags) =>
    native.nonDominated(...args, duplicates, flags),
  );
}

/** How many points dominate each. */
export async function dominanceCounts<A extends Points>(
  device: Device,
  points: A,
  how: Objectives,
): Promise<Beside<A, Uint32Array>> {
  const args = leading(device, points, how);
  return produce(points, Uint32Array, args[5], (counts) => native.dominanceCounts(...args, counts));
}

/** Each point's crowding distance among those of its rank, or without `ranks` among all. */
export async function crowding<A extends Points>(
  device: Device,
  points: A,
  { ranks, ...how }: Objectives & { ranks?: Beside<A, Uint32Array> },
): Promise<A> {
  const args = leading(device, points, how);
  if (ranks) {
    requireType("ranks", ranks, Uint32Array);
    requireLength("ranks", ranks, args[5]);
  }
  return produce(points, typeOf(points), args[5], (found) =>
    native.crowding(...args, ranks, found),
  );
}

/** The exact volume that the points dominate. Its time grows steeply with the objectives. */
export async function hypervolume(
  device: Device,
  points: Points,
  { signal, ...how }: Reference & Abortable,
): Promise<number> {
  const args = upTo(device, points, how);
  return cancellable(signal, (cancellation) => native.hypervolume(...args, cancellation));
}

/** What the hypervolume would lose without each point. */
export async function hypervolumeContributions<A extends Points>(
  device: Device,
  points: A,
  { signal, ...how }: Reference & Abortable,
): Promise<Beside<A, Float64Array>> {
  const args = upTo(device, points, how);
  return produce(points, Float64Array, args[5], (found) =>
    cancellable(signal, (cancellation) =>
      native.hypervolumeContributions(...args, cancellation, found),
    ),
  );
}

/** The hypervolume from random samples, for many objectives. */
export async function hypervolumeEstimate(
  device: Device,
  points: Points,
  { samples, seed = 0, ...how }: Reference & { samples: number; seed?: number | bigint },
): Promise<{ estimate: number; standardError: number }> {
  const args = upTo(device, points, how);
  const [estimate, standardError] = await native.hypervolumeEstimate(...args, samples, seed);
  return { estimate, standardError };
}

/** How far the points are from a reference set. */
export async function indicator<A extends Points>(
  device: Device,
  name: "gd" | "igd" | "igd_plus" | "epsilon_additive",
  points: A,
  referenceSet: A,
  how: Objectives,
): Promise<number> {
  requireType("referenceSet", referenceSet, typeOf(points));
  const count = rowsOf("referenceSet", referenceSet, how.objectives);
  return native.indicator(...leading(device, points, how), referenceSet, count, name);
}

async function cancellable<T>(
  signal: AbortSignal | undefined,
  call: (cancellation?: number) => Promise<T>,
): Promise<T> {
  if (!signal) return call();
  const { cancel } = await library();
  return borrow(native.cancellationNew(), native.cancellationFree, (handle) =>
    untilAborted(
      signal,
      () => cancel(handle),
      () => call(handle),
    ),
  );
}
