// What only a browser has.

import { accelerations, Device, DeviceArray, energy, Kernel, leapfrog, sort } from "zekit";
import { type Checks, equal, holds, near, refused, same, uniform } from "./expect.js";

async function pageDevice(): Promise<GPUDevice> {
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

  async "on a device with default limits, bodies move, and energy says what it lacks"() {
    const device = await Device.open(await pageDevice());
    const bodies = {
      positions: uniform(3 * 600, 1),
      velocities: new Float32Array(3 * 600),
      masses: uniform(600, 2),
    };
    const forces = { softening: 0.1 };
    const expected = await accelerations(await Device.open("cpu"), bodies, forces);
    await leapfrog(device, bodies, { ...forces, step: 1e-5 });
    near(
      bodies.velocities.map((it) => it * 1e5),
      expected,
      0.01,
    );
    await refused(energy(device, bodies), "unsupported", /local memory/);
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
  async "the page's tasks run during one long call"(device) {
    const bodies = {
      positions: uniform(3 * 8192, 1),
      velocities: new Float32Array(3 * 8192),
      masses: uniform(8192, 2),
    };
    let ticks = 0;
    const timer = setInterval(() => ticks++);
    await leapfrog(device, bodies, { step: 1e-6, steps: 4 });
    clearInterval(timer);
    holds(ticks > 2, `${ticks} ticks are several`);
  },
};
