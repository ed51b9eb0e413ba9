// Turns JavaScript's values into the C API's arguments, and its outputs and statuses back.

import { statusNames } from "../enums.js";
import { type ErrorCode, invalid, ZekitError } from "../error.js";
import { type Library, library, type Raw } from "./library.js";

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

const encoder = new TextEncoder();

/** A function of the C API. `inputs` lists `name:kind`, and `outputs` lists kinds. */
export function declare<A extends unknown[], R>(name: string, inputs: string, outputs: string) {
  const parameters = words(inputs).map((input) => input.split(":") as [string, string]);
  const results = words(outputs);
  return async (...values: A): Promise<R> => {
    // Once it is loaded nothing is awaited here, so arrays are copied before the caller goes on.
    const found = library();
    const frame = new Frame(found instanceof Promise ? await found : found);
    try {
      const data = values.filter((it, at) => it && parameters[at]?.[1].endsWith("_data"));
      const inBuffers = data.some((it) => !ArrayBuffer.isView(it));
      const args = parameters.flatMap(([name, kind], at) =>
        inBuffers && kind.endsWith("_data")
          ? [bufferOf(name, values[at]), 0]
          : [frame.pass(name, kind, values[at])],
      );
      const read = await frame.call(inBuffers ? `${name}_buffers` : name, args, results);
      return (results.length > 1 ? read : read[0]) as R;
    } finally {
      frame.release();
    }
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

/** The memory of one call's arguments. */
class Frame {
  #library: Library;
  #blocks: [address: number, bytes: number][] = [];
  #written: [address: number, array: ArrayBufferView][] = [];

  constructor(library: Library) {
    this.#library = library;
  }

  pass(name: string, kind: string, value: unknown): Raw {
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
      return this.#copy(encoder.encode(`${value}\0`));
    }
    if (!ArrayBuffer.isView(value)) throw invalid(`${name} must be a typed array`);
    const address = this.#copy(bytesOf(value));
    if (kind.startsWith("inout")) this.#written.push([address, value]);
    return address;
  }

  call(name: string, args: Raw[], results: string[]): Promise<unknown[]> {
    const { heap, exports } = this.#library;
    const outputs = this.#allocate(8 * results.length);
    const places = results.map((_, at) => outputs + 8 * at);
    return this.#library.call(name, [...args, ...places], (status) => {
      if (status !== 0) {
        const code = statusNames[status] as ErrorCode;
        throw new ZekitError(code, heap.text(exports.zekit_last_error()));
      }
      for (const [address, array] of this.#written) {
        bytesOf(array).set(heap.bytes(address, array.byteLength));
      }
      return results.map((kind, at) => this.#read(kind, outputs + 8 * at));
    });
  }

  release(): void {
    for (const block of this.#blocks) this.#library.exports.deallocate(...block);
  }

  #read(kind: string, address: number): unknown {
    const view = this.#library.heap.view(address);
    if (kind === "f64") return view.getFloat64(0, true);
    if (kind === "u64") return Number(view.getBigUint64(0, true));
    if (kind === "i32") return view.getInt32(0, true);
    const word = view.getUint32(0, true);
    if (kind === "text") return word ? this.#library.heap.text(word) : "";
    return word;
  }

  #allocate(bytes: number): number {
    const address = bytes < 2 ** 31 ? this.#library.exports.allocate(bytes) >>> 0 : 0;
    if (!address) throw new ZekitError("out-of-memory", `the host cannot spare ${bytes} bytes`);
    this.#blocks.push([address, bytes]);
    return address;
  }

  #copy(bytes: Uint8Array): number {
    const address = this.#allocate(bytes.length);
    this.#library.heap.bytes(address, bytes.length).set(bytes);
    return address;
  }
}
