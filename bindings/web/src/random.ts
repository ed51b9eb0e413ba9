// Filling arrays with random numbers.

import type { Device } from "./device.js";
import { type AnyArray, elementOf, typeOf } from "./device-array.js";
import type { Floats, Integers } from "./elements.js";
import { invalid } from "./error.js";
import * as native from "./native.js";
import { refuseUnknown } from "./options.js";

/** Element `i` is number `position + i` of the seed's sequence. Both default to 0. */
export interface Sequence {
  seed?: number | bigint;
  position?: number | bigint;
}

function leading(device: Device, values: AnyArray, rest: object) {
  refuseUnknown("a distribution", rest);
  return [device.workspace, elementOf(values), values, values.length] as const;
}

/** From `low`, by default 0, up to but not including `high`, by default 1. */
export async function randomUniform(
  device: Device,
  values: AnyArray<Floats>,
  {
    low = 0,
    high = 1,
    seed = 0,
    position = 0,
    ...rest
  }: Sequence & { low?: number; high?: number } = {},
): Promise<void> {
  await native.randomUniform(...leading(device, values, rest), low, high, seed, position);
}

export async function randomNormal(
  device: Device,
  values: AnyArray<Floats>,
  {
    mean = 0,
    deviation = 1,
    seed = 0,
    position = 0,
    ...rest
  }: Sequence & { mean?: number; deviation?: number } = {},
): Promise<void> {
  await native.randomNormal(...leading(device, values, rest), mean, deviation, seed, position);
}

/** Within `range`, both ends included, or else any that the type has. */
export async function randomIntegers<T extends Integers>(
  device: Device,
  values: AnyArray<T>,
  {
    range,
    seed = 0,
    position = 0,
    ...rest
  }: Sequence & { range?: [least: T[number], greatest: T[number]] } = {},
): Promise<void> {
  const ends = range && new (typeOf(values))(2);
  if (ends) {
    ends.set(range as never);
    if (ends[0] !== range[0] || ends[1] !== range[1]) {
      throw invalid(`a ${typeOf(values).name} cannot hold the range ${range.join(" to ")}`);
    }
  }
  await native.randomIntegers(...leading(device, values, rest), ends, seed, position);
}
