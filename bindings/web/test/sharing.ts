// What only one kind of device has.

import { Device, DeviceArray, Fit, hypervolume, Kernel, sort } from "zekit";
import { type Checks, equal, holds, refused, same, uniform } from "./expect.js";

/** It has WebGPU's default limits. */
export async function pageDevice(): Promise<GPUDevice> {
  return ((await navigator.gpu.requestAdapter()) as GPUAdapter).requestDevice();
}

export const onWebGpu: Checks = {
  async "a GPU is the default"(device) {
    same(device.properties.isCpu, false);
    same((await Device.open()).properties.backend, "webgpu");
  },

  async "a formula kernel's groups are folded past 65,535"(device) {
    const n = 2 ** 24 + 1;
    await using y = await DeviceArray.zeros(device, Uint32Array, n);
    await (await Kernel.compile(device, "size n, u32 y[n]", "y = i")).run({ n, y });
    holds(
      (await y.read()).every((value, at) => value === at),
      "each element has its index",
    );
  },

  async "the page's own device and buffer are used, and outlive zekit's"() {
    const gpu = await pageDevice();
    const device = await Device.open(gpu);
    same(device.gpuDevice, gpu);
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const own = gpu.createBuffer({ size: 12, usage: STORAGE | COPY_SRC | COPY_DST });
    const readable = gpu.createBuffer({ size: 12, usage: MAP_READ | COPY_DST });
    await refused(DeviceArray.wrap(device, readable, Int32Array), "invalid-argument", /STORAGE/);
    await refused(DeviceArray.wrap(device, own, Int32Array, 4), "invalid-argument", /12 bytes/);
    await refused(DeviceArray.zeros(device, Uint8Array, 2 ** 27 + 1), "out-of-memory", /134217728/);
    gpu.queue.writeBuffer(own, 0, Int32Array.of(3, -1, 2));
    const array = await DeviceArray.wrap(device, own, Int32Array);
    await sort(device, array);
    await array.free();
    await device.free();

    const encoder = gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(own, readable);
    gpu.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    equal(new Int32Array(readable.getMappedRange()), [-1, 2, 3]);
  },

  async "a destroyed buffer and a lost device give errors, and other devices go on"(other) {
    const gpu = await pageDevice();
    const device = await Device.open(gpu);
    const destroyed = await DeviceArray.zeros(device, Uint32Array, 4);
    const array = await DeviceArray.from(device, Uint32Array.of(7));
    destroyed.gpuBuffer?.destroy();
    await refused(destroyed.read(), "driver-failed", /destroyed/);
    gpu.destroy();
    await gpu.lost;
    await refused(array.read(), "device-lost", /lost/);
    equal(await (await DeviceArray.from(other, Uint32Array.of(7))).read(), [7]);
  },
};

export const onCpu: Checks = {
  async "a signal ends one call that would take years"(device) {
    const objectives = 24;
    const how = {
      reference: new Float64Array(objectives).fill(2),
      signal: AbortSignal.timeout(50),
    };
    const reason = await hypervolume(device, uniform(1000 * objectives, 1), how).catch((it) => it);
    same(reason.name, "TimeoutError");
  },

  async "a signal ends a batch of fits within one set"(device) {
    const rows = 20_000;
    const run = Fit.run(device, {
      model: "y = sin(b*x + c)",
      parameters: { b: { lower: 0, upper: 500 }, c: { lower: -4, upper: 4 } },
      data: { x: uniform(rows, 1), y: [2, 3].map((seed) => uniform(rows, seed)) },
      options: { attempts: 10_000 },
      signal: AbortSignal.timeout(1000),
    });
    same((await run.catch((reason) => reason)).name, "TimeoutError");
  },
};
