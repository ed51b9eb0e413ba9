// Reductions, scans, compaction and histograms.

import type { Device } from "./device.js";
import {
  type AnyArray,
  type Beside,
  type DeviceArray,
  elementOf,
  produce,
  summarize,
  typeOf,
} from "./device-array.js";
import {
  type Elements,
  type ElementsType,
  type Floats,
  type Integers,
  requireLength,
} from "./elements.js";
import * as native from "./native.js";

export type Values = AnyArray<Floats | Integers>;
type Flags = AnyArray<Uint8Array | Uint32Array>;
type ElementOf<A> =
  A extends DeviceArray<infer T> ? T[number] : A extends Elements ? A[number] : never;

/** One element. Integer sums wrap, and any NaN is the minimum and the maximum. */
export function reduce<A extends Values>(
  device: Device,
  operation: "sum" | "min" | "max",
  values: A,
): Promise<ElementOf<A>>;
/** The lowest index of the least or the greatest element. */
export function reduce(
  device: Device,
  operation: "argmin" | "argmax",
  values: Values,
): Promise<number>;
export async function reduce(device: Device, operation: string, values: Values): Promise<unknown> {
  const isIndex = operation === "argmin" || operation === "argmax";
  const [result] = await summarize(values, isIndex ? BigUint64Array : typeOf(values), 1, (result) =>
    native.reduce(device.workspace, operation, elementOf(values), values, values.length, result),
  );
  return isIndex ? Number(result) : result;
}

/** The running sums. "exclusive" gives them one place later, after a 0. */
export async function scan<A extends Values>(
  device: Device,
  values: A,
  prefix: "inclusive" | "exclusive" = "inclusive",
): Promise<A> {
  return produce(values, typeOf(values), values.length, (sums) =>
    native.scan(device.workspace, prefix, elementOf(values), values, values.length, sums),
  );
}

/** The values whose flags are not 0 are the first `count` of `kept`. */
export async function compact<A extends Values>(
  device: Device,
  values: A,
  flags: Flags,
): Promise<{ kept: A; count: number }> {
  requireLength("flags", flags, values.length);
  return keep(flags, typeOf(values), (kept, count) =>
    native.compact(
      device.workspace,
      elementOf(values),
      values,
      elementOf(flags),
      flags,
      flags.length,
      kept,
      count,
    ),
  );
}

/** As `compact`, keeping the flags' indices. */
export function compactIndices<A extends Flags>(
  device: Device,
  flags: A,
): Promise<{ kept: Beside<A, Uint32Array>; count: number }> {
  return keep(flags, Uint32Array, (kept, count) =>
    native.compactIndices(device.workspace, elementOf(flags), flags, flags.length, kept, count),
  );
}

async function keep<A>(
  flags: Flags,
  type: ElementsType<Elements>,
  fill: (kept: AnyArray, count: AnyArray) => Promise<void>,
) {
  let count = 0;
  const kept = await produce<AnyArray>(flags, type, flags.length, async (kept) => {
    count = Number((await summarize(flags, BigUint64Array, 1, (found) => fill(kept, found)))[0]);
  });
  return { kept: (ArrayBuffer.isView(kept) ? kept.subarray(0, count) : kept) as A, count };
}

/** Counts the values in equal bins. A bin has its lower edge, and the last its upper one too. */
export async function histogram(
  device: Device,
  values: Values,
  { low, high, bins }: { low: number; high: number; bins: number },
): Promise<number[]> {
  const counts = await summarize(values, BigUint64Array, bins, (counts) =>
    native.histogram(
      device.workspace,
      elementOf(values),
      values,
      values.length,
      low,
      high,
      counts,
      bins,
    ),
  );
  return Array.from(counts, Number);
}
