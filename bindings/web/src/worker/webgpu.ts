// The functions that src/backend/browser/imports.rs declares and describes. The page has the
// GPUDevice, so each is passed on. Commands do not wait for it: their failures show at the next mark.

import { type ErrorCode, ZekitError } from "../error.js";
import type { Remote } from "../runtime/channel.js";
import type { Page } from "../runtime/library.js";
import { jspi } from "../runtime/thread.js";
import type { Heap } from "./heap.js";

/** The first is -1, and any other failure follows the last. */
const FAILURES: ErrorCode[] = ["invalid-argument", "out-of-memory", "device-lost", "unsupported"];

export function webgpuImports(
  heap: Heap,
  page: Remote<Page>,
  obstacle: string | undefined,
): WebAssembly.ModuleImports {
  let message = "";
  let count = 0;
  const unused: number[] = [];
  const newId = () => unused.pop() ?? ++count;
  const words = (address: number, length: number) => heap.words(address, length).slice();

  /** No exception may pass through Wasm, which could not clean up after it. */
  function failure(error: unknown): number {
    message = error instanceof Error ? error.message : String(error);
    const index = error instanceof ZekitError ? FAILURES.indexOf(error.code) : -1;
    return -1 - (index < 0 ? FAILURES.length : index);
  }

  function sending<A extends number[]>(send: (...args: A) => unknown) {
    return (...args: A) => {
      try {
        send(...args);
        return 0;
      } catch (error) {
        return failure(error);
      }
    };
  }

  function waiting<A extends number[]>(ask: (...args: A) => number | Promise<number>) {
    if (!jspi) return () => failure(obstacle);
    const answer = async (...args: A) => ask(...args);
    return new jspi.Suspending(((...args: A) => answer(...args).catch(failure)) as never);
  }

  /** Numbering an object here saves waiting for it. */
  function named(make: (id: number) => unknown): number {
    const id = newId();
    make(id);
    return id;
  }

  function making<A extends number[]>(make: (id: number, ...args: A) => unknown) {
    return waiting(async (...args: A) => {
      const id = newId();
      try {
        await make(id, ...args);
        return id;
      } catch (error) {
        unused.push(id);
        throw error;
      }
    });
  }

  return {
    discover: waiting(async () => {
      const { name, vendor, isGpu } = await page.discover();
      message = `${name}\n${vendor}`;
      return Number(isGpu);
    }),
    max_buffer: waiting(page.maxBuffer),
    group_memory: waiting(page.groupMemory),
    message: (to: number, capacity: number) => {
      const text = new TextEncoder().encode(message);
      heap.bytes(to, capacity).set(text.subarray(0, capacity));
      return text.length;
    },
    open: making(page.open),
    allocate: making(page.allocate),
    wrap: making(page.wrap),
    compile: making((id, device: number, text: number, bytes: number) =>
      page.compile(id, device, heap.text(text, bytes)),
    ),
    list: (device: number) => named((id) => page.list(id, device)),
    launch: sending(
      (
        list: number,
        program: number,
        groups: number,
        places: number,
        placeCount: number,
        values: number,
        valueCount: number,
      ) =>
        page.launch(
          list,
          program,
          words(groups, 3),
          words(places, 2 * placeCount),
          words(values, valueCount),
        ),
    ),
    copy: sending(page.copy),
    clear: sending(page.clear),
    submit: sending(page.submit),
    write: sending((to: number, at: number, from: number, bytes: number) =>
      page.write(to, at, heap.bytes(from, bytes).slice()),
    ),
    read: sending(page.read),
    mark: (device: number) => named((id) => page.mark(id, device)),
    wait: waiting(page.wait),
    seconds: waiting(page.seconds),
    release: (id: number) => {
      page.release(id);
      unused.push(id);
    },
  };
}
