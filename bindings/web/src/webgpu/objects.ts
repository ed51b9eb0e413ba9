// The objects that the library knows by number.

const objects = new Map<number, unknown>();
const endings = new Map<number, () => void>();
const unused: number[] = [];

/** Gives an object a number until that is released, when `end` is called. */
export function register(object: unknown, end?: () => void): number {
  const id = unused.pop() ?? objects.size + 1;
  objects.set(id, object);
  if (end) endings.set(id, end);
  return id;
}

export function lookUp<T>(id: number): T {
  return objects.get(id) as T;
}

export function release(id: number): void {
  endings.get(id)?.();
  endings.delete(id);
  objects.delete(id);
  unused.push(id);
}

/** Gives one of the page's own objects a number during a call. */
export async function lend<T>(object: unknown, call: (id: number) => Promise<T>): Promise<T> {
  const id = register(object);
  try {
    return await call(id);
  } finally {
    release(id);
  }
}
