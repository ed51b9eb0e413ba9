import { takeCheckpoint } from "./checkpoint.js";
import type { Device } from "./device.js";
import { doubles, indices, type Numbers, requireLength, rowsOf } from "./elements.js";
import { invalid, unless, ZekitError } from "./error.js";
import * as native from "./native.js";
import { type Abortable, refuseUnknown, setOptions } from "./options.js";
import type { Precision } from "./problem.js";
import { prepare, Resource } from "./resource.js";
import { library } from "./runtime/library.js";

export interface NetworkOptions {
  /** The step, in ms. */
  dt?: number;
  /** How many copies run side by side. */
  copies?: number;
  /** Whether copies have their own random numbers. */
  noise?: "own" | "shared";
  seed?: number;
  precision?: Precision | "auto";
}

/** Neurons, in Brian2's notation. */
export interface NeuronModel {
  /** Lines such as "dv/dt = (I - v)/tau : 1", or a built-in model such as "izhikevich". */
  equations: string;
  threshold?: string;
  reset?: string;
  /** A time in ms, or a condition that keeps it going. */
  refractory?: string | number;
  /** Statements that follow the threshold's test. */
  eachStep?: string;
  method?: "exact" | "euler" | "exponential_euler" | "rk2" | "rk4";
}

export type Rule =
  | "one_to_one"
  | "all_to_all"
  | { probability: number }
  | { inDegree: number }
  | { outDegree: number }
  | { sources: Numbers; targets: Numbers };

export interface Projection {
  /** A population, or part of one such as "cells[:3200]". */
  source: string;
  target: string;
  rule: Rule;
  /** Whether a rule may connect a neuron to itself. The default is true. */
  autapses?: boolean;
  equations?: string;
  /** What an arriving spike does, such as "v += w". */
  onPre?: string;
  onPost?: string;
}

export interface NetworkState {
  steps: number;
  /** In ms. */
  time: number;
  /** Both are empty before the first run. */
  device: string;
  precision: Precision | "";
}

export interface NetworkRunOptions extends Abortable {
  /** Is told after each slice, the last included. The run waits for it. */
  onProgress?: (state: NetworkState) => unknown;
}

const RULE_NAMES: Record<string, string> = {
  probability: "probability",
  inDegree: "in_degree",
  outDegree: "out_degree",
};

/**
 * Spiking neurons and their synapses. A path is "cells.v", "cells[10:20].v", or "tau" for a value
 * that every text may use. Numbers are in ms, mV, pA, nS and pF.
 */
export class Network extends Resource {
  #isRunning = false;

  static async create(device: Device, options: NetworkOptions = {}): Promise<Network> {
    return prepare(
      new Network(await native.networkNew(device), native.networkFree),
      async (network) => {
        await native.networkSetProgressCallback(network, await (await library()).oneSlice(), 0);
        await network.setOptions(options);
      },
    );
  }

  setOptions(options: NetworkOptions): Promise<void> {
    return setOptions(options, (name, text) => native.networkSetOption(this, name, text));
  }

  async addNeurons(name: string, size: number, model: NeuronModel): Promise<void> {
    const { equations, threshold, reset, refractory, eachStep, method, ...rest } = model;
    refuseUnknown("a neuron model", rest);
    await native.networkAddNeurons(
      this,
      name,
      size,
      equations,
      threshold,
      reset,
      refractory?.toString(),
      eachStep,
      method,
    );
  }

  /** Adds sources that each fire at random, `hertz` times a second. */
  addPoisson(name: string, size: number, hertz: number): Promise<void> {
    return native.networkAddPoisson(this, name, size, hertz);
  }

  /** Adds sources that fire when `setSpikes` says. */
  addSpikeList(name: string, size: number): Promise<void> {
    return native.networkAddSpikeList(this, name, size);
  }

  /** Replaces the spikes that a list has yet to fire. */
  async setSpikes(name: string, neurons: Numbers, times: Numbers): Promise<void> {
    const [who, when] = [indices("neurons", neurons), doubles("times", times)];
    requireLength("times", when, who.length);
    await native.networkSetSpikes(this, name, who, when, who.length);
  }

  async connect(name: string, projection: Projection): Promise<void> {
    const { source, target, rule, autapses = true, equations, onPre, onPost, ...rest } = projection;
    refuseUnknown("a projection", rest);
    const [ends, texts] = [
      [this, name, source, target] as const,
      [equations, onPre, onPost] as const,
    ];
    if (typeof rule === "string")
      return native.networkConnect(...ends, rule, 0, Number(autapses), ...texts);
    if (rule && "sources" in rule) {
      const [sources, targets] = [
        indices("sources", rule.sources),
        indices("targets", rule.targets),
      ];
      requireLength("targets", targets, sources.length);
      return native.networkConnectList(...ends, sources, targets, sources.length, ...texts);
    }
    const [only, ...others] = Object.entries(rule ?? {});
    if (!only || others.length)
      throw invalid("a projection needs one rule, such as { probability: 0.1 }");
    return native.networkConnect(
      ...ends,
      RULE_NAMES[only[0]] ?? only[0],
      only[1],
      Number(autapses),
      ...texts,
    );
  }

  async synapses(name: string): Promise<{ sources: Uint32Array; targets: Uint32Array }> {
    const { size } = await this.shape(name);
    const [sources, targets] = [new Uint32Array(size), new Uint32Array(size)];
    await native.networkSynapses(this, name, sources, targets, size);
    return { sources, targets };
  }

  /** How many copies there are, and how many neurons or synapses a name or a path has in each. */
  async shape(path: string): Promise<{ copies: number; size: number }> {
    const [copies, size] = await native.networkShape(this, path);
    return { copies, size };
  }

  /**
   * Sets a variable or a parameter to a number, to what a formula such as "1 + rand()" gives, or to
   * a value for each neuron or synapse. With `rows`, the values are a row for each copy.
   */
  async set(path: string, value: number | string | Numbers, rows = 1): Promise<void> {
    if (typeof value === "string") return native.networkSetText(this, path, value);
    const values = doubles(path, value);
    return native.networkSet(this, path, values, rows, rowsOf(path, values, rows));
  }

  /** Makes a parameter vary in time: a row of `columns` values for each `interval` ms. */
  async setSeries(path: string, series: Numbers, interval: number, columns = 1): Promise<void> {
    const values = doubles(path, series);
    await native.networkSetSeries(
      this,
      path,
      values,
      rowsOf(path, values, columns),
      columns,
      interval,
    );
  }

  /** A row for each copy. */
  async get(path: string): Promise<Float64Array> {
    const { copies, size } = await this.shape(path);
    const values = new Float64Array(copies * size);
    await native.networkGet(this, path, values, values.length);
    return values;
  }

  /** Records "cells.spikes", "cells.rate" or any value, every so many steps. 0 stops. */
  record(path: string, every = 1): Promise<void> {
    return native.networkRecord(this, path, every);
  }

  /** A record such as "cells.spikes", in order of time. */
  async spikes(
    path: string,
  ): Promise<{ times: Float64Array; neurons: Uint32Array; copies: Uint32Array }> {
    const [count] = await native.networkRecordShape(this, path);
    const [times, neurons, copies] = [
      new Float64Array(count),
      new Uint32Array(count),
      new Uint32Array(count),
    ];
    await native.networkSpikes(this, path, times, neurons, copies, count);
    return { times, neurons, copies };
  }

  /** Any other record. Each time has `rows` copies of `columns` values. */
  async samples(
    path: string,
  ): Promise<{ times: Float64Array; values: Float64Array; rows: number; columns: number }> {
    const [count, rows, columns] = await native.networkRecordShape(this, path);
    const [times, values] = [new Float64Array(count), new Float64Array(count * rows * columns)];
    await native.networkSamples(this, path, times, count, values, values.length);
    return { times, values, rows, columns };
  }

  clearRecords(): Promise<void> {
    return native.networkClearRecords(this);
  }

  /** Runs for `duration` ms more, to the nearest step. After an abort, another call carries on. */
  run(duration: number, how: NetworkRunOptions = {}): Promise<void> {
    return this.#inSlices(how, (start, { time }) =>
      native.networkRun(
        this,
        time > start.time ? Math.max(duration - (time - start.time), 0) : duration,
      ),
    );
  }

  /** As `run`, for a number of steps. */
  step(count = 1, how: NetworkRunOptions = {}): Promise<void> {
    return this.#inSlices(how, (start, { steps }) =>
      native.networkStep(this, count - (steps - start.steps)),
    );
  }

  async state(): Promise<NetworkState> {
    const [steps, time, device, precision] = await native.networkState(this);
    return { steps, time, device, precision: precision as Precision };
  }

  /** The time, every value and the spikes in flight. Records are not saved. */
  save(): Promise<Uint8Array> {
    return takeCheckpoint(native.networkSave(this));
  }

  async restore(checkpoint: Uint8Array): Promise<void> {
    await native.networkRestore(this, checkpoint, checkpoint.byteLength);
  }

  /** The library cancels each call after one slice, unless that was the last. */
  async #inSlices(
    { signal, onProgress }: NetworkRunOptions,
    runRest: (start: NetworkState, state: NetworkState) => Promise<void>,
  ): Promise<void> {
    // Each of two runs would count the other's steps as its own.
    if (this.#isRunning) throw new ZekitError("busy", "the network is running: await that first");
    this.#isRunning = true;
    try {
      const start = await this.state();
      for (let state = start, isDone: true | undefined; !isDone; ) {
        signal?.throwIfAborted();
        isDone = await unless(
          "cancelled",
          runRest(start, state).then(() => true as const),
        );
        state = await this.state();
        await onProgress?.(state);
      }
    } finally {
      this.#isRunning = false;
    }
  }
}
