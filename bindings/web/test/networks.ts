// Spiking networks, against their equations' solutions.

import { type Device, Network } from "zekit";
import { type Checks, equal, holds, near, refused, same, sum } from "./expect.js";

async function driven(device: Device): Promise<Network> {
  const network = await Network.create(device, { dt: 0.1 });
  await network.addNeurons("cells", 2, {
    equations: "dv/dt = (I - v)/10",
    threshold: "v > 1",
    reset: "v = 0",
  });
  await network.set("cells.I", [2, 0.5]);
  return network;
}

export const checks: Checks = {
  async "a driven neuron fires at its period, and a weaker one follows its curve"(device) {
    await using network = await driven(device);
    await network.record("cells.spikes");
    await network.record("cells[1:].v", 100);
    await network.run(30);
    // 10 ln 2 = 6.93 ms, which is in the 70th step.
    const { times, neurons } = await network.spikes("cells.spikes");
    near(times, [6.9, 13.9, 20.9, 27.9], 1e-6);
    equal(neurons, [0, 0, 0, 0]);
    near(
      (await network.samples("cells[1:].v")).values,
      [0, 1, 2].map((it) => (1 - Math.exp(-it)) / 2),
      1e-5,
    );
  },

  async "listed spikes arrive through listed synapses, and Poisson sources keep their rate"(
    device,
  ) {
    await using network = await Network.create(device);
    await network.addSpikeList("input", 2);
    await network.addPoisson("noise", 1000, 100);
    await network.addNeurons("cells", 3, { equations: "v : 1" });
    const rule = { sources: [0, 1, 1], targets: [0, 0, 2] };
    await network.connect("links", {
      source: "input",
      target: "cells",
      rule,
      equations: "w : 1",
      onPre: "v += w",
    });
    await network.set("links.w", [1, 2, 4]);
    await network.setSpikes("input", [0, 1, 1], [1, 2, 3]);
    await network.step(200);
    equal(await network.get("cells.v"), [5, 0, 8]);
    equal((await network.synapses("links")).targets, rule.targets);
    near(sum(await network.get("noise.spike_count")), 2000, 200);
    await refused(network.setSpikes("input", [-1], [30]), "invalid-argument", /neurons\[0\] is -1/);
  },

  async "a second run is refused until the first has ended"(device) {
    await using network = await driven(device);
    await Promise.all([network.run(1), refused(network.step(5), "busy", /is running/)]);
    await network.step(5);
    same((await network.state()).steps, 15);
  },

  async "an aborted run carries on, and a checkpoint goes back"(device) {
    await using network = await driven(device);
    const start = await network.save();
    const controller = new AbortController();
    const how = {
      signal: controller.signal,
      onProgress: () => void setTimeout(() => controller.abort("enough")),
    };
    same(await network.run(1e8, how).catch((reason) => reason), "enough");
    const { steps } = await network.state();
    holds(steps > 0, "it made some steps");
    await network.run(1);
    same((await network.state()).steps, steps + 10);
    await network.restore(start);
    await network.run(7);
    equal(await network.get("cells.spike_count"), [1, 0]);
  },
};
