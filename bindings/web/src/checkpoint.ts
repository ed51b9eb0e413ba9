import * as native from "./native.js";
import { library } from "./runtime/library.js";

/** The bytes of what a `save` function of the library gave. */
export async function takeCheckpoint(
  saved: Promise<[number, number, number]>,
): Promise<Uint8Array> {
  const [checkpoint, address, bytes] = await saved;
  const copy = await (await library()).fetch(address, bytes);
  await native.checkpointFree(checkpoint);
  return copy;
}
