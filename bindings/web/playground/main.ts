// Chooses the device and the example, and runs that a frame at a time.

import { Device, devices, missingBackends } from "zekit";
import { startBodies } from "./bodies.js";
import { setUpEditor } from "./editor.js";
import { type Example, element, type Start } from "./page.js";
import { startSpikes } from "./spikes.js";
import { startSwarm } from "./swarm.js";

const EXAMPLES = new Map<string, Start>([
  ["swarm", startSwarm],
  ["spikes", startSpikes],
  ["bodies", startBodies],
]);
/** Typing starts nothing until it has paused for this long. */
const TYPING_MS = 250;

const chooser = element<HTMLSelectElement>("device");
let note = "";
let isPaused = false;
let restartAt: number | undefined = 0;

function restart(delay = 0): void {
  restartAt = performance.now() + delay;
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  element("pause").textContent = paused ? "Play" : "Pause";
}

function say(text: string, isFailure = false): void {
  Object.assign(element("notice"), { textContent: text, className: isFailure ? "failure" : "" });
}

function showChosenExample(): Start {
  const chosen = EXAMPLES.has(location.hash.slice(1)) ? location.hash.slice(1) : "swarm";
  for (const name of EXAMPLES.keys()) element(`${name}-view`).hidden = name !== chosen;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = String(link.hash === `#${chosen}`);
  }
  return EXAMPLES.get(chosen) as Start;
}

async function listDevices(): Promise<void> {
  const label = (selector: string, name: string) =>
    selector.startsWith("cpu") ? "CPU, as Wasm SIMD" : `WebGPU: ${name}`;
  const found = await devices();
  chooser.replaceChildren(
    ...found.map(({ selector, name }) => new Option(label(selector, name), selector)),
  );
  const [missing] = await missingBackends();
  if (missing) note = `WebGPU is not in use, because ${missing.reason}.`;
  else if (chooser.value.startsWith("cpu"))
    note = "This browser's WebGPU runs in software, so the CPU device comes first.";
}

async function animate(): Promise<never> {
  let device: Device | undefined;
  let example: Example | undefined;
  for (;;) {
    await new Promise(requestAnimationFrame);
    try {
      if (restartAt === undefined) {
        if (!isPaused) await example?.advance();
      } else if (performance.now() >= restartAt) {
        restartAt = undefined;
        await example?.free();
        // The old handle goes last, so that a device which stays keeps its compiled kernels.
        const earlier = device;
        device = await Device.open(chooser.value as "cpu");
        await earlier?.free();
        say(device.gpuDevice ? "" : note);
        example = await showChosenExample()(device);
        await example?.advance();
      }
    } catch (error) {
      example = undefined;
      say(String(error), true);
    }
  }
}

setUpEditor(() => restart(TYPING_MS));
setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
showChosenExample();
element("pause").addEventListener("click", () => setPaused(!isPaused));
element("restart").addEventListener("click", () => restart());
chooser.addEventListener("change", () => restart());
addEventListener("hashchange", () => {
  showChosenExample();
  restart();
});
listDevices()
  .then(animate)
  .catch((error) => say(`zekit could not start. ${error}`, true));
