import { addBounded, type Bounds, byName, type Named } from "./bounds.js";
import type { Device } from "./device.js";
import { doubles, type Numbers, requireLength } from "./elements.js";
import { fitFlagNames, fitOutcomeNames } from "./enums.js";
import { unless } from "./error.js";
import * as native from "./native.js";
import {
  type Abortable,
  type Options,
  refuseUnknown,
  setOptions,
  untilAborted,
} from "./options.js";
import { list, prepare, Resource } from "./resource.js";
import { library } from "./runtime/library.js";
import { shareThread } from "./runtime/thread.js";

/** One in which the model is not linear needs finite bounds or a start. */
export interface FitParameter extends Partial<Bounds> {
  start?: number | Numbers;
}

/** The rows of one data set, which all sets share, or an array of rows for each set. */
export type Column = Numbers | Numbers[];

export interface FitDescription extends Abortable {
  /** Such as "y = a*exp(-b*x) + c". */
  model: string;
  parameters: Record<string, FitParameter>;
  data: Record<string, Column>;
  /** What each squared residual is multiplied by. */
  weights?: Column;
  /** Such as `loss`. `fitOptions()` lists them. */
  options?: Options;
}

/** What was found for one data set. Arrays follow the order of the parameters. */
export interface FitResult {
  outcome: (typeof fitOutcomeNames)[number];
  parameters: Named;
  /** Standard errors. One is NaN where its flag says that there can be none. */
  errors: Named;
  flags: (typeof fitFlagNames)[number][];
  covariance: Float64Array;
  rss: number;
  residuals: Float64Array;
  iterations: number;
}

/** A model that was fitted to one data set or to many. */
export class Fit extends Resource {
  /** A result for each set. */
  sets: FitResult[] = [];
  device = "";
  precision = "";
  seconds = 0;

  static async run(device: Device, description: FitDescription): Promise<Fit> {
    const { model, parameters, data, weights, options, signal, ...rest } = description;
    refuseUnknown("a fit", rest);
    return prepare(new Fit(await native.fitNew(device, model), native.fitFree), async (fit) => {
      const parts = [];
      for (const [name, parameter] of Object.entries(parameters)) {
        parts.push({ name, length: await addParameter(fit, name, parameter) });
      }
      for (const [name, column] of Object.entries(data))
        await native.fitSetData(fit, name, ...stacked(name, column));
      if (weights) await native.fitSetWeights(fit, ...stacked("weights", weights));
      await setOptions(
        options ?? {},
        (name, text) => native.fitSetText(fit, name, text),
        (name, value) => native.fitSet(fit, name, value),
      );
      const { cancelFit } = await library();
      const cancel = () => cancelFit(fit.handle);
      await untilAborted(signal, cancel, () => unless("not-converged", native.fitRun(fit)));
      [fit.device, fit.precision, fit.seconds] = await native.fitState(fit);
      fit.sets = await results(fit, parts);
    });
  }

  /** The model's right side at new rows, with the parameters of one set. */
  async predict(data: Record<string, Numbers>, set = 0): Promise<Float64Array> {
    const count = native.fitShape(this).then(([, , , predictors]) => predictors);
    const names = await list(count, (index) => native.fitPredictor(this, index));
    const [columns, rows] = stacked(
      "the predictors",
      names.map((name) => doubles(name, data[name] as Numbers)),
    );
    const values = new Float64Array(names.length ? rows : 1);
    await native.fitPredict(this, set, columns, columns.length, values, values.length);
    return values;
  }
}

async function addParameter(fit: Fit, name: string, parameter: FitParameter): Promise<number> {
  const { lower = -Infinity, upper = Infinity, length, start, ...rest } = parameter;
  refuseUnknown(`the parameter ${name}`, rest);
  const count = await addBounded(
    name,
    { lower, upper, length },
    (...bounds) => native.fitAddParameter(fit, name, ...bounds),
    (...bounds) => native.fitSetBounds(fit, name, ...bounds),
  );
  if (start !== undefined) {
    const values = doubles(`${name}.start`, start);
    await native.fitSetStart(fit, name, values, values.length);
  }
  return count;
}

function stacked(name: string, column: Column): [values: Float64Array, rows: number, sets: number] {
  const sets = (typeof column[0] === "object" ? column : [column]) as Numbers[];
  const rows = sets[0]?.length ?? 0;
  const values = new Float64Array(rows * sets.length);
  for (const [index, set] of sets.entries()) {
    requireLength(`set ${index} of ${name}`, set, rows);
    values.set(doubles(name, set), index * rows);
  }
  return [values, rows, sets.length];
}

async function results(fit: Fit, parts: { name: string; length: number }[]): Promise<FitResult[]> {
  const [count, rows, sets] = await native.fitShape(fit);

  /** Reads an array of `width` for each set, and gives a function from a set to its part. */
  async function read<T extends Float64Array | Int32Array | Uint32Array>(
    get: (fit: Fit, array: T, length: number) => Promise<void>,
    type: new (length: number) => T,
    width: number,
  ) {
    const all = new type(sets * width);
    await get(fit, all, all.length);
    return (set: number) => all.subarray(set * width, (set + 1) * width) as T;
  }

  const parameters = await read(native.fitParameters, Float64Array, count);
  const errors = await read(native.fitErrors, Float64Array, count);
  const covariance = await read(native.fitCovariance, Float64Array, count * count);
  const residuals = await read(native.fitResiduals, Float64Array, rows);
  const rss = await read(native.fitRss, Float64Array, 1);
  const flags = await read(native.fitFlags, Int32Array, count);
  const outcome = await read(native.fitOutcomes, Int32Array, 1);
  const iterations = await read(native.fitIterations, Uint32Array, 1);
  const result = (set: number): FitResult => ({
    outcome: fitOutcomeNames[outcome(set)[0] as 0],
    parameters: byName(parts, parameters(set)),
    errors: byName(parts, errors(set)),
    flags: Array.from(flags(set), (flag) => fitFlagNames[flag as 0]),
    covariance: covariance(set),
    rss: rss(set)[0] as number,
    residuals: residuals(set),
    iterations: iterations(set)[0] as number,
  });
  const all: FitResult[] = [];
  while (all.length < sets) {
    await shareThread();
    all.push(result(all.length));
  }
  return all;
}
