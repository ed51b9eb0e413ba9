// The one instance of the Wasm file. src/host.rs declares what it imports as "host".

import { invalid, ZekitError } from "../error.js";
import { webgpuImports } from "../webgpu/imports.js";
import { Heap } from "./heap.js";
import { jspi, now, STEP_SECONDS, shareThread } from "./thread.js";

/** The Wasm file: where it is, its bytes, or a module compiled from them. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;
export type Raw = number | bigint;

interface Exports {
  memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  deallocate(address: number, bytes: number): void;
  one_slice(): number;
  zekit_last_error(): number;
  zekit_version(): number;
  zekit_fit_cancel(fit: number): number;
  zekit_cancellation_request(cancellation: number): number;
}

const CONSOLE_LEVELS = ["error", "warn", "info", "debug", "debug"] as const;

export class Library {
  readonly heap = new Heap();
  /** Call these directly only if they never wait. */
  exports!: Exports;
  #entries = new Map<string, (...args: Raw[]) => number | Promise<number>>();
  #last: Promise<unknown> = Promise.resolve();
  #panic: string | undefined;
  #crash: ZekitError | undefined;

  async instantiate(module: WebAssembly.Module): Promise<this> {
    const host = {
      now,
      pause: jspi ? new jspi.Suspending(shareThread) : () => Infinity,
      step_seconds: () => STEP_SECONDS,
      log: (level: number, text: number, bytes: number) =>
        console[CONSOLE_LEVELS[level - 1] ?? "log"](this.heap.text(text, bytes)),
      panicked: (text: number, bytes: number) => {
        this.#panic = this.heap.text(text, bytes);
      },
    };
    const imports = { host, webgpu: webgpuImports(this.heap) };
    this.exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
    this.heap.memory = this.exports.memory;
    return this;
  }

  /** Calls a function after all earlier calls have ended, and then `finish` before any other. */
  call<T>(name: string, args: Raw[], finish: (status: number) => T): Promise<T> {
    const result = this.#last
      .then(shareThread)
      .then(async () => finish(await this.#enter(name, args)));
    this.#last = result.catch(() => {});
    return result;
  }

  async #enter(name: string, args: Raw[]): Promise<number> {
    if (this.#crash) throw this.#crash;
    let entry = this.#entries.get(name);
    if (!entry) {
      const direct = Reflect.get(this.exports, name) as (...args: Raw[]) => number;
      entry = jspi?.promising(direct) ?? direct;
      this.#entries.set(name, entry);
    }
    try {
      return await entry(...args);
    } catch (trap) {
      // Nothing was unwound, so locks may still be held.
      const cause = this.#panic ?? trap;
      this.#crash = new ZekitError(
        "internal-error",
        `zekit failed in ${name} and has stopped: ${cause}`,
      );
      throw this.#crash;
    }
  }
}

let loading: Promise<Library> | undefined;
let loaded: Library | undefined;

/** Loads the Wasm file from a place of your own. Without this, the first call finds it by itself. */
export async function load(source?: WasmSource): Promise<void> {
  if (source && loading) throw invalid("the Wasm file is loaded already");
  await library(source);
}

export function library(source?: WasmSource): Library | Promise<Library> {
  loading ??= compile(source ?? new URL("../zekit.wasm", import.meta.url))
    .then((module) => new Library().instantiate(module))
    .then(
      (library) => (loaded = library),
      (error) => {
        loading = undefined;
        throw error;
      },
    );
  return loaded ?? loading;
}

interface NodeGlobals {
  process?: {
    getBuiltinModule?(name: "fs/promises"): { readFile(at: URL): Promise<BufferSource> };
  };
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) {
    return WebAssembly.compile(source as BufferSource);
  }
  // Unlike an import, this asks nothing of a bundler.
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("fs/promises");
  if (files && String(source).startsWith("file:")) {
    return WebAssembly.compile(await files.readFile(new URL(source)));
  }
  const response = await fetch(source);
  if (!response.ok) {
    throw new ZekitError("file-failed", `cannot fetch ${source}: status ${response.status}`);
  }
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
