// The functions that src/backend/browser/imports.rs declares and describes.

import { type ErrorCode, invalid, ZekitError } from "../error.js";
import type { Heap } from "../runtime/heap.js";
import { jspi } from "../runtime/thread.js";
import {
  isSoftware,
  maxBuffer,
  nameOf,
  obstacle,
  requestAdapter,
  requestDevice,
} from "./adapter.js";
import { List, type Place } from "./list.js";
import { lookUp, register, release } from "./objects.js";
import { read } from "./read.js";
import { type Memory, Session, wholeWords, within } from "./session.js";

/** The first is -1, and any other failure follows the last. */
const FAILURES: ErrorCode[] = ["invalid-argument", "out-of-memory", "device-lost", "unsupported"];

interface Mark {
  session: Session;
  reached: Promise<unknown>;
  seconds?: number;
}

function place(memory: number, offset: number): Place {
  return { memory: lookUp(memory), offset };
}

async function open(own: number): Promise<number> {
  if (own) return register(new Session(lookUp(own)));
  const device = await requestDevice();
  return register(new Session(device), () => device.destroy());
}

async function allocate(device: number, bytes: number): Promise<number> {
  const session = lookUp<Session>(device);
  const buffer = await session.allocate(bytes);
  return register({ session, buffer, bytes } satisfies Memory, () => buffer.destroy());
}

function wrap(device: number, own: number, bytes: number): number {
  const [session, buffer] = [lookUp<Session>(device), lookUp<GPUBuffer>(own)];
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  if ((buffer.usage & usage) !== usage) {
    throw invalid("the GPUBuffer needs the usages STORAGE, COPY_SRC and COPY_DST");
  }
  if (wholeWords(bytes) > buffer.size) {
    throw invalid(`the GPUBuffer has ${buffer.size} bytes, not ${wholeWords(bytes)}`);
  }
  return register({ session, buffer, bytes } satisfies Memory);
}

async function compile(session: Session, code: string): Promise<number> {
  const module = session.watch(() => session.device.createShaderModule({ code }));
  const pipeline = await session.device
    .createComputePipelineAsync({ layout: "auto", compute: { module } })
    .catch(async (error) => {
      // The module's own error has the compiler's log.
      await session.mark();
      session.check();
      throw error;
    });
  return register(pipeline);
}

function mark(device: number): number {
  const session = lookUp<Session>(device);
  const mark: Mark = { session, reached: session.mark().then((it) => (mark.seconds = it)) };
  return register(mark);
}

async function wait(id: number, seconds: number): Promise<number> {
  const mark = lookUp<Mark>(id);
  // Even a poll must let the browser deliver its news.
  const isReached = mark.seconds !== undefined || (await within(seconds, mark.reached));
  mark.session.check();
  return Number(isReached);
}

export function webgpuImports(heap: Heap): WebAssembly.ModuleImports {
  let message = "";
  let found: GPUAdapter;
  const holder = (device: number) => (device ? lookUp<Session>(device).device : found);

  function failure(error: unknown): number {
    message = error instanceof Error ? error.message : String(error);
    const index = error instanceof ZekitError ? FAILURES.indexOf(error.code) : -1;
    return -1 - (index < 0 ? FAILURES.length : index);
  }

  /** No exception may pass through Wasm, which could not clean up after it. */
  function guarded<A extends number[]>(work: (...args: A) => unknown) {
    return (...args: A) => {
      try {
        return work(...args) ?? 0;
      } catch (error) {
        return failure(error);
      }
    };
  }

  function waiting<A extends number[]>(work: (...args: A) => Promise<number>) {
    if (!jspi) return () => failure(obstacle());
    return new jspi.Suspending(((...args: A) => work(...args).catch(failure)) as never);
  }

  function onList<A extends number[]>(work: (list: List, ...args: A) => void) {
    return guarded((id: number, ...args: A) => {
      const list = lookUp<List>(id);
      list.session.watch(() => work(list, ...args));
    });
  }

  function onPlace(work: (place: Place, address: number, bytes: number) => void) {
    return guarded((memory: number, offset: number, address: number, bytes: number) =>
      lookUp<Memory>(memory).session.watch(() => work(place(memory, offset), address, bytes)),
    );
  }

  return {
    discover: waiting(async () => {
      const adapter = await requestAdapter();
      message = `${nameOf(adapter.info)}\n${adapter.info.vendor}`;
      found = adapter;
      return Number(!isSoftware(adapter.info));
    }),
    max_buffer: (device: number) => maxBuffer(holder(device)),
    group_memory: (device: number) => holder(device).limits.maxComputeWorkgroupStorageSize,
    message: (to: number, capacity: number) => {
      const text = new TextEncoder().encode(message);
      heap.bytes(to, capacity).set(text.subarray(0, capacity));
      return text.length;
    },
    open: waiting(open),
    allocate: waiting(allocate),
    wrap: guarded(wrap),
    compile: waiting((device: number, text: number, bytes: number) =>
      compile(lookUp(device), heap.text(text, bytes)),
    ),
    list: guarded((device: number) => {
      const list = new List(lookUp(device));
      return register(list, () => list.destroy());
    }),
    launch: onList(
      (
        list,
        program: number,
        groups: number,
        bindings: number,
        count: number,
        words: number,
        length: number,
      ) => {
        const places = Array.from({ length: count }, (_, at) =>
          place(...([...heap.words(bindings + 8 * at, 2)] as [number, number])),
        );
        const grid = [...heap.words(groups, 3)] as [number, number, number];
        list.launch(lookUp(program), grid, places, heap.words(words, length));
      },
    ),
    copy: onList((list, from: number, start: number, to: number, at: number, bytes: number) =>
      list.copy(place(from, start), place(to, at), bytes),
    ),
    clear: onList((list, to: number, at: number, bytes: number) =>
      list.clear(place(to, at), bytes),
    ),
    submit: onList((list) => list.submit()),
    write: onPlace(({ memory, offset }, from, bytes) =>
      memory.session.device.queue.writeBuffer(memory.buffer, offset, heap.bytes(from, bytes)),
    ),
    read: onPlace((from, to, bytes) =>
      read(from, bytes, (data) => heap.bytes(to, bytes).set(data)),
    ),
    mark: guarded(mark),
    wait: waiting(wait),
    seconds: (id: number) => lookUp<Mark>(id).seconds ?? 0,
    release,
  };
}
