// The typed arrays that the library knows, and their names there.

import { invalid } from "./error.js";

export type Floats = Float32Array | Float64Array;
export type Integers = Uint32Array | Int32Array | BigUint64Array | BigInt64Array;
/** Bytes are for storage and for flags. No operation computes with them. */
export type Elements = Floats | Integers | Uint8Array;
/** Numbers that are converted to binary64: a plain array will do. */
export type Numbers = ArrayLike<number>;

/** The class of a typed array, such as `Float32Array`. */
export interface ElementsType<T extends Elements> {
  new (length: number): T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

const NAMES = new Map<ElementsType<Elements>, string>([
  [Float32Array, "f32"],
  [Float64Array, "f64"],
  [Uint32Array, "u32"],
  [Int32Array, "i32"],
  [BigUint64Array, "u64"],
  [BigInt64Array, "i64"],
  [Uint8Array, "u8"],
]);

export function nameOf(type: ElementsType<Elements>): string {
  const name = NAMES.get(type);
  if (!name) throw refusal(type?.name);
  return name;
}

/** By its tag, since an array may be a subclass's, or come from another frame. */
export function typeOfElements<T extends Elements>(array: T): ElementsType<T> {
  const tag = array?.[Symbol.toStringTag];
  const type = [...NAMES.keys()].find(({ name }) => name === tag);
  if (!type) throw refusal(tag ?? array?.constructor?.name ?? array);
  return type as ElementsType<T>;
}

function refusal(given: unknown): Error {
  const known = [...NAMES.keys()].map(({ name }) => name).join(", ");
  return invalid(`an array must be one of ${known}, not ${given}`);
}

/** A typed array of a plain one, whose values must stay as they are. */
function exactly<T extends Float64Array | Uint32Array>(
  type: ElementsType<T>,
  name: string,
  values: Numbers,
): T {
  if (typeof values !== "object" || typeof values?.length !== "number") {
    throw invalid(`${name} must be an array of numbers`);
  }
  const copy = new type(values.length);
  for (let at = 0; at < copy.length; at++) {
    const value = values[at];
    copy[at] = typeof value === "number" ? value : Number.NaN;
    if (!Object.is(copy[at], value) && copy[at] !== value) {
      throw invalid(
        `${name}[${at}] is ${value} (${typeof value}), which a ${type.name} cannot hold`,
      );
    }
  }
  return copy;
}

export function doubles(name: string, values: Numbers | number): Float64Array {
  if (values instanceof Float64Array) return values;
  return exactly(Float64Array, name, typeof values === "number" ? [values] : values);
}

export function indices(name: string, values: Numbers): Uint32Array {
  return values instanceof Uint32Array ? values : exactly(Uint32Array, name, values);
}

/** The library takes one count for several arrays, and cannot see where each ends. */
export function requireLength(name: string, array: { length: number }, length: number): void {
  if (array.length !== length) throw invalid(`${name} has ${array.length} elements, not ${length}`);
}

/** How many rows of `width` an array has. */
export function rowsOf(name: string, array: { length: number }, width: number): number {
  if (!(width > 0) || array.length % width) {
    throw invalid(`${name} has ${array.length} elements, which are not whole rows of ${width}`);
  }
  return array.length / width;
}
