import { addBounded, type Bounds } from "./bounds.js";
import type { Device } from "./device.js";
import { doubles, type Numbers, rowsOf } from "./elements.js";
import type { Kernel, KernelArguments } from "./kernel.js";
import * as native from "./native.js";
import { refuseUnknown } from "./options.js";
import { list, prepare, Resource } from "./resource.js";

export type Precision = "f32" | "f64";

export interface Variable extends Bounds {
  integer?: boolean;
  /** Makes the search treat each factor of ten alike. */
  logScale?: boolean;
}

/** A point's objectives, or those and its declared constraints. NaN says that it failed. */
export type Evaluation = number | Numbers | { value: number | Numbers; constraints: Numbers };
export type ObjectiveFunction = (x: Float64Array) => Evaluation | Promise<Evaluation>;

export interface KernelObjective {
  kernel: Kernel;
  /** Those that zekit does not set itself. */
  arguments?: KernelArguments;
}

export interface ProblemDescription {
  /** A point is the values of all of them, in this order. */
  variables: Record<string, Variable>;
  /** A formula, one for each objective, a function or a kernel. Leave it out to ask and tell. */
  objective?: string | string[] | ObjectiveFunction | KernelObjective;
  /** Formulas such as "x[0] + x[1] <= 1". */
  constraints?: string[];
  /** Arrays that the formulas use by name. */
  data?: Record<string, Numbers>;
  /** For all the objectives, or for each. */
  maximize?: boolean | boolean[];
  /** How many of each a function, a kernel or `tell` gives. An inequality is met at or below 0. */
  declare?: { objectives?: number; inequalities?: number; equalities?: number };
  /** How far from 0 an equality may be. */
  tolerance?: number;
  /** Rows of points to evaluate first. */
  starts?: Numbers;
}

export interface VariableInfo {
  name: string;
  length: number;
  lower: Float64Array;
  upper: Float64Array;
  integer: boolean;
  logScale: boolean;
}

export interface ProblemShape {
  variables: VariableInfo[];
  dimensions: number;
  objectives: number;
  /** All of them: inequalities, then equalities. */
  constraints: number;
  declaredConstraints: number;
}

/** What to optimise. Its formulas are checked when it is made. */
export class Problem extends Resource {
  #shape!: ProblemShape;
  /** @internal */
  objectiveFunction: ObjectiveFunction | undefined;

  static async create(description: ProblemDescription): Promise<Problem> {
    return prepare(new Problem(await native.problemNew(), native.problemFree), async (problem) => {
      await build(problem, description);
      problem.#shape = await shapeOf(problem);
    });
  }

  /** One of `builtinProblems()`, such as "zdt1". */
  static async builtin(
    name: string,
    { dimensions = 0, objectives = 0, ...rest } = {},
  ): Promise<Problem> {
    refuseUnknown("a built-in problem", rest);
    const handle = await native.problemNewBuiltin(name, dimensions, objectives);
    const problem = new Problem(handle, native.problemFree);
    problem.#shape = await shapeOf(problem);
    return problem;
  }

  get shape(): Readonly<ProblemShape> {
    return this.#shape;
  }

  /** Replaces a data array by as many other values. See `Optimizer.setProblem`. */
  async setData(name: string, values: Numbers): Promise<void> {
    await native.problemSetData(this, name, doubles(name, values), values.length);
  }

  /** Evaluates its formulas at rows of points, in f64 if the device has that. */
  async evaluate(
    device: Device,
    points: Numbers,
    precision: Precision = device.properties.f64 ? "f64" : "f32",
  ): Promise<{ values: Float64Array; constraints: Float64Array }> {
    const rows = doubles("points", points);
    const count = rowsOf("points", rows, this.shape.dimensions);
    const values = new Float64Array(count * this.shape.objectives);
    const constraints = new Float64Array(count * this.shape.constraints);
    await native.problemEvaluateAll(
      this,
      device,
      precision,
      rows,
      rows.length,
      values,
      count,
      constraints,
      constraints.length,
    );
    return { values, constraints };
  }
}

async function build(problem: Problem, description: ProblemDescription): Promise<void> {
  const { variables, objective, constraints, data, maximize, declare, tolerance, starts, ...rest } =
    description;
  refuseUnknown("a problem", rest);
  for (const [name, variable] of Object.entries(variables ?? {}))
    await addVariable(problem, name, variable);
  for (const [name, values] of Object.entries(data ?? {})) {
    await native.problemAddData(problem, name, doubles(name, values), values.length);
  }
  if (declare) {
    const { objectives, inequalities = 0, equalities = 0, ...rest } = declare;
    refuseUnknown("`declare`", rest);
    if (objectives !== undefined) await native.problemDeclareObjectives(problem, objectives);
    await native.problemDeclareConstraints(problem, inequalities, equalities);
  }
  if (typeof objective === "function") {
    problem.objectiveFunction = objective;
  } else if (typeof objective === "object" && "kernel" in objective) {
    await objective.kernel.withArguments(objective.arguments ?? {}, (kernel) =>
      native.problemAddKernelObjective(problem, kernel, undefined),
    );
  } else {
    for (const formula of [objective ?? []].flat())
      await native.problemAddObjective(problem, formula);
  }
  for (const formula of [constraints ?? []].flat())
    await native.problemAddConstraint(problem, formula);
  const senses = Array.isArray(maximize)
    ? maximize
    : Array<boolean>(maximize ? await native.problemObjectiveCount(problem) : 0).fill(true);
  for (const [index, sense] of senses.entries()) {
    await native.problemSetMaximizeObjective(problem, index, Number(sense));
  }
  if (tolerance !== undefined) await native.problemSetTolerance(problem, tolerance);
  if (starts) await native.problemSetStarts(problem, doubles("starts", starts), starts.length);
}

async function addVariable(problem: Problem, name: string, variable: Variable): Promise<void> {
  const { lower, upper, length, integer, logScale, ...rest } = variable;
  refuseUnknown(`the variable ${name}`, rest);
  await addBounded(
    name,
    { lower, upper, length },
    (...bounds) => native.problemAddVariable(problem, name, ...bounds),
    (...bounds) => native.problemSetBounds(problem, name, ...bounds),
  );
  if (integer) await native.problemSetInteger(problem, name);
  if (logScale) await native.problemSetLogScale(problem, name);
}

async function shapeOf(problem: Problem): Promise<ProblemShape> {
  const variables = await list(native.problemVariableCount(problem), async (index) => {
    const [name, length] = await native.problemVariableInfo(problem, index);
    const [integer, logScale] = await native.problemVariableScale(problem, index);
    const [lower, upper] = [new Float64Array(length), new Float64Array(length)];
    await native.problemVariableBounds(problem, index, lower, upper, length);
    return { name, length, lower, upper, integer: integer === 1, logScale: logScale === 1 };
  });
  const [inequalities, equalities, declaredConstraints] =
    await native.problemConstraintCount(problem);
  return {
    variables,
    dimensions: variables.reduce((sum, { length }) => sum + length, 0),
    objectives: await native.problemObjectiveCount(problem),
    constraints: inequalities + equalities,
    declaredConstraints,
  };
}
