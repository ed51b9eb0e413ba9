// An optimiser, a catalog kernel on a device's array, a hypervolume and a spiking network.

import { Device, DeviceArray, hypervolume, Kernel, minimize, Network } from "zekit";

const device = await Device.open();

export const best = await minimize(
  device,
  {
    variables: { x: { length: 8, lower: -5.12, upper: 5.12 } },
    objective: "sum(x^2 - 10*cos(2*pi*x) + 10)",
  },
  { algorithm: "de", options: { seed: 7, population: 32, generations: 50 } },
);
console.log(`After ${best.generations} generations, Rastrigin's function is down to ${best.value}`);

const points = await DeviceArray.from(device, new Float32Array(32 * 32).fill(3));
const values = await DeviceArray.zeros(device, Float32Array, 32);
const sphere = await Kernel.fromCatalog(device, "fitness_eval");
await sphere.run({ points, values, count: 32, dimensions: 32 });
console.log(`On ${device.properties.name}, the sphere function is ${(await values.read())[0]}`);

const volume = await hypervolume(device, Float32Array.of(1, 3, 3, 1), { reference: [4, 4] });
console.log(`The hypervolume is ${volume}`);

const network = await Network.create(device, { seed: 1 });
await network.addNeurons("cells", 100, {
  equations: "dv/dt = (I - v)/tau : 1",
  threshold: "v > 1",
  reset: "v = 0",
});
await network.set("tau", 10);
await network.set("cells.I", "1 + rand()");
await network.connect("links", {
  source: "cells",
  target: "cells",
  rule: { probability: 0.1 },
  autapses: false,
  onPre: "v += 0.02",
});
await network.run(100);
export const spikes = (await network.get("cells.spike_count")).reduce((sum, count) => sum + count);
console.log(`The spikes in 100 ms number ${spikes}`);
