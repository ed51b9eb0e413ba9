// A particle swarm on the user's formula. Asking for each generation shows where its particles are.

import { Optimizer, Problem, ZekitError } from "zekit";
import { editor, showMistake } from "./editor.js";
import { drawLandscape } from "./landscape.js";
import { element, painter, type Start, show, WARM } from "./page.js";

const REACH = 5;
const GENERATION_MS = 90;
const variables = { x: { lower: -REACH, upper: REACH }, y: { lower: -REACH, upper: REACH } };
const paint = painter(element("landscape"));

let seed = 0;

export const startSwarm: Start = async (device) => {
  show({ generation: 0, best: undefined, "best-x": undefined, "best-y": undefined });
  const typed = editor.value;
  const formula = await Problem.create({ variables, objective: typed }).catch((error) => {
    if (!(error instanceof ZekitError && error.code === "invalid-formula")) throw error;
    if (editor.value === typed) showMistake(error);
  });
  if (!formula) return;
  const landscape = await drawLandscape(device, formula, REACH);
  const box = await Problem.create({ variables });
  const precision = device.properties.f64 ? "f64" : "f32";
  const options = { population: 120, generations: 80, seed: seed++, precision };
  const swarm = await Optimizer.create(device, box, { algorithm: "pso", options });

  let from: Float64Array | undefined;
  let to: Float64Array = new Float64Array();
  let best: Float64Array | undefined;
  let movedAt = -Infinity;

  async function nextGeneration(formula: Problem): Promise<void> {
    const { ids, points, stop } = await swarm.ask(options.population);
    if (stop) return;
    await swarm.tell(ids, (await formula.evaluate(device, points)).values);
    [from, to, movedAt] = [from ? to : points, points, performance.now()];
    const { generations, best: value } = await swarm.progress();
    best = Number.isNaN(value) ? undefined : (await swarm.solution()).x;
    show({ generation: generations, best: value, "best-x": best?.[0], "best-y": best?.[1] });
  }

  return {
    async advance() {
      if (performance.now() - movedAt >= GENERATION_MS) await nextGeneration(formula);
      const share = Math.min((performance.now() - movedAt) / GENERATION_MS, 1);
      draw(
        landscape,
        to.map((end, at) => share * end + (1 - share) * (from?.[at] ?? end)),
        best,
      );
    },
    async free() {
      landscape.close();
      await Promise.all([swarm.free(), box.free(), formula.free()]);
    },
  };
};

function draw(landscape: ImageBitmap, particles: Float64Array, best?: Float64Array): void {
  const side = paint.canvas.width;
  const circle = ([x = 0, y = 0]: Float64Array, radius: number) => {
    paint.beginPath();
    paint.arc(((1 + x / REACH) * side) / 2, ((1 - y / REACH) * side) / 2, radius, 0, 2 * Math.PI);
  };
  paint.clearRect(0, 0, side, side);
  paint.drawImage(landscape, 0, 0, side, side);
  Object.assign(paint, { fillStyle: WARM, strokeStyle: "#000", lineWidth: 1.5 });
  for (let at = 0; at < particles.length; at += 2) {
    circle(particles.subarray(at), 7);
    paint.fill();
    paint.stroke();
  }
  if (!best) return;
  Object.assign(paint, { strokeStyle: "#fff", lineWidth: 4 });
  circle(best, 20);
  paint.stroke();
}
