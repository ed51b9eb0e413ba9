// The current-based network of Vogels and Abbott, as a raster that scrolls.

import { Network } from "zekit";
import { COOL, element, painter, type Start, show, WARM } from "./page.js";

const NEURONS = 4000;
const EXCITATORY = 3200;
const WINDOW_MS = 400;
const FRAME_MS = 5;

const paint = painter(element("raster"));
const slider = element<HTMLInputElement>("inhibition");
slider.addEventListener("input", () => {
  element("inhibition-value").textContent = slider.value;
});

export const startSpikes: Start = async (device) => {
  const network = await Network.create(device, { seed: 1 });
  await network.addNeurons("cells", NEURONS, {
    equations: `dv/dt = (ge + gi - (v + 49))/20 (unless refractory)
                dge/dt = -ge/5
                dgi/dt = -gi/10`,
    threshold: "v > -50",
    reset: "v = -60",
    refractory: 5,
  });
  await network.set("cells.v", "-60 + 10*rand()");
  const wiring = { target: "cells", rule: { probability: 0.02 } };
  await network.connect("excite", {
    ...wiring,
    source: `cells[:${EXCITATORY}]`,
    onPre: "ge += 1.62",
  });
  await network.connect("inhibit", {
    ...wiring,
    source: `cells[${EXCITATORY}:]`,
    onPre: "gi -= inhibition",
  });
  await network.record("cells.spikes");
  show({ synapses: (await network.shape("excite")).size + (await network.shape("inhibit")).size });

  const { width, height } = paint.canvas;
  const recent: number[] = [];
  let [time, total, inhibition] = [0, 0, Number.NaN];
  paint.clearRect(0, 0, width, height);

  return {
    async advance() {
      if (inhibition !== slider.valueAsNumber) {
        inhibition = slider.valueAsNumber;
        await network.set("inhibition", inhibition);
      }
      await network.run(FRAME_MS);
      const { times, neurons } = await network.spikes("cells.spikes");
      await network.clearRecords();
      time += FRAME_MS;

      paint.globalCompositeOperation = "copy";
      paint.drawImage(paint.canvas, (-width * FRAME_MS) / WINDOW_MS, 0);
      paint.globalCompositeOperation = "source-over";
      for (const [at, neuron] of neurons.entries()) {
        const age = time - (times[at] as number);
        paint.fillStyle = neuron < EXCITATORY ? WARM : COOL;
        paint.fillRect(
          width * (1 - age / WINDOW_MS) - 2,
          (height * neuron) / NEURONS - 1,
          2.5,
          2.5,
        );
      }

      total += neurons.length;
      if (recent.push(neurons.length) > WINDOW_MS / FRAME_MS) recent.shift();
      const perFrame = recent.reduce((sum, count) => sum + count) / recent.length;
      show({ time, "spike-count": total, rate: (1000 * perFrame) / FRAME_MS / NEURONS });
    },
    free: () => network.free(),
  };
};
