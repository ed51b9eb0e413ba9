import type { statusNames } from "./enums.js";

/** The kinds of failure: the C API's statuses, as in "invalid-formula". */
export type ErrorCode = Exclude<(typeof statusNames)[number], "ok">;

/** A call that the library refused or could not finish. */
export class ZekitError extends Error {
  override readonly name = "ZekitError";
  readonly code: ErrorCode;
  /** Where a formula's mistake is. Lines and columns count from 1, in code points. */
  readonly place: { line: number; column: number; length: number } | undefined;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
    const at = code === "invalid-formula" && /\(line (\d+), column (\d+)\)$/m.exec(message);
    const length = /^ *\| *(\^+)/m.exec(message)?.[1]?.length ?? 1;
    this.place = at ? { line: Number(at[1]), column: Number(at[2]), length } : undefined;
  }
}

export function invalid(message: string): ZekitError {
  return new ZekitError("invalid-argument", message);
}

export function shortage(bytes: number): ZekitError {
  return new ZekitError("out-of-memory", `the host cannot spare ${bytes} bytes`);
}

/** The result of `call`, or undefined if it fails with `code`. */
export async function unless<T>(code: ErrorCode, call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof ZekitError && error.code === code) return undefined;
    throw error;
  }
}
