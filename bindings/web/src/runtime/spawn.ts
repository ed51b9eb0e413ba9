// Starting the worker, wherever the package finds itself.

import { listen, type Port } from "./channel.js";
import { nodeModule } from "./node.js";

/** A worker whose script has loaded, or nothing if there can be none. */
export async function spawn(script?: string | URL): Promise<Port | undefined> {
  for (const start of ways(script)) {
    const started = new Promise<Port>((resolve, reject) => {
      const worker = start();
      listen(worker, "message", () => resolve(worker));
      listen(worker, "error", reject);
      listen(worker, "exit", reject);
    });
    const worker = await started.catch(() => undefined);
    if (worker) return worker;
  }
}

function* ways(given?: string | URL): Generator<() => Port> {
  const script = () => given ?? new URL("../worker/main.js", import.meta.url);
  const threads = nodeModule("worker_threads");
  // Node takes a string for a path, but `import.meta.resolve` gives a URL as one.
  const file = () => (String(given).startsWith("file:") ? new URL(script()) : script());
  // Some of the process's options, such as --input-type, would stop a worker.
  if (threads) yield () => new threads.Worker(file(), { execArgv: [] });
  // Bundlers look for this very expression.
  if (!given)
    yield () => new Worker(new URL("../worker/main.js", import.meta.url), { type: "module" });
  else yield () => new Worker(given, { type: "module" });
  // A worker cannot start from another origin, such as a CDN's, but it can import from there.
  yield () => {
    const text = `import ${JSON.stringify(new URL(script(), location.href))};`;
    const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    return new Worker(url, { type: "module" });
  };
}
