import { doubles, type Numbers, requireLength } from "./elements.js";

export interface Bounds {
  /** One number for all its values, or one for each. */
  lower: number | Numbers;
  upper: number | Numbers;
  /** How many values it has: that of a bound that is an array, or else 1. */
  length?: number | undefined;
}

/** Adds a variable or a parameter. */
export async function addBounded(
  name: string,
  { lower, upper, length }: Bounds,
  add: (length: number, lower: number, upper: number) => Promise<void>,
  setBounds: (lower: Float64Array, upper: Float64Array, length: number) => Promise<void>,
): Promise<number> {
  const count = length ?? [lower, upper].find((bound) => typeof bound === "object")?.length ?? 1;
  if (typeof lower === "number" && typeof upper === "number") {
    await add(count, lower, upper);
    return count;
  }
  const spread = (side: string, bound: number | Numbers) => {
    const each =
      typeof bound === "number"
        ? new Float64Array(count).fill(bound)
        : doubles(`${name}.${side}`, bound);
    requireLength(`${name}.${side}`, each, count);
    return each;
  };
  const [lowers, uppers] = [spread("lower", lower), spread("upper", upper)];
  await add(count, 0, 1);
  await setBounds(lowers, uppers, count);
  return count;
}

/** Values by name. A name that has a single value gives a number. */
export type Named = Record<string, number | Float64Array>;

export function byName(
  parts: readonly { name: string; length: number }[],
  values: Float64Array,
): Named {
  let end = 0;
  return Object.fromEntries(
    parts.map(({ name, length }) => {
      end += length;
      return [name, length === 1 ? (values[end - 1] as number) : values.slice(end - length, end)];
    }),
  );
}
