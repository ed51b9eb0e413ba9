// A whole search in one call.

import type { Device } from "./device.js";
import {
  type Front,
  Optimizer,
  type OptimizerOptions,
  type RunOptions,
  type Solution,
} from "./optimizer.js";
import { refuseUnknown } from "./options.js";
import { Problem, type ProblemDescription } from "./problem.js";

export type SearchOptions = OptimizerOptions & RunOptions;

/** The best point of a problem with one objective. */
export function minimize(
  device: Device,
  problem: Problem | ProblemDescription,
  how: SearchOptions = {},
): Promise<Solution> {
  return search(device, problem, how, (optimizer) => optimizer.solution());
}

/** The Pareto front of a problem with several. */
export function findFront(
  device: Device,
  problem: Problem | ProblemDescription,
  how: SearchOptions = {},
): Promise<Front> {
  return search(device, problem, how, (optimizer) => optimizer.front());
}

async function search<T>(
  device: Device,
  given: Problem | ProblemDescription,
  how: SearchOptions,
  read: (optimizer: Optimizer) => Promise<T>,
): Promise<T> {
  const { algorithm, options, signal, onProgress, ...rest } = how;
  refuseUnknown("a search (whose options go in `options`)", rest);
  const problem = given instanceof Problem ? given : await Problem.create(given);
  let optimizer: Optimizer | undefined;
  try {
    optimizer = await Optimizer.create(device, problem, { algorithm, options });
    await optimizer.run({ signal, onProgress });
    return await read(optimizer);
  } finally {
    await optimizer?.free();
    if (problem !== given) await problem.free();
  }
}
