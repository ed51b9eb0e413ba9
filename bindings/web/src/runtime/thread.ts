// Sharing a thread with its other tasks: the page's drawing and input, or the worker's messages.

interface PromiseIntegration {
  Suspending: new (work: (...args: never[]) => Promise<number>) => () => number;
  promising<A extends unknown[]>(work: (...args: A) => number): (...args: A) => Promise<number>;
}

/** What lets a call into Wasm wait for a promise, where the engine has it. */
export const jspi =
  "Suspending" in WebAssembly ? (WebAssembly as unknown as PromiseIntegration) : undefined;

/** Half of a frame at 60 Hz. */
export const TURN_SECONDS = 0.008;
/** About how long a step of a run takes, as in the library. */
export const STEP_SECONDS = 0.1;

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
