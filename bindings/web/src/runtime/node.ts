// Node's own modules. Unlike an import, this asks nothing of a bundler.

import type { Message, Port } from "./channel.js";

interface Modules {
  "fs/promises": { readFile(at: URL): Promise<BufferSource> };
  worker_threads: {
    Worker: new (script: string | URL, options: { execArgv: string[] }) => Port;
    parentPort: Port | null;
    receiveMessageOnPort(port: Port): { message: Message } | undefined;
  };
}

interface NodeGlobals {
  process?: { getBuiltinModule?(name: string): unknown };
}

/** Gives nothing in a browser. */
export function nodeModule<Name extends keyof Modules>(name: Name): Modules[Name] | undefined {
  return (globalThis as NodeGlobals).process?.getBuiltinModule?.(name) as Modules[Name];
}
