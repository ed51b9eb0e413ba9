// One call's arguments and outputs, in the Wasm memory.

import { shortage } from "../error.js";
import type { Heap } from "./heap.js";

export type Raw = number | bigint;
/** A number, a text, or the copy of an array. */
export type Argument = Raw | string | { bytes: Uint8Array; isWritten: boolean };

export interface Returned {
  outputs: (number | string)[];
  /** The arrays that are written, in the order of the arguments. */
  written: Uint8Array[];
}

export interface Allocator {
  allocate(bytes: number): number;
  deallocate(address: number, bytes: number): void;
}

const encoder = new TextEncoder();

export class Frame {
  #heap: Heap;
  #allocator: Allocator;
  #blocks: [address: number, bytes: number][] = [];
  #written: [address: number, array: Uint8Array][] = [];
  #outputs: [address: number, kind: string][] = [];

  constructor(heap: Heap, allocator: Allocator) {
    this.#heap = heap;
    this.#allocator = allocator;
  }

  /** What to call the function with: its arguments, and then a place for each kind of output. */
  pass(args: Argument[], outputs: string[]): Raw[] {
    this.#outputs = outputs.map((kind) => [this.#allocate(8), kind]);
    return [...args.map((it) => this.#raw(it)), ...this.#outputs.map(([address]) => address)];
  }

  read(): Returned {
    for (const [address, array] of this.#written)
      array.set(this.#heap.bytes(address, array.length));
    return {
      outputs: this.#outputs.map((output) => this.#output(...output)),
      written: this.#written.map(([, array]) => array),
    };
  }

  release(): void {
    for (const block of this.#blocks) this.#allocator.deallocate(...block);
  }

  #raw(argument: Argument): Raw {
    if (typeof argument === "string") return this.#copy(encoder.encode(`${argument}\0`));
    if (typeof argument !== "object") return argument;
    const address = this.#copy(argument.bytes);
    if (argument.isWritten) this.#written.push([address, argument.bytes]);
    return address;
  }

  #output(address: number, kind: string): number | string {
    const view = this.#heap.view(address);
    if (kind === "f64") return view.getFloat64(0, true);
    if (kind === "u64") return Number(view.getBigUint64(0, true));
    if (kind === "i32") return view.getInt32(0, true);
    const word = view.getUint32(0, true);
    if (kind === "text") return word ? this.#heap.text(word) : "";
    return word;
  }

  #allocate(bytes: number): number {
    const address = this.#allocator.allocate(bytes) >>> 0;
    if (!address) throw shortage(bytes);
    this.#blocks.push([address, bytes]);
    return address;
  }

  #copy(bytes: Uint8Array): number {
    const address = this.#allocate(bytes.length);
    this.#heap.bytes(address, bytes.length).set(bytes);
    return address;
  }
}
