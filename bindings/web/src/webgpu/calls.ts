// The page's half of ../worker/webgpu.ts. A function that makes an object is given its number.

import { invalid } from "../error.js";
import { isSoftware, maxBuffer, nameOf, requestAdapter, requestDevice } from "./adapter.js";
import { List, type Place } from "./list.js";
import { lookUp, register, release } from "./objects.js";
import { read } from "./read.js";
import { type Memory, Session, wholeWords, within } from "./session.js";

interface Mark {
  session: Session;
  reached: Promise<unknown>;
  seconds?: number;
}

function place(memory: number, offset: number): Place {
  return { memory: lookUp(memory), offset };
}

async function open(id: number, own: number): Promise<void> {
  if (own) return register(id, new Session(lookUp(own)));
  const device = await requestDevice();
  register(id, new Session(device), () => device.destroy());
}

async function allocate(id: number, device: number, bytes: number): Promise<void> {
  const session = lookUp<Session>(device);
  const buffer = await session.allocate(bytes);
  register(id, { session, buffer, bytes } satisfies Memory, () => buffer.destroy());
}

function wrap(id: number, device: number, own: number, bytes: number): void {
  const [session, buffer] = [lookUp<Session>(device), lookUp<GPUBuffer>(own)];
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  if ((buffer.usage & usage) !== usage) {
    throw invalid("the GPUBuffer needs the usages STORAGE, COPY_SRC and COPY_DST");
  }
  if (wholeWords(bytes) > buffer.size) {
    throw invalid(`the GPUBuffer has ${buffer.size} bytes, not ${wholeWords(bytes)}`);
  }
  register(id, { session, buffer, bytes } satisfies Memory);
}

async function compile(id: number, device: number, code: string): Promise<void> {
  const session = lookUp<Session>(device);
  const module = session.watch(() => session.device.createShaderModule({ code }));
  const pipeline = await session.device
    .createComputePipelineAsync({ layout: "auto", compute: { module } })
    .catch(async (error) => {
      // The module's own error has the compiler's log.
      await session.mark();
      session.check();
      throw error;
    });
  register(id, pipeline);
}

function list(id: number, device: number): void {
  const list = new List(lookUp(device));
  register(id, list, () => list.destroy());
}

function onList(id: number, work: (list: List) => void): void {
  const list = lookUp<List>(id);
  list.session.command(() => work(list));
}

/** `bound` has a buffer and an offset for each binding. */
function launch(
  id: number,
  program: number,
  groups: Uint32Array,
  bound: Uint32Array,
  words: Uint32Array,
): void {
  const places = Array.from({ length: bound.length / 2 }, (_, at) =>
    place(bound[2 * at] as number, bound[2 * at + 1] as number),
  );
  const grid = [...groups] as [number, number, number];
  onList(id, (list) => list.launch(lookUp(program), grid, places, words));
}

function write(to: number, at: number, data: Uint8Array<ArrayBuffer>): void {
  const { session, buffer } = lookUp<Memory>(to);
  session.command(() => session.device.queue.writeBuffer(buffer, at, data));
}

function mark(id: number, device: number): void {
  const session = lookUp<Session>(device);
  const mark: Mark = { session, reached: session.mark().then((it) => (mark.seconds = it)) };
  register(id, mark);
}

async function wait(id: number, seconds: number): Promise<number> {
  const mark = lookUp<Mark>(id);
  // Even a poll must let the browser deliver its news.
  const isReached = mark.seconds !== undefined || (await within(seconds, mark.reached));
  mark.session.check();
  return Number(isReached);
}

/** `store` moves bytes into the Wasm memory. */
export function webgpuCalls(store: (address: number, data: Uint8Array) => void) {
  let found: GPUAdapter;
  const holder = (device: number) => (device ? lookUp<Session>(device).device : found);

  return {
    async discover() {
      found = await requestAdapter();
      const { info } = found;
      return { name: nameOf(info), vendor: info.vendor, isGpu: !isSoftware(info) };
    },
    maxBuffer: (device: number) => maxBuffer(holder(device)),
    groupMemory: (device: number) => holder(device).limits.maxComputeWorkgroupStorageSize,
    open,
    allocate,
    wrap,
    compile,
    list,
    launch,
    copy: (id: number, from: number, start: number, to: number, at: number, bytes: number) =>
      onList(id, (list) => list.copy(place(from, start), place(to, at), bytes)),
    clear: (id: number, to: number, at: number, bytes: number) =>
      onList(id, (list) => list.clear(place(to, at), bytes)),
    submit: (id: number) => onList(id, (list) => list.submit()),
    write,
    read: (from: number, start: number, to: number, bytes: number) =>
      lookUp<Memory>(from).session.command(() =>
        read(place(from, start), bytes, (data) => store(to, data.slice())),
      ),
    mark,
    wait,
    seconds: (id: number) => lookUp<Mark>(id).seconds ?? 0,
    release,
  };
}
