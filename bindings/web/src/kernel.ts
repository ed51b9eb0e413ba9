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
      for (const [name, value] of Object.entries(args)) {
        if (value instanceof DeviceArray) await setArray(clone, name, value);
        else if (typeof value === "object")
          throw invalid(`${name} must be a DeviceArray or a number`);
        else if (this.parameters.get(name) === "integer")
          await native.kernelSetInteger(clone, name, value);
        else await native.kernelSetFloat(clone, name, value as number);
      }
      await use(clone);
    });
  }
}

/** The library sees only bytes, and would read them as whatever the kernel declares. */
async function setArray(kernel: number, name: string, array: DeviceArray): Promise<void> {
  const [declared, given] = [await native.kernelElementType(kernel, name, 0), elementOf(array)];
  if (declared && declared !== given)
    throw invalid(`${name} is an array of ${declared}, not of ${given}`);
  await native.kernelSetBuffer(kernel, name, array, 0);
}
