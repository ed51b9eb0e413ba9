// Calls that the library does not divide must still leave the caller's thread free.

import { Device, DeviceArray, Network, Optimizer, Problem, sort } from "zekit";
import { type Checks, holds, uniform } from "./expect.js";

/** A call that held the thread would allow a turn before it and one after. */
const MANY = 20;
/** A busy system may give this thread no time during one call. */
const TRIES = 20;

/** How often the event loop turns during `call`. */
async function turnsDuring(call: () => Promise<unknown>): Promise<number> {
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
  return turns;
}

function leavesTurns(count: (device: Device) => Promise<number>): Checks[string] {
  return async (device) => {
    let turns = 0;
    for (let tries = 0; tries < TRIES && turns < MANY; tries++) turns = await count(device);
    holds(turns >= MANY, `${turns} turns of the event loop are many`);
  };
}

export const checks: Checks = {
  "the event loop turns during a sort on the CPU": leavesTurns(async () => {
    const device = await Device.open("cpu");
    await using keys = await DeviceArray.from(device, uniform(1e6, 1));
    return await turnsDuring(() => sort(device, keys));
  }),

  "the event loop turns while a network is wired": leavesTurns(async (device) => {
    await using network = await Network.create(device);
    await network.addNeurons("cells", 1500, { equations: "dv/dt = -v", threshold: "v > 1" });
    const wiring = { source: "cells", target: "cells", rule: { probability: 0.25 } };
    return await turnsDuring(() => network.connect("all", { ...wiring, onPre: "v += 1" }));
  }),

  "the event loop turns while cmaes learns from a generation": leavesTurns(async (device) => {
    const variables = { x: { length: 400, lower: -5, upper: 5 } };
    await using problem = await Problem.create({ variables });
    const setup = { algorithm: "cmaes", options: { population: 1000 } };
    await using optimizer = await Optimizer.create(device, problem, setup);
    const { ids } = await optimizer.ask(1000);
    const values = uniform(ids.length, 2);
    return await turnsDuring(() => optimizer.tell(ids, values));
  }),
};
