const decoder = new TextDecoder();

/** The Wasm memory. It moves when it grows, so no view of it may be kept across a call. */
export class Heap {
  memory!: WebAssembly.Memory;

  // Wasm hands over addresses and sizes of 2 GiB and more as negative numbers.
  bytes(address: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, address >>> 0, length >>> 0);
  }

  words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address >>> 0, count);
  }

  view(address: number): DataView {
    return new DataView(this.memory.buffer, address >>> 0);
  }

  /** UTF-8 of a given length, or up to a zero. */
  text(address: number, length?: number): string {
    const rest = new Uint8Array(this.memory.buffer, address >>> 0);
    return decoder.decode(rest.subarray(0, length ?? rest.indexOf(0)));
  }
}
