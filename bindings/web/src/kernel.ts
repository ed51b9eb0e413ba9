import type { Device } from "./device.js";
import { DeviceArray, elementOf } from "./device-array.js";
import { invalid } from "./error.js";
import * as native from "./native.js";
import { borrow, list, prepare, Resource } from "./resource.js";

export type KernelArguments = Record<string, DeviceArray | number | bigint>;

/** A kernel from a formula or from the catalog. */
export class Kernel extends Resource {
  /** Each parameter's kind, such as "read-only buffer" or "float", by its name. */
  readonly parameters = new Map<string, string>();
  /** What each buffer holds, where the kernel says. */
  #elements = new Map<string, string>();

  /** Compiles, say, "size n, f32 a, f32 x[n], f32 y[n]" and "y = a*x + y". */
  static async compile(device: Device, parameters: string, formula: string): Promise<Kernel> {
    return Kernel.#of(await native.kernelCompile(device, parameters, formula));
  }

  static async fromCatalog(device: Device, name: string): Promise<Kernel> {
    return Kernel.#of(await native.catalogLoad(device, name));
  }

  static #of(handle: number): Promise<Kernel> {
    return prepare(new Kernel(handle, native.kernelFree), async (kernel) => {
      const count = native.kernelParameterCount(kernel);
      for (const [name, kind] of await list(count, (at) =>
        native.kernelParameterInfo(kernel, at),
      )) {
        kernel.parameters.set(name, kind);
        if (kind.endsWith("buffer"))
          kernel.#elements.set(name, await native.kernelElementType(kernel, name, 0));
      }
    });
  }

  /** Launches it with an argument for every parameter, and waits. */
  run(args: KernelArguments): Promise<void> {
    return this.withArguments(args, native.kernelRun);
  }

  /** @internal Sets them on a clone, so that calls which overlap do not mix their arguments. */
  withArguments(args: KernelArguments, use: (kernel: number) => Promise<void>): Promise<void> {
    return borrow(native.kernelClone(this), native.kernelFree, async (clone) => {
      // Together, they cost one wait for the worker.
      await Promise.all(Object.entries(args).map((entry) => this.#set(clone, ...entry)));
      await use(clone);
    });
  }

  async #set(clone: number, name: string, value: KernelArguments[string]): Promise<void> {
    if (value instanceof DeviceArray) {
      // The library sees only bytes, and would read them as whatever the kernel declares.
      const [declared, given] = [this.#elements.get(name), elementOf(value)];
      if (declared && declared !== given)
        throw invalid(`${name} is an array of ${declared}, not of ${given}`);
      return native.kernelSetBuffer(clone, name, value, 0);
    }
    if (typeof value === "object") throw invalid(`${name} must be a DeviceArray or a number`);
    return this.parameters.get(name) === "integer"
      ? native.kernelSetInteger(clone, name, value)
      : native.kernelSetFloat(clone, name, value as number);
  }
}
