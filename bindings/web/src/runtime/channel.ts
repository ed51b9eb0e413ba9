// Calls between two threads. They begin in the order in which they were made.

import { type ErrorCode, ZekitError } from "../error.js";

/** A worker, or its side of the connection: the web's or Node's. */
export interface Port {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  addEventListener?(type: string, listener: (event: Event) => void): void;
  on?(type: string, listener: (value: never) => void): void;
  terminate?(): void;
  ref?(): void;
  unref?(): void;
}

/** Functions that may be on another thread. A typed array that they take or give is moved. */
export type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer A) => infer R
    ? (...args: A) => R | Promise<Awaited<R>>
    : never;
};

type Answer = { result: unknown } | { message: string; code: ErrorCode | undefined };
export type Message = { id: number } & ({ name: string; args: unknown[] } | Answer);

/** Only Node tells of an exit. */
type News = "message" | "error" | "exit";

export function listen<T>(port: Port, type: News, take: (value: T) => void): void {
  if (port.on) port.on(type, take);
  else port.addEventListener?.(type, (event) => take((event as MessageEvent).data ?? event));
}

export class Channel<Other> {
  readonly other = new Proxy({} as Remote<Other>, {
    // With a `then` it would pass for a promise.
    get: (_, name: string) =>
      name === "then" ? undefined : (...args: unknown[]) => this.#call(name, args),
  });
  #port: Port;
  #own: object = {};
  #onBusy: ((isBusy: boolean) => void) | undefined;
  #waiting = new Map<number, { resolve(answer: Answer): void; reject(error: Error): void }>();
  #count = 0;
  #failure: Error | undefined;

  constructor(port: Port, onBusy?: (isBusy: boolean) => void) {
    this.#port = port;
    this.#onBusy = onBusy;
  }

  /** Offers `own` functions to the other thread, and begins to take its answers. */
  serve(own: object): void {
    this.#own = own;
    listen(this.#port, "message", (message: Message) => this.receive(message));
  }

  receive(message: Message): void {
    if ("name" in message) {
      void this.#answer(message, Reflect.get(this.#own, message.name));
      return;
    }
    const caller = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    this.#onBusy?.(this.#waiting.size > 0);
    caller?.resolve(message);
  }

  /** Fails every call, now and later. */
  fail(error: Error): void {
    this.#failure = error;
    for (const caller of this.#waiting.values()) caller.reject(error);
  }

  async #call(name: string, args: unknown[]): Promise<unknown> {
    const answer = await new Promise<Answer>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = this.#count++;
      this.#send({ id, name, args });
      this.#waiting.set(id, { resolve, reject });
      this.#onBusy?.(true);
    });
    if ("result" in answer) return answer.result;
    // Made here, its stack names those who await it.
    throw answer.code ? new ZekitError(answer.code, answer.message) : new Error(answer.message);
  }

  async #answer(
    { id, args }: { id: number; args: unknown[] },
    work: (...args: unknown[]) => unknown,
  ): Promise<void> {
    try {
      this.#send({ id, result: await work(...args) });
    } catch (error) {
      const code = error instanceof ZekitError ? error.code : undefined;
      this.#send({ id, code, message: error instanceof Error ? error.message : String(error) });
    }
  }

  #send(message: Message): void {
    this.#port.postMessage(message, buffersIn(message));
  }
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return value && typeof value === "object" ? Object.values(value).flatMap(buffersIn) : [];
}
