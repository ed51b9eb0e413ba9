// Stable sorts. NaNs come last in either order.

import type { Device } from "./device.js";
import { type Beside, elementOf, produce } from "./device-array.js";
import { requireLength } from "./elements.js";
import * as native from "./native.js";
import { refuseUnknown } from "./options.js";
import type { Values } from "./primitives.js";

export type Order = "ascending" | "descending";

/** Sorts the keys in place, and moves any values with them. */
export async function sort(
  device: Device,
  keys: Values,
  { order = "ascending", values, ...rest }: { order?: Order; values?: Values } = {},
): Promise<void> {
  refuseUnknown("a sort", rest);
  const leading = [device.workspace, elementOf(keys), keys] as const;
  if (!values) return native.sort(...leading, keys.length, order);
  requireLength("values", values, keys.length);
  return native.sortPairs(...leading, elementOf(values), values, keys.length, order);
}

/** The indices that would sort the keys. */
export async function argsort<A extends Values>(
  device: Device,
  keys: A,
  { order = "ascending", ...rest }: { order?: Order } = {},
): Promise<Beside<A, Uint32Array>> {
  refuseUnknown("a sort", rest);
  return produce(keys, Uint32Array, keys.length, (indices) =>
    native.argsort(device.workspace, elementOf(keys), keys, keys.length, order, "u32", indices),
  );
}
