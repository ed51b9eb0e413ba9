type Free = (handle: number) => Promise<void>;

const collected = new FinalizationRegistry<[Free, number]>(([free, handle]) => {
  free(handle).catch(() => {});
});

/**
 * One of the library's objects. The garbage collector frees it in the end, but knows nothing of its
 * size, so call `free` or declare it with `await using`.
 */
export abstract class Resource {
  /** @internal */
  readonly handle: number;
  #free: Free | undefined;

  /** @internal */
  protected constructor(handle: number, free: Free) {
    this.handle = handle;
    this.#free = free;
    collected.register(this, [free, handle], this);
  }

  /** Frees it. Whatever was made from it goes on working, and a second call does nothing. */
  async free(): Promise<void> {
    const free = this.#free;
    this.#free = undefined;
    collected.unregister(this);
    await free?.(this.handle);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.free();
  }
}

/** Gives `work` a handle, and frees it afterwards. */
export async function borrow<T>(
  made: Promise<number>,
  free: Free,
  work: (handle: number) => Promise<T>,
): Promise<T> {
  const handle = await made;
  try {
    return await work(handle);
  } finally {
    await free(handle);
  }
}

/** Gives `work` an object that is not ready to hand out, and frees it if that fails. */
export async function prepare<R extends Resource>(
  resource: R,
  work: (resource: R) => Promise<unknown>,
): Promise<R> {
  try {
    await work(resource);
    return resource;
  } catch (error) {
    await resource.free();
    throw error;
  }
}

/** The items of one of the C API's lists. */
export async function list<T>(
  count: Promise<number>,
  item: (index: number) => Promise<T>,
): Promise<T[]> {
  return Promise.all(Array.from({ length: await count }, (_, index) => item(index)));
}
