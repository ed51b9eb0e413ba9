// Assertions that work in a browser too.

import { type Device, type ErrorCode, ZekitError } from "zekit";

/** Checks by what they show, each to be run on every device. */
export type Checks = Record<string, (device: Device) => Promise<void>>;
type Listed = ArrayLike<number | bigint | string>;

export function holds(condition: unknown, what: string): void {
  if (!condition) throw new Error(`expected that ${what}`);
}

export function same(found: unknown, expected: unknown): void {
  holds(Object.is(found, expected), `${found} is ${expected}`);
}

export function equal(found: Listed, expected: Listed): void {
  same(found.length, expected.length);
  const at = Array.from(found).findIndex((value, at) => !Object.is(value, expected[at]));
  holds(at < 0, `element ${at}, ${found[at]}, is ${expected[at]}`);
}

export function near(
  found: unknown,
  expected: number | ArrayLike<number>,
  tolerance: number,
): void {
  const wanted = typeof expected === "number" ? [expected] : Array.from(expected);
  const values = (typeof found === "object" ? found : [found]) as ArrayLike<number>;
  same(values.length, wanted.length);
  for (const [at, value] of wanted.entries()) {
    holds(
      Math.abs((values[at] as number) - value) <= tolerance,
      `${values[at]} is within ${tolerance} of ${value}`,
    );
  }
}

export async function refused(
  call: Promise<unknown>,
  code: ErrorCode,
  words: RegExp,
): Promise<ZekitError> {
  const error = await call.then(
    () => "success",
    (error) => error,
  );
  holds(
    error instanceof ZekitError && error.code === code && words.test(error.message),
    `"${error}" is ${code}, with ${words}`,
  );
  return error;
}

/** Seeded numbers from 0 to 1, each exact in binary32. */
export function uniform(count: number, seed: number): Float32Array {
  let state = seed;
  return Float32Array.from({ length: count }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  });
}

export function rows(values: ArrayLike<number>, width: number): number[][] {
  const all = Array.from(values);
  return Array.from({ length: all.length / width }, (_, row) =>
    all.slice(row * width, (row + 1) * width),
  );
}

export function sum(values: ArrayLike<number>): number {
  return Array.from(values).reduce((total, value) => total + value, 0);
}
