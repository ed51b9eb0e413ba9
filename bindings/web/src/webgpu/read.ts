import type { Place } from "./list.js";
import { wholeWords } from "./session.js";

/** Gives `receive` the bytes before the session's next mark is reached. */
export function read(from: Place, bytes: number, receive: (data: Uint8Array) => void): void {
  const { session, buffer } = from.memory;
  const skipped = from.offset % 4;
  const size = wholeWords(skipped + bytes);
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const staging = session.device.createBuffer({ size, usage });
  const encoder = session.device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, from.offset - skipped, staging, 0, size);
  session.device.queue.submit([encoder.finish()]);
  const received = staging
    .mapAsync(GPUMapMode.READ)
    .then(() => receive(new Uint8Array(staging.getMappedRange(), skipped, bytes)));
  session.track(received.finally(() => staging.destroy()));
}
