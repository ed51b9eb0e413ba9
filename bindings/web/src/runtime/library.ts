// Loading the library. It runs in a worker, so that no call can hold up the page.

import { invalid, ZekitError } from "../error.js";
import { obstacle } from "../webgpu/adapter.js";
import { webgpuCalls } from "../webgpu/calls.js";
import { type Instance, instanceFor } from "../worker/instance.js";
import { Channel, listen, type Port, type Remote } from "./channel.js";
import { nodeModule } from "./node.js";
import { spawn } from "./spawn.js";

/** The Wasm file: where it is, its bytes, or a module compiled from them. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;
/** What the page does for the library. */
export type Page = ReturnType<typeof webgpuCalls> & { log: typeof log };

const CONSOLE_LEVELS = ["error", "warn", "info", "debug", "debug"] as const;
const NO_WORKER =
  "zekit cannot start its worker, so long calls may hold up this thread. " +
  "Give `load` the URL of zekit/worker.js, and let the content security policy allow it.";

let loading: Promise<Remote<Instance>> | undefined;

/**
 * Loads the Wasm file, and the script `zekit/worker.js`, from places of your own. Without this, the
 * first call finds them by itself.
 */
export async function load(source?: WasmSource, worker?: string | URL): Promise<void> {
  if ((source || worker) && loading) throw invalid("the Wasm file is loaded already");
  await library(source, worker);
}

export function library(source?: WasmSource, worker?: string | URL): Promise<Remote<Instance>> {
  loading ??= start(source ?? new URL("../zekit.wasm", import.meta.url), worker).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function start(source: WasmSource, script?: string | URL): Promise<Remote<Instance>> {
  const module = await compile(source);
  const worker = await spawn(script);
  if (!worker) console.warn(NO_WORKER);
  const page: Page = { ...webgpuCalls((address, data) => instance.store(address, data)), log };
  const instance: Remote<Instance> = worker ? connect(worker, page) : instanceFor(page);
  try {
    await instance.start(module, obstacle());
    return instance;
  } catch (error) {
    worker?.terminate?.();
    throw error;
  }
}

function connect(worker: Port, page: Page): Remote<Instance> {
  // An idle worker must not keep Node's process alive.
  const channel = new Channel<Instance>(worker, (isBusy) => worker[isBusy ? "ref" : "unref"]?.());
  channel.serve(page);
  listen(worker, "error", ({ message }: Error) =>
    channel.fail(new ZekitError("internal-error", `zekit's worker has stopped: ${message}`)),
  );
  return channel.other;
}

function log(level: number, line: string): void {
  console[CONSOLE_LEVELS[level - 1] ?? "log"](line);
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) {
    return WebAssembly.compile(source as BufferSource);
  }
  const files = nodeModule("fs/promises");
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
