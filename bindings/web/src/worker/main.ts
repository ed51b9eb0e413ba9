// The worker's script.

import { Channel, type Port } from "../runtime/channel.js";
import type { Page } from "../runtime/library.js";
import { nodeModule } from "../runtime/node.js";
import { instanceFor } from "./instance.js";

const threads = nodeModule("worker_threads");
const port = threads?.parentPort ?? (globalThis as unknown as Port);
const channel = new Channel<Page>(port);

/** Only Node can do this in the middle of a call. */
function takeMessages(): void {
  const next = () => threads?.parentPort && threads.receiveMessageOnPort(port);
  for (let taken = next(); taken; taken = next()) channel.receive(taken.message);
}

channel.serve(instanceFor(channel.other, takeMessages));
port.postMessage("ready", []);
