import { invalid } from "./error.js";

/** The library's options, by name. It refuses one that it does not know, and suggests another. */
export type Options = Record<string, number | bigint | string | boolean | undefined>;

/** Ends a run early. The call then fails with the signal's reason. */
export interface Abortable {
  signal?: AbortSignal;
}

/** Gives each option to the library, as a number if it takes those. */
export async function setOptions(
  options: object,
  setText: (name: string, text: string) => Promise<void>,
  setNumber?: (name: string, value: number) => Promise<void>,
): Promise<void> {
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === "object" || typeof value === "function") {
      throw invalid(`the option ${name} must be a number or a string`);
    }
    if (typeof value === "number" && setNumber) await setNumber(name, value);
    else if (typeof value === "boolean") await setText(name, value ? "yes" : "no");
    else if (value !== undefined) await setText(name, String(value));
  }
}

/** Refuses a misspelt field, which would otherwise be ignored. `rest` is what destructuring left. */
export function refuseUnknown(what: string, rest: object): void {
  const [name] = Object.keys(rest);
  if (name) throw invalid(`${what} has no field \`${name}\``);
}

/** Runs one long call of the library, which `cancel` ends. */
export async function untilAborted<T>(
  signal: AbortSignal | undefined,
  cancel: () => void,
  call: () => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  signal?.addEventListener("abort", cancel);
  try {
    return await call();
  } finally {
    signal?.removeEventListener("abort", cancel);
    signal?.throwIfAborted();
  }
}
