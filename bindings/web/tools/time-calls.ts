// The median time of small calls. After build.sh: node bindings/web/build/tools/time-calls.js

import { Device, DeviceArray, Kernel, reduce } from "zekit";

const CALLS = 3001;

const device = await Device.open();
const values = Float32Array.of(3, 1, 2);
const [x, y] = [await DeviceArray.from(device, values), await DeviceArray.from(device, values)];
const axpy = await Kernel.compile(device, "size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y");
const calls = {
  read: () => x.read(),
  reduce: () => reduce(device, "sum", values),
  "kernel.run": () => axpy.run({ n: 3, a: 0, x, y }),
};

for (const [name, call] of Object.entries(calls)) {
  const times = [];
  while (times.length < CALLS) {
    const start = performance.now();
    await call();
    times.push(1000 * (performance.now() - start));
  }
  console.log(`${name}: ${times.sort((a, b) => a - b)[CALLS >> 1]?.toFixed(0)} µs`);
}
