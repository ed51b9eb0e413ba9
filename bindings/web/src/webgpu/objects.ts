// The objects that the library knows by number.

/** The worker numbers objects from 1, so the page numbers its own from here. */
const FIRST_LENT = 2 ** 30;

const objects = new Map<number, { object: unknown; end?: () => void }>();

/** Keeps an object until it is released, when `end` is called. */
export function register(id: number, object: unknown, end?: () => void): void {
  objects.set(id, { object, end });
}

export function lookUp<T>(id: number): T {
  return objects.get(id)?.object as T;
}

export function release(id: number): void {
  objects.get(id)?.end?.();
  objects.delete(id);
}

/** Gives one of the page's own objects a number during a call. */
export async function lend<T>(object: unknown, call: (id: number) => Promise<T>): Promise<T> {
  let id = FIRST_LENT;
  while (objects.has(id)) id++;
  register(id, object);
  try {
    return await call(id);
  } finally {
    release(id);
  }
}
