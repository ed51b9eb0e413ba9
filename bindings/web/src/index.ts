/// <reference lib="esnext.disposable" preserve="true" />

export * from "./about.js";
export type { Bounds, Named } from "./bounds.js";
export * from "./device.js";
export { type AnyArray, type Beside, DeviceArray } from "./device-array.js";
export * from "./distances.js";
export type { Elements, ElementsType, Floats, Integers, Numbers } from "./elements.js";
export { type ErrorCode, ZekitError } from "./error.js";
export * from "./fit.js";
export * from "./kernel.js";
export * from "./minimize.js";
export * from "./nbody.js";
export * from "./network.js";
export * from "./optimizer.js";
export type { Abortable, Options } from "./options.js";
export * from "./pareto.js";
export * from "./primitives.js";
export * from "./problem.js";
export * from "./random.js";
export { load, type WasmSource } from "./runtime/library.js";
export * from "./sort.js";
