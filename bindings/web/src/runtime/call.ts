// Turns JavaScript's values into the C API's arguments, and its outputs back.

import { invalid, shortage } from "../error.js";
import type { Argument, Raw } from "../worker/frame.js";
import { library } from "./library.js";

/** One of the library's objects. */
export type Handle = number | { readonly handle: number };
/** An array on the host, or a buffer. */
export type Data = ArrayBufferView | { readonly handle: number };

const RANGES = {
  u32: [0n, 2n ** 32n - 1n],
  i32: [-(2n ** 31n), 2n ** 31n - 1n],
  u64: [0n, 2n ** 64n - 1n],
  i64: [-(2n ** 63n), 2n ** 63n - 1n],
} as const;

/** A function of the C API. `inputs` lists `name:kind`, and `outputs` lists kinds. */
export function declare<A extends unknown[], R>(name: string, inputs: string, outputs: string) {
  const parameters = words(inputs).map((input) => input.split(":") as [string, string]);
  const results = words(outputs);
  return async (...values: A): Promise<R> => {
    const data = values.filter((it, at) => it && parameters[at]?.[1].endsWith("_data"));
    const inBuffers = data.some((it) => !ArrayBuffer.isView(it));
    const targets: ArrayBufferView[] = [];
    // Nothing was awaited yet, so arrays are copied before the caller goes on.
    const args = parameters.flatMap(([name, kind], at) => {
      if (inBuffers && kind.endsWith("_data")) return [bufferOf(name, values[at]), 0];
      const given = argument(name, kind, values[at]);
      if (typeof given === "object" && given.isWritten) targets.push(values[at] as ArrayBufferView);
      return [given];
    });
    const called = inBuffers ? `${name}_buffers` : name;
    const { outputs, written } = await (await library()).call(called, args, results);
    for (const [at, target] of targets.entries()) bytesOf(target).set(written[at] as Uint8Array);
    return (results.length > 1 ? outputs : outputs[0]) as R;
  };
}

function words(text: string): string[] {
  return text ? text.split(" ") : [];
}

function bufferOf(name: string, value: unknown): number {
  if (ArrayBuffer.isView(value)) {
    throw invalid(`${name} is a typed array, and another argument is a DeviceArray: use one kind`);
  }
  return handleOf(name, value);
}

function handleOf(name: string, value: unknown): number {
  const handle = typeof value === "object" ? (value as { handle?: unknown })?.handle : (value ?? 0);
  if (typeof handle !== "number") throw invalid(`${name} must be one of zekit's objects`);
  return handle;
}

function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Wasm would wrap a number that is out of range, and drop a fraction. */
function integer(name: string, kind: keyof typeof RANGES, value: unknown): Raw {
  const [least, most] = RANGES[kind];
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  const whole = isWhole ? BigInt(value as Raw) : undefined;
  if (whole === undefined || whole < least || whole > most) {
    throw invalid(`${name} must be a whole number from ${least} to ${most}, not ${String(value)}`);
  }
  return kind.endsWith("64") ? whole : Number(whole);
}

function argument(name: string, kind: string, value: unknown): Argument {
  if (kind in RANGES) return integer(name, kind as keyof typeof RANGES, value);
  if (kind === "handle") return handleOf(name, value);
  if (kind === "f64") {
    if (typeof value !== "number") throw invalid(`${name} must be a number, not ${typeof value}`);
    return value;
  }
  if (value === undefined || value === null) return 0;
  if (kind === "text") {
    if (typeof value !== "string") throw invalid(`${name} must be a string, not ${typeof value}`);
    if (value.includes("\0")) throw invalid(`${name} has a NUL character in it`);
    return value;
  }
  if (!ArrayBuffer.isView(value)) throw invalid(`${name} must be a typed array`);
  return { bytes: copyOf(bytesOf(value)), isWritten: kind.startsWith("inout") };
}

function copyOf(bytes: Uint8Array): Uint8Array {
  // Wasm could not allocate it.
  if (bytes.length >= 2 ** 31) throw shortage(bytes.length);
  try {
    return bytes.slice();
  } catch {
    throw shortage(bytes.length);
  }
}
