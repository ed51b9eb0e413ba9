// Sharing the page's one thread with its drawing and its input.

interface PromiseIntegration {
  Suspending: new (work: (...args: never[]) => Promise<number>) => () => number;
  promising<A extends unknown[]>(work: (...args: A) => number): (...args: A) => Promise<number>;
}

/** What lets a call into Wasm wait for a promise, where the engine has it. */
export const jspi =
  "Suspending" in WebAssembly ? (WebAssembly as unknown as PromiseIntegration) : undefined;

/** Half of a frame at 60 Hz. */
const TURN_SECONDS = 0.008;
/** A step of a run that can pause is as long as a native one, which keeps a GPU busy. */
export const STEP_SECONDS = jspi ? 0.1 : 2 * TURN_SECONDS;

let due = 0;

export function now(): number {
  return performance.now() / 1000;
}

/** Lets other tasks run if our turn is over. Gives the time at which the turn ends. */
export async function shareThread(): Promise<number> {
  if (now() >= due) {
    await new Promise(afterOtherTasks);
    due = now() + TURN_SECONDS;
  }
  return due;
}

// A timer would wait 4 ms, and a whole second in a hidden tab.
function afterOtherTasks(resume: (value?: unknown) => void): void {
  const { setImmediate } = globalThis as { setImmediate?: (task: () => void) => void };
  if (setImmediate) {
    setImmediate(resume);
    return;
  }
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resume();
  };
  port2.postMessage(0);
}
