// Optimisers and fits, on problems whose answers are known.

import { Fit, findFront, Kernel, minimize, Optimizer, Problem } from "zekit";
import { type Checks, equal, holds, near, refused, rows, same, sum } from "./expect.js";

const variables = { x: { length: 3, lower: -5, upper: 5 } };
const bowl = { variables, objective: "sum((x - 1)^2)" };

export const checks: Checks = {
  async "each algorithm finds the bottom of a bowl"(device) {
    for (const algorithm of ["auto", "cmaes", "lshade", "pso", "de", "firefly"]) {
      const best = await minimize(device, bowl, {
        algorithm,
        options: { evaluations: 8000, target: 1e-6 },
      });
      near(best.x, [1, 1, 1], 2e-3);
      near(best.value, sum(best.x.map((it) => (it - 1) ** 2)), 1e-9);
    }
  },

  async "islands exchange migrants"(device) {
    const objective = (x: Float64Array) => sum(x.map((it) => (it - 1) ** 2));
    const setup = { algorithm: "firefly", options: { population: 8, generations: 6 } };
    const first = await Optimizer.create(device, await Problem.create(bowl), setup);
    const second = await Optimizer.create(
      device,
      await Problem.create({ variables, objective }),
      setup,
    );
    for (const island of [first, second]) {
      same(await island.runUntil(2), undefined);
      same((await island.progress()).generations, 2);
    }
    const sent = await first.sendMigrants(20);
    same(sent.length, 8 * 3);
    await second.receiveMigrants(sent);
    await second.receiveMigrants([1, 1, 1]);
    same(await second.runUntil(9), "generations");
    same(await second.migrations(), 2);
    equal((await first.mergeFronts([await first.front(), await second.front()])).x, [1, 1, 1]);
  },

  async "constraints, integers, data, bounds and maximising"(device) {
    const problem = {
      variables: { x: { lower: [0, 0], upper: [3, 4] }, k: { lower: -3, upper: 3, integer: true } },
      data: { w: [2, 1] },
      objective: "sum(w*x) - (k - 1.6)^2",
      constraints: ["x[0] + x[1] <= 4"],
      maximize: true,
    };
    const best = await minimize(device, problem, {
      algorithm: "de",
      options: { generations: 200 },
    });
    near(best.variables.x, [3, 1], 1e-3);
    same(best.variables.k, 2);
    same(best.feasible, true);
    near(best.value, 6.84, 1e-3);
  },

  async "a function that throws loses no evaluation"(device) {
    let calls = 0;
    const objective = async (x: Float64Array) => {
      if (++calls === 25) throw new RangeError("once");
      return sum(x.map((it) => (it - 1) ** 2));
    };
    const problem = await Problem.create({ variables, objective });
    const options = { population: 20, generations: 80, precision: "f32" };
    const optimizer = await Optimizer.create(device, problem, { algorithm: "de", options });
    same(await optimizer.run().catch((error) => error.message), "once");
    same(await optimizer.run(), "generations");
    same(calls, 20 * 81 + 1);
    near((await optimizer.solution()).x, [1, 1, 1], 1e-2);
  },

  async "`seconds`, progress and a signal do not wait for a slow generation"(device) {
    const population = 2000;
    let [calls, delay] = [0, 20];
    const objective = async (x: Float64Array) => {
      calls++;
      if (delay) await new Promise((resume) => setTimeout(resume, delay));
      return sum(x);
    };
    const problem = await Problem.create({ variables, objective });
    const options = { population, seconds: 0.3, generations: 1, precision: "f32" };
    const optimizer = await Optimizer.create(device, problem, { algorithm: "de", options });
    same(await optimizer.run(), "seconds");
    const inTime = calls;
    holds(inTime < 50, `${inTime} calls are few`);
    same(await optimizer.run(), "seconds");
    same(calls, inTime);

    await optimizer.set({ seconds: 1e6 });
    const controller = new AbortController();
    const how = { signal: controller.signal, onProgress: () => controller.abort("enough") };
    same(await optimizer.run(how).catch((reason) => reason), "enough");
    holds(calls < 100, `${calls} calls are few`);

    delay = 0;
    same(await optimizer.run(), "generations");
    same(calls, 2 * population);
  },

  async "a larger budget ends a polish that was interrupted"(device) {
    let calls = 0;
    const objective = (x: Float64Array) => {
      if (++calls === 3 * 20 + 2) throw new RangeError("polishing");
      return sum(x.map((it) => (it - 1) ** 2));
    };
    const problem = await Problem.create({ variables, objective });
    const options = { population: 20, generations: 2, polish: true };
    const optimizer = await Optimizer.create(device, problem, { algorithm: "de", options });
    same(await optimizer.run().catch((error) => error.message), "polishing");
    await optimizer.set({ generations: 4 });
    same(await optimizer.run(), "generations");
    near((await optimizer.solution()).x, [1, 1, 1], 1e-3);
  },

  async "a kernel is an objective"(device) {
    const kernel = await Kernel.fromCatalog(device, "fitness_eval");
    const how = { algorithm: "pso", options: { generations: 100, precision: "f32" } };
    near((await minimize(device, { variables, objective: { kernel } }, how)).x, [0, 0, 0], 1e-2);
  },

  async "a front lies on the known curve"(device) {
    const problem = { variables: { x: { lower: -4, upper: 4 } }, objective: ["x^2", "(x - 2)^2"] };
    const front = await findFront(device, problem, {
      algorithm: "nsga2",
      options: { population: 32, generations: 30 },
    });
    holds(front.count >= 16, `${front.count} points are many`);
    for (const [a = 0, b = 0] of rows(front.values, 2)) near(Math.sqrt(a) + Math.sqrt(b), 2, 0.1);
  },

  async "a checkpoint carries on to the same bits"(device) {
    const problem = await Problem.create(bowl);
    const make = (generations: number) =>
      Optimizer.create(device, problem, {
        algorithm: "de",
        options: { generations, precision: "f32" },
      });
    const [whole, first, second] = [await make(20), await make(8), await make(20)];
    await Promise.all([whole.run(), first.run()]);
    const saved = await first.save();
    await refused(second.restore(saved.subarray(1)), "invalid-checkpoint", /./);
    await second.restore(saved);
    await second.run();
    equal((await second.solution()).x, (await whole.solution()).x);
    same((await whole.history()).values.at(-1), (await whole.progress()).best);
  },

  async "timers fire during a run, and can abort it"(device) {
    const endless = { algorithm: "pso", options: { generations: 1e9, precision: "f32" } };
    const controller = new AbortController();
    const onProgress = () => void setTimeout(() => controller.abort("enough"));
    const run = minimize(device, bowl, { ...endless, signal: controller.signal, onProgress });
    same(await run.catch((reason) => reason), "enough");
  },

  async "mistakes are named, and a formula's has its place"(device) {
    const typo = { variables, objective: "r = x\nsum(sine(r))" };
    const { place } = await refused(minimize(device, typo), "invalid-formula", /sine/);
    equal(Object.values(place ?? {}), [2, 5, 4]);
    await refused(
      minimize(device, bowl, { options: { generatons: 1 } }),
      "invalid-argument",
      /generations/,
    );
    await refused(
      minimize(device, { ...bowl, maximise: true } as never),
      "invalid-argument",
      /maximise/,
    );
    const deep = { variables, objective: `${"(".repeat(5000)}x[0]${")".repeat(5000)}` };
    await refused(minimize(device, deep), "invalid-formula", /./);
    const silent = { variables, objective: () => undefined as never };
    await refused(minimize(device, silent), "invalid-argument", /objective's result/);
  },

  async "a fit recovers each set's parameters"(device) {
    const x = Array.from({ length: 30 }, (_, at) => at / 10);
    const y = [1, 2].map((b) => x.map((x) => 3 * Math.exp(-b * x)));
    const parameters = { a: {}, b: { lower: 0, upper: 9 } };
    await using fit = await Fit.run(device, {
      model: "y = a*exp(-b*x)",
      parameters,
      data: { x, y },
    });
    near(
      fit.sets.flatMap((set) => Object.values(set.parameters)),
      [3, 1, 3, 2],
      1e-4,
    );
    near(await fit.predict({ x: [0, 1] }, 1), [3, 3 * Math.exp(-2)], 1e-4);
  },
};
