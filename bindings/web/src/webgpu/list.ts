// Commands that are prepared once and can be submitted many times.

import { type Memory, type Session, wholeWords } from "./session.js";

export interface Place {
  memory: Memory;
  offset: number;
}

interface Dispatch {
  pipeline: GPUComputePipeline;
  bindings: GPUBindGroup;
  groups: [number, number, number];
}

export class List {
  readonly session: Session;
  #steps: (Dispatch | ((encoder: GPUCommandEncoder) => void))[] = [];
  #scratch: GPUBuffer[] = [];

  constructor(session: Session) {
    this.session = session;
  }

  launch(
    pipeline: GPUComputePipeline,
    groups: Dispatch["groups"],
    places: Place[],
    words: Uint32Array,
  ): void {
    const resources: GPUBufferBinding[] = places.map(({ memory, offset }) =>
      // A binding may not be empty.
      offset < memory.bytes
        ? { buffer: memory.buffer, offset, size: wholeWords(memory.bytes) - offset }
        : { buffer: this.#own(Uint32Array.of(0), GPUBufferUsage.STORAGE) },
    );
    resources.push({ buffer: this.#own(words, GPUBufferUsage.UNIFORM) });
    const bindings = this.session.device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
    this.#steps.push({ pipeline, bindings, groups });
  }

  copy(from: Place, to: Place, bytes: number): void {
    const [source, target] = [from.memory.buffer, to.memory.buffer];
    this.#steps.push((it) => it.copyBufferToBuffer(source, from.offset, target, to.offset, bytes));
  }

  clear(to: Place, bytes: number): void {
    this.#steps.push((encoder) => encoder.clearBuffer(to.memory.buffer, to.offset, bytes));
  }

  submit(): void {
    const encoder = this.session.device.createCommandEncoder();
    let pass: GPUComputePassEncoder | undefined;
    for (const step of this.#steps) {
      if (typeof step === "function") {
        pass?.end();
        pass = undefined;
        step(encoder);
      } else {
        pass ??= encoder.beginComputePass();
        pass.setPipeline(step.pipeline);
        pass.setBindGroup(0, step.bindings);
        pass.dispatchWorkgroups(...step.groups);
      }
    }
    pass?.end();
    this.session.device.queue.submit([encoder.finish()]);
  }

  /** What was submitted goes on. */
  destroy(): void {
    for (const buffer of this.#scratch) buffer.destroy();
  }

  #own(words: Uint32Array, usage: number): GPUBuffer {
    // A uniform is whole vectors.
    const size = Math.ceil(words.length / 4) * 16;
    const buffer = this.session.device.createBuffer({ size, usage, mappedAtCreation: true });
    new Uint32Array(buffer.getMappedRange()).set(words);
    buffer.unmap();
    this.#scratch.push(buffer);
    return buffer;
  }
}
