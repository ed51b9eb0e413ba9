import { byName, type Named } from "./bounds.js";
import { takeCheckpoint } from "./checkpoint.js";
import type { Device } from "./device.js";
import { doubles, type Numbers, requireLength } from "./elements.js";
import { invalid } from "./error.js";
import * as native from "./native.js";
import { type Abortable, type Options, refuseUnknown, setOptions } from "./options.js";
import type { ObjectiveFunction, Precision, Problem } from "./problem.js";
import { borrow, prepare, Resource } from "./resource.js";
import { now, STEP_SECONDS, shareThread } from "./runtime/thread.js";

export type Stop =
  "generations" | "evaluations" | "seconds" | "target" | "stall" | "converged" | "cancelled";

export interface OptimizerOptions {
  /** One of `algorithms()`, such as "pso". The default is "auto". */
  algorithm?: string;
  /** Such as `population`, `generations`, `seconds` and `seed`. `algorithms()` lists them. */
  options?: Options;
}

export interface RunOptions extends Abortable {
  /** Is told of each step, the last included. The run waits for it. */
  onProgress?: (progress: Progress) => unknown;
}

export interface Progress {
  generations: number;
  evaluations: number;
  seconds: number;
  /** Of its budget, from 0 to 1. */
  fraction: number;
  /** The best value, or NaN while there is none. */
  best: number;
  stop: Stop | undefined;
}

export interface Solution extends Progress {
  x: Float64Array;
  variables: Named;
  value: number;
  constraints: Float64Array;
  /** Otherwise `x` is the point that came nearest. */
  feasible: boolean;
  violation: number;
  /** The selector of the device that searched. */
  device: string;
  precision: Precision;
  precisionNote: string;
}

/** The points that no other dominates: a row of `x` and of `values` for each. */
export interface Front {
  count: number;
  x: Float64Array;
  values: Float64Array;
  violation: number;
}

/** Rows of points to evaluate. If there are none and no `stop`, earlier ones await their results. */
export interface Batch {
  ids: BigUint64Array;
  points: Float64Array;
  stop: Stop | undefined;
}

/** Coordinates in a batch whose size the caller leaves open. */
const BATCH_COORDINATES = 1 << 14;

/** One algorithm searching one problem. */
export class Optimizer extends Resource {
  #problem!: Problem;
  /** Points that the problem's function failed on, or had not come to, when a step ended. */
  #untold: Batch | undefined;

  static async create(
    device: Device,
    problem: Problem,
    { algorithm, options, ...rest }: OptimizerOptions = {},
  ): Promise<Optimizer> {
    refuseUnknown("an optimiser (whose options go in `options`)", rest);
    const optimizer = new Optimizer(
      await native.optimizerNew(device, problem, algorithm),
      native.optimizerFree,
    );
    optimizer.#problem = problem;
    return prepare(optimizer, () => optimizer.set(options ?? {}));
  }

  /** Changes options, such as a budget that was spent. */
  async set(options: Options): Promise<void> {
    // A larger budget ends a polish, whose points could then not be told. This hands them back.
    if (this.#untold) await this.restore(await this.save());
    await setOptions(
      options,
      (name, text) => native.optimizerSetText(this, name, text),
      (name, value) => native.optimizerSet(this, name, value),
    );
  }

  /** Runs until it has a reason to stop. After an abort, another call carries on. */
  async run({ signal, onProgress, ...rest }: RunOptions = {}): Promise<Stop> {
    refuseUnknown("a run (whose budget goes to `set`)", rest);
    for (;;) {
      const stop = await this.step({ signal });
      await onProgress?.(await this.progress());
      if (stop) return stop;
    }
  }

  /** Runs for a moment, and gives the reason if that ended the run. */
  async step({ signal }: Abortable = {}): Promise<Stop | undefined> {
    signal?.throwIfAborted();
    const objective = this.#problem.objectiveFunction;
    return objective
      ? this.#evaluateBatch(objective, signal)
      : reason(await native.optimizerStep(this));
  }

  /**
   * Pauses once so many generations have finished, or gives the reason if the run ends first. With a
   * formula it is one call, which no signal interrupts.
   */
  async runUntil(generation: number, { signal }: Abortable = {}): Promise<Stop | undefined> {
    signal?.throwIfAborted();
    if (!this.#problem.objectiveFunction) {
      return reason(await native.optimizerRunUntil(this, generation));
    }
    for (;;) {
      const { generations, evaluations, stop } = await this.progress();
      if (evaluations && generations >= generation && !this.#untold) return stop;
      const ended = await this.step({ signal });
      if (ended) return ended;
    }
  }

  /** Rows of good points, for other searches. */
  async sendMigrants(most: number): Promise<Float64Array> {
    const { dimensions } = this.#problem.shape;
    const points = new Float64Array(most * dimensions);
    const count = await native.optimizerSendMigrants(this, most, points, points.length);
    return points.slice(0, count * dimensions);
  }

  /** Takes rows of points from other searches. They are evaluated before the next generation. */
  async receiveMigrants(points: Numbers): Promise<void> {
    const rows = doubles("points", points);
    await native.optimizerReceiveMigrants(this, rows, rows.length);
  }

  /** How often this run has received migrants. */
  async migrations(): Promise<number> {
    const count = new BigUint64Array(1);
    await native.optimizerMigrations(this, count);
    return Number(count[0]);
  }

  /** One front from those of several searches of this problem. */
  mergeFronts(fronts: readonly Front[]): Promise<Front> {
    const joined = (rows: (front: Front) => Numbers) =>
      Float64Array.from(fronts.flatMap((front) => Array.from(rows(front))));
    const [x, values] = [joined((front) => front.x), joined((front) => front.values)];
    const misses = joined((front) => new Float64Array(front.count).fill(front.violation));
    return this.#read(
      native.optimizerMergeFronts(this, x, x.length, values, values.length, misses, misses.length),
    );
  }

  /** Hands out points of a problem that has no objective. */
  async ask(most = Math.ceil(BATCH_COORDINATES / this.#problem.shape.dimensions)): Promise<Batch> {
    const { dimensions } = this.#problem.shape;
    const [ids, points] = [new BigUint64Array(most), new Float64Array(most * dimensions)];
    const [count, stop] = await native.optimizerAsk(this, ids, most, points, points.length);
    return {
      ids: ids.slice(0, count),
      points: points.slice(0, count * dimensions),
      stop: reason(stop),
    };
  }

  /** Takes a row of objectives, and one of declared constraints, for each id. */
  async tell(ids: BigUint64Array, values: Numbers, constraints: Numbers = []): Promise<void> {
    if (!(ids instanceof BigUint64Array))
      throw invalid("ids must be a BigUint64Array, as `ask` gives");
    const [rows, limits] = [doubles("values", values), doubles("constraints", constraints)];
    await native.optimizerTell(this, ids, ids.length, rows, rows.length, limits, limits.length);
  }

  async progress(): Promise<Progress> {
    const [[generations, evaluations, seconds, fraction, best], [stop]] = await Promise.all([
      native.optimizerProgress(this),
      native.optimizerState(this),
    ]);
    return { generations, evaluations, seconds, fraction, best, stop: reason(stop) };
  }

  /** The best point so far. */
  async solution(): Promise<Solution> {
    const { shape } = this.#problem;
    const [x, constraints] = [
      new Float64Array(shape.dimensions),
      new Float64Array(shape.constraints),
    ];
    const [value, violation] = await native.optimizerSolution(
      this,
      x,
      x.length,
      constraints,
      constraints.length,
    );
    const [, device, precision] = await native.optimizerState(this);
    return {
      x,
      variables: byName(shape.variables, x),
      value,
      constraints,
      feasible: violation === 0,
      violation,
      ...(await this.progress()),
      device,
      precision: precision as Precision,
      precisionNote: await native.optimizerPrecisionNote(this),
    };
  }

  front(): Promise<Front> {
    return this.#read(native.optimizerFront(this));
  }

  #read(made: Promise<number>): Promise<Front> {
    const { dimensions, objectives } = this.#problem.shape;
    return borrow(made, native.frontFree, async (front) => {
      const [count, violation] = await native.frontInfo(front);
      const [x, values] = [
        new Float64Array(count * dimensions),
        new Float64Array(count * objectives),
      ];
      await native.frontRead(front, x, x.length, values, values.length);
      return { count, x, values, violation };
    });
  }

  /** Each improvement of the best feasible value, and the evaluations made by then. */
  async history(): Promise<{ evaluations: Float64Array; values: Float64Array }> {
    const most = await native.optimizerHistoryCount(this);
    const [evaluations, values] = [new BigUint64Array(most), new Float64Array(most)];
    const count = await native.optimizerHistory(this, evaluations, values, most);
    return {
      evaluations: Float64Array.from([...evaluations.subarray(0, count)], Number),
      values: values.slice(0, count),
    };
  }

  /** Goes back to before the first generation. */
  reset(): Promise<void> {
    this.#untold = undefined;
    return native.optimizerReset(this);
  }

  /** Starts again on a problem as it is now. If only its numbers differ, nothing is compiled. */
  async setProblem(problem: Problem): Promise<void> {
    await native.optimizerSetProblem(this, problem);
    [this.#problem, this.#untold] = [problem, undefined];
  }

  /** The whole run, in the format of every other language's checkpoints. */
  save(): Promise<Uint8Array> {
    return takeCheckpoint(native.optimizerSave(this));
  }

  async restore(checkpoint: Uint8Array): Promise<void> {
    await native.optimizerRestore(this, checkpoint, checkpoint.byteLength);
    this.#untold = undefined;
  }

  async #evaluateBatch(
    objective: ObjectiveFunction,
    signal?: AbortSignal,
  ): Promise<Stop | undefined> {
    const { dimensions, objectives, declaredConstraints } = this.#problem.shape;
    // The time may be up in the middle of a generation.
    const ended = this.#untold && (await this.progress()).stop;
    if (ended) return ended;
    const { ids, points, stop } = this.#untold ?? (await this.ask());
    this.#untold = undefined;
    if (!ids.length && !stop) throw invalid("points that were asked for still await their results");
    const values = new Float64Array(ids.length * objectives);
    const constraints = new Float64Array(ids.length * declaredConstraints);
    const end = now() + STEP_SECONDS;
    let done = 0;
    try {
      for (; done < ids.length && (!done || now() < end); done++) {
        await shareThread();
        signal?.throwIfAborted();
        const found = await objective(points.slice(done * dimensions, (done + 1) * dimensions));
        const parts =
          typeof found === "object" && "value" in found ? found : { value: found, constraints: [] };
        setRow("the objective's result", values, done, objectives, parts.value);
        setRow(
          "the objective's constraints",
          constraints,
          done,
          declaredConstraints,
          parts.constraints,
        );
      }
    } finally {
      const rest = { ids: ids.subarray(done), points: points.subarray(done * dimensions), stop };
      this.#untold = rest.ids.length ? rest : undefined;
      if (done) {
        await this.tell(
          ids.subarray(0, done),
          values.subarray(0, done * objectives),
          constraints.subarray(0, done * declaredConstraints),
        );
      }
    }
    return stop;
  }
}

function reason(stop: string): Stop | undefined {
  return (stop as Stop) || undefined;
}

function setRow(
  name: string,
  rows: Float64Array,
  index: number,
  width: number,
  given: number | Numbers,
): void {
  const row = doubles(name, given);
  requireLength(name, row, width);
  rows.set(row, index * width);
}
