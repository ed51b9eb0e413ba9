// The one instance of the Wasm file. src/host.rs declares what it imports as "host".

import { statusNames } from "../enums.js";
import { type ErrorCode, ZekitError } from "../error.js";
import type { Remote } from "../runtime/channel.js";
import type { Page } from "../runtime/library.js";
import { jspi, now, shareThread, TURN_SECONDS } from "../runtime/thread.js";
import { type Allocator, type Argument, Frame, type Raw, type Returned } from "./frame.js";
import { Heap } from "./heap.js";
import { webgpuImports } from "./webgpu.js";

/** These never wait, so they are called directly, even while another call is suspended. */
interface Exports extends Allocator {
  memory: WebAssembly.Memory;
  one_slice(): number;
  zekit_last_error(): number;
  zekit_version(): number;
  zekit_fit_cancel(fit: number): number;
  zekit_cancellation_request(cancellation: number): number;
}

export type Instance = ReturnType<typeof instanceFor>;

/** Without JSPI, `takeMessages` is how a long call hears of a cancel. */
export function instanceFor(page: Remote<Page>, takeMessages?: () => void) {
  const heap = new Heap();
  const entries = new Map<string, (...args: Raw[]) => number | Promise<number>>();
  let exports: Exports;
  let last: Promise<unknown> = Promise.resolve();
  let panic: string | undefined;
  let crash: ZekitError | undefined;

  function pauseInPlace(): number {
    takeMessages?.();
    return now() + TURN_SECONDS;
  }

  const host = {
    now,
    pause: jspi ? new jspi.Suspending(shareThread) : pauseInPlace,
    log: (level: number, text: number, bytes: number) =>
      void page.log(level, heap.text(text, bytes)),
    panicked: (text: number, bytes: number) => {
      panic = heap.text(text, bytes);
    },
  };

  async function enter(name: string, args: Raw[]): Promise<number> {
    let entry = entries.get(name);
    if (!entry) {
      const direct = Reflect.get(exports, name) as (...args: Raw[]) => number;
      entry = jspi?.promising(direct) ?? direct;
      entries.set(name, entry);
    }
    try {
      return await entry(...args);
    } catch (trap) {
      // Nothing was unwound, so locks may still be held.
      const message = `zekit failed in ${name} and has stopped: ${panic ?? trap}`;
      crash = new ZekitError("internal-error", message);
      throw crash;
    }
  }

  async function run(name: string, args: Argument[], outputs: string[]): Promise<Returned> {
    if (crash) throw crash;
    const frame = new Frame(heap, exports);
    try {
      const status = await enter(name, frame.pass(args, outputs));
      if (status === 0) return frame.read();
      throw new ZekitError(statusNames[status] as ErrorCode, heap.text(exports.zekit_last_error()));
    } finally {
      if (!crash) frame.release();
    }
  }

  return {
    /** `obstacle` is why the page can have no WebGPU, if so. */
    async start(module: WebAssembly.Module, obstacle: string | undefined): Promise<void> {
      const imports = { host, webgpu: webgpuImports(heap, page, obstacle) };
      exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
      heap.memory = exports.memory;
    },

    /** Calls a function of the C API, after all earlier calls have ended. */
    call(name: string, args: Argument[], outputs: string[]): Promise<Returned> {
      const result = last.then(shareThread).then(() => run(name, args, outputs));
      last = result.then(
        () => {},
        () => {},
      );
      return result;
    },

    fetch: (address: number, bytes: number) => heap.bytes(address, bytes).slice(),
    store: (address: number, data: Uint8Array) => heap.bytes(address, data.length).set(data),
    version: () => heap.text(exports.zekit_version()),
    oneSlice: () => exports.one_slice(),
    cancelFit: (fit: number) => exports.zekit_fit_cancel(fit),
    cancel: (cancellation: number) => exports.zekit_cancellation_request(cancellation),
  };
}
