// Calls that the library does not divide must still leave the caller's thread free.

import { Device, DeviceArray, Network, Optimizer, Problem, sort } from "zekit";
import { type Checks, holds, uniform } from "./expect.js";

/** A call that held the thread would allow a turn before it and one after. */
const MANY = 20;

/** Fails unless the event loop turns many times during `call`. */
async function leavesTurns(call: () => Promise<unknown>): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  let [turns, isDone] = [0, false];
  function turn(): void {
    if (isDone) return;
    turns++;
    // Node delivers many messages in one turn, and a browser delays timers.
    if ("setImmediate" in globalThis) setImmediate(turn);
    else port2.postMessage(0);
  }
  port1.addEventListener("message", turn);
  port1.start();
  turn();
  await call().finally(() => {
    isDone = true;
    port1.close();
  });
  holds(turns >= MANY, `${turns} turns of the event loop are many`);
}

export const checks: Checks = {
  async "the event loop turns during a sort on the CPU"() {
    const device = await Device.open("cpu");
    await using keys = await DeviceArray.from(device, uniform(1e6, 1));
    await leavesTurns(() => sort(device, keys));
  },

  async "the event loop turns while a network is wired"(device) {
    await using network = await Network.create(device);
    await network.addNeurons("cells", 1500, { equations: "dv/dt = -v", threshold: "v > 1" });
    const wiring = { source: "cells", target: "cells", rule: { probability: 0.25 } };
    await leavesTurns(() => network.connect("all", { ...wiring, onPre: "v += 1" }));
  },

  async "the event loop turns while cmaes learns from a generation"(device) {
    const variables = { x: { length: 400, lower: -5, upper: 5 } };
    await using problem = await Problem.create({ variables });
    const setup = { algorithm: "cmaes", options: { population: 1000 } };
    await using optimizer = await Optimizer.create(device, problem, setup);
    const { ids } = await optimizer.ask(1000);
    await leavesTurns(() => optimizer.tell(ids, uniform(ids.length, 2)));
  },
};
