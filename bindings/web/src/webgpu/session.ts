// An open GPUDevice, and the progress and the failures of zekit's work on it.

import { ZekitError } from "../error.js";
import { now } from "../runtime/thread.js";
import { maxBuffer } from "./adapter.js";

/** A buffer, of which zekit uses the first `bytes`, rounded up to whole words. */
export interface Memory {
  session: Session;
  buffer: GPUBuffer;
  bytes: number;
}

export function wholeWords(bytes: number): number {
  return Math.ceil(bytes / 4) * 4;
}

/** Whether `work` ends in time. */
export function within(seconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    // A longer timer would fire at once.
    const timer = setTimeout(resolve, Math.min(seconds * 1000, 2 ** 31 - 1), false);
    void work.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

export class Session {
  readonly device: GPUDevice;
  #failure: ZekitError | undefined;
  #loss: ZekitError | undefined;
  /** Ends after every read and every check that was begun so far. It never fails. */
  #pending: Promise<unknown> = Promise.resolve();
  /** The latest mark, while no work has followed it. */
  #mark: Promise<number> | undefined;
  #busySince = 0;

  constructor(device: GPUDevice) {
    this.device = device;
    void device.lost.then(({ message, reason }) => {
      this.#loss = new ZekitError(
        "device-lost",
        `the WebGPU device was lost: ${message || reason}`,
      );
    });
  }

  /** Throws what has gone wrong since the last check. A loss is for good. */
  check(): void {
    const failure = this.#loss ?? this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  async allocate(bytes: number): Promise<GPUBuffer> {
    const most = maxBuffer(this.device);
    if (bytes > most) {
      const message = `a buffer of ${bytes} bytes is above this GPUDevice's limit of ${most}`;
      throw new ZekitError("out-of-memory", message);
    }
    const { STORAGE, COPY_SRC, COPY_DST, VERTEX, INDEX } = GPUBufferUsage;
    const usage = STORAGE | COPY_SRC | COPY_DST | VERTEX | INDEX;
    this.device.pushErrorScope("out-of-memory");
    const buffer = this.device.createBuffer({ size: bytes, usage });
    const error = await this.device.popErrorScope();
    this.check();
    if (error) throw new ZekitError("out-of-memory", `the GPU cannot spare ${bytes} bytes`);
    return buffer;
  }

  /** Makes calls to WebGPU, whose errors then show at the next mark and not in the page's handler. */
  watch<T>(calls: () => T): T {
    const filters = ["validation", "out-of-memory"] as const;
    for (const filter of filters) this.device.pushErrorScope(filter);
    try {
      return calls();
    } finally {
      for (const code of ["out-of-memory", "driver-failed"] as const) {
        const popped = this.device.popErrorScope().then((error) => {
          if (error) this.#failure ??= new ZekitError(code, `WebGPU failed: ${error.message}`);
        });
        this.track(popped);
      }
    }
  }

  /** As `watch`, for a caller that does not wait: even an exception shows only at the next mark. */
  command(calls: () => void): void {
    try {
      this.watch(calls);
    } catch (error) {
      this.track(Promise.reject(error));
    }
  }

  /** Makes the next mark wait for `work`. */
  track(work: Promise<unknown>): void {
    if (this.#mark) this.#busySince = now();
    this.#mark = undefined;
    const settled = work.catch(async (error) => {
      // A loss fails what is under way before it is announced.
      await within(0.1, this.device.lost);
      this.#failure ??= new ZekitError("driver-failed", `WebGPU failed: ${error}`);
    });
    this.#pending = this.#pending.then(() => settled);
  }

  /** Ends when all work so far has, with the seconds since the first that followed the last mark. */
  mark(): Promise<number> {
    if (!this.#mark) {
      const start = this.#busySince;
      this.track(this.device.queue.onSubmittedWorkDone());
      this.#mark = this.#pending.then(() => now() - start);
    }
    return this.#mark;
  }
}
