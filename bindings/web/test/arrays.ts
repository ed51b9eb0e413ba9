// Arrays, kernels and primitives, against plain loops.

import * as zekit from "zekit";
import { DeviceArray, Kernel } from "zekit";
import { type Checks, equal, holds, near, refused, same, sum, uniform } from "./expect.js";

export const checks: Checks = {
  async "writes, fills, copies and reads change just their own bytes, at any offset"(device) {
    const expected = new Uint8Array(61);
    const array = await DeviceArray.zeros(device, Uint8Array, expected.length);
    const numbers = uniform(3 * 45, 1).map((it) => Math.floor(15 * it));
    for (let turn = 0; turn < 45; turn++) {
      const [from = 0, to = 0, length = 0] = numbers.subarray(3 * turn);
      if (turn % 3 === 0) {
        const data = Uint8Array.from({ length }, (_, at) => 5 * turn + at);
        await array.write(data, from);
        expected.set(data, from);
      } else if (turn % 3 === 1) {
        await array.fill(turn - 1, 3 * to, length);
        expected.fill(turn - 1, 3 * to, 3 * to + length);
      } else {
        await array.copyTo(array, 33 + to, from, length);
        expected.copyWithin(33 + to, from, from + length);
      }
      equal(await array.read(to), expected.subarray(to));
    }
    equal(await (await DeviceArray.zeros(device, Float32Array, 0)).read(), []);
  },

  async "launches that overlap keep their own arguments"(device) {
    const axpy = await Kernel.compile(device, "size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y");
    const x = await DeviceArray.from(device, Float32Array.of(1, 2, 3));
    const runs = [2, 3, 4].map(async (a) => {
      const y = await DeviceArray.from(device, Float32Array.of(10, 20, 30));
      await axpy.run({ n: 3, a, x, y });
      equal(await y.read(), [10 + a, 20 + 2 * a, 30 + 3 * a]);
    });
    await Promise.all(runs);
  },

  async "powers of a negative base, and tanh of a large number, are not NaN"(device) {
    const formula = "r = [x^2, x^3, x^y, tanh(z)][i]";
    const kernel = await Kernel.compile(device, "f32 x, f32 y, f32 z, f32 r[4]", formula);
    const r = await DeviceArray.zeros(device, Float32Array, 4);
    await kernel.run({ x: -3, y: 2, z: 200, r });
    near(await r.read(), [9, -27, 9, 1], 1e-5);
  },

  async "a launch may have more than 65,535 groups"(device) {
    const n = 2 ** 24 + 1;
    await using ones = await DeviceArray.zeros(device, Uint32Array, n);
    await ones.fill(1);
    same(await zekit.reduce(device, "sum", ones), 16777217);
  },

  async "reductions, scans, compaction and histograms"(device) {
    const values = Uint32Array.from(uniform(5000, 2), (it) => 1000 * it);
    const flags = values.map((it) => it % 3);
    let total = 0;
    const sums = values.map((it) => (total += it));
    same(await zekit.reduce(device, "sum", values), total);
    same(await zekit.reduce(device, "argmax", values), values.indexOf(Math.max(...values)));
    equal(await zekit.scan(device, values), sums);
    equal(
      (await zekit.compact(device, values, flags)).kept,
      values.filter((it) => it % 3),
    );
    const [there, thereFlags] = [
      await DeviceArray.from(device, values),
      await DeviceArray.from(device, flags),
    ];
    equal(await (await zekit.scan(device, there, "exclusive")).read(), [
      0,
      ...sums.subarray(0, -1),
    ]);
    const { kept, count } = await zekit.compactIndices(device, thereFlags);
    equal(
      await kept.read(0, count),
      [...flags.keys()].filter((at) => flags[at]),
    );
    const quarters = [0, 1, 2, 3].map(
      (bin) => values.filter((it) => Math.floor(it / 250) === bin).length,
    );
    equal(await zekit.histogram(device, there, { low: 0, high: 1000, bins: 4 }), quarters);
  },

  async "sorts are stable, and put NaN last"(device) {
    const keys = uniform(3000, 3).map((it) => Math.floor(100 * it) - 50);
    const order = [...keys.keys()].sort((a, b) => (keys[a] as number) - (keys[b] as number));
    equal(await zekit.argsort(device, keys), order);
    const [sorted, values] = [keys.slice(), Uint32Array.from(keys.keys())];
    await zekit.sort(device, sorted, { values });
    equal(sorted, keys.toSorted());
    equal(values, order);
    const odd = await DeviceArray.from(device, Float32Array.of(1, Number.NaN, -Infinity, 2));
    await zekit.sort(device, odd, { order: "descending" });
    equal(await odd.read(), [2, 1, -Infinity, Number.NaN]);
  },

  async "random numbers follow their distributions, and can be made in parts"(device) {
    const [whole, tail, dice] = [
      new Float32Array(20000),
      new Float32Array(100),
      new Int32Array(600),
    ];
    await zekit.randomUniform(device, whole, { seed: 5, low: 2, high: 4 });
    await zekit.randomUniform(device, tail, { seed: 5n, low: 2, high: 4, position: 19900 });
    equal(tail, whole.subarray(19900));
    near(sum(whole) / whole.length, 3, 0.02);
    await zekit.randomNormal(device, whole, { deviation: 2 });
    near(sum(whole.map((it) => it * it)) / whole.length, 4, 0.2);
    await zekit.randomIntegers(device, dice, { range: [1, 6] });
    equal([...new Set(dice)].sort(), [1, 2, 3, 4, 5, 6]);
  },

  async "a misspelt field is refused, where it would leave a default in force"(device) {
    const points = Float32Array.of(1, 1, 2, 2);
    const withTypo = <T extends object>(fields: T) => ({ ...fields, typo: 1 }) as T;
    await using problem = await zekit.Problem.builtin("zdt1");
    await using optimizer = await zekit.Optimizer.create(device, problem);
    for (const call of [
      () => zekit.paretoRanks(device, points, withTypo({ objectives: 2 })),
      () => zekit.hypervolume(device, points, withTypo({ reference: [3, 3] })),
      () => zekit.distances(device, points, withTypo({ dimensions: 2 })),
      () => zekit.sort(device, points, withTypo({})),
      () => zekit.argsort(device, points, withTypo({})),
      () => zekit.randomNormal(device, points, withTypo({})),
      () => zekit.Problem.builtin("zdt1", withTypo({})),
      () => zekit.Optimizer.create(device, problem, withTypo({})),
      () => optimizer.run(withTypo({})),
    ]) {
      await refused(call(), "invalid-argument", /no field `typo`/);
    }
  },

  async "bad arguments are refused by name, and the device goes on"(device) {
    const bad = (call: Promise<unknown>, words: RegExp) => refused(call, "invalid-argument", words);
    const array = await DeviceArray.from(device, Float32Array.of(2, 1));
    await bad(array.read(1, 2), /8/);
    await bad(array.read(0.5), /whole number/);
    await bad(array.write(Int32Array.of(1) as never), /Int32Array, not a Float32Array/);
    await bad(zekit.sort(device, [2, 1] as never), /not Array/);
    await bad(zekit.sort(device, array, { values: new Uint32Array(2) }), /one kind/);
    await bad(
      zekit.sort(device, new Uint32Array(3), { values: new Uint32Array(2) }),
      /values has 2/,
    );
    await bad(zekit.randomUniform(device, array, { seed: -1 }), /seed must be/);
    await bad(zekit.randomIntegers(device, new Uint32Array(1), { range: [-1, 1] }), /cannot hold/);
    await bad(Kernel.fromCatalog(device, "ackley\0"), /NUL/);
    await refused(DeviceArray.zeros(device, Uint8Array, 2 ** 32 - 1), "out-of-memory", /bytes/);
    const kernel = await Kernel.compile(device, "f32 x[2], f32 y[2]", "y = x[i + 1]");
    await bad(kernel.run({ x: array }), /y/);
    await bad(kernel.run({ x: await DeviceArray.zeros(device, Int32Array, 2) }), /f32, not of i32/);
    await bad(
      kernel.run({ x: array, y: await DeviceArray.zeros(device, Float32Array, 2) }),
      /index/,
    );
    equal(await array.read(), [2, 1]);
    await array.free();
    await array.free();
    await refused(array.read(), "invalid-handle", /freed/);
    const doubles = zekit.reduce(device, "sum", Float64Array.of(1, 2 ** -40));
    if (device.properties.f64) same(await doubles, 1 + 2 ** -40);
    else await refused(doubles, "unsupported", /f64/);
    holds(
      (await zekit.catalog()).some(({ name }) => name === "ackley"),
      "the catalog lists ackley",
    );
  },
};
