import type { Device } from "./device.js";
import { type Elements, type ElementsType, nameOf, typeOfElements } from "./elements.js";
import { invalid } from "./error.js";
import * as native from "./native.js";
import { prepare, Resource } from "./resource.js";
import { lend, lookUp } from "./webgpu/objects.js";
import type { Memory } from "./webgpu/session.js";

/** An array that stays on a device. Offsets and lengths are in elements. */
export class DeviceArray<T extends Elements = Elements> extends Resource {
  readonly device: Device;
  readonly type: ElementsType<T>;
  readonly length: number;
  #gpuBuffer: GPUBuffer | undefined;

  private constructor(handle: number, device: Device, type: ElementsType<T>, length: number) {
    super(handle, native.bufferFree);
    this.device = device;
    this.type = type;
    this.length = length;
  }

  static async zeros<T extends Elements>(
    device: Device,
    type: ElementsType<T>,
    length: number,
  ): Promise<DeviceArray<T>> {
    // The library has no empty buffers.
    const handle = await native.bufferNew(device, bytesIn(type, length) || 1, undefined);
    const array = new DeviceArray(handle, device, type, length);
    if (device.gpuDevice)
      array.#gpuBuffer = lookUp<Memory>(await native.bufferNative(array)).buffer;
    return array;
  }

  static async from<T extends Elements>(device: Device, data: T): Promise<DeviceArray<T>> {
    const array = await DeviceArray.zeros(device, typeOfElements(data), data.length);
    return prepare(array, () => array.write(data));
  }

  /**
   * Uses a buffer of the device's `gpuDevice`, which zekit never destroys. It needs the usages
   * STORAGE, COPY_SRC and COPY_DST.
   */
  static async wrap<T extends Elements>(
    device: Device,
    buffer: GPUBuffer,
    type: ElementsType<T>,
    length = Math.floor(buffer.size / type.BYTES_PER_ELEMENT),
  ): Promise<DeviceArray<T>> {
    if (!device.gpuDevice) throw invalid("only a WebGPU device can use a GPUBuffer");
    const handle = await lend(buffer, (id) => native.bufferWrap(device, id, bytesIn(type, length)));
    const array = new DeviceArray(handle, device, type, length);
    array.#gpuBuffer = buffer;
    return array;
  }

  /** Its memory, to bind as storage, vertices or indices while this array is kept. */
  get gpuBuffer(): GPUBuffer | undefined {
    return this.#gpuBuffer;
  }

  async read(offset = 0, length = this.length - offset): Promise<T> {
    const bytes = bytesIn(this.type, length);
    const data = new this.type(length);
    await native.bufferRead(this, bytesIn(this.type, offset), data, bytes);
    return data;
  }

  async write(data: T, offset = 0): Promise<void> {
    requireType("the data", data, this.type);
    await native.bufferWrite(this, bytesIn(this.type, offset), data, data.byteLength);
  }

  async fill(value: T[number], offset = 0, length = this.length - offset): Promise<void> {
    const pattern = new this.type(1).fill(value as never);
    const [start, bytes] = [bytesIn(this.type, offset), bytesIn(this.type, length)];
    await native.bufferFill(this, start, bytes, pattern, pattern.byteLength);
  }

  /** Copies to another array, on any device, or to another part of this one. */
  async copyTo(
    target: DeviceArray<T>,
    targetOffset = 0,
    offset = 0,
    length = this.length - offset,
  ): Promise<void> {
    requireType("the target", target, this.type);
    const bytes = (count: number) => bytesIn(this.type, count);
    await native.bufferCopy(this, bytes(offset), target, bytes(targetOffset), bytes(length));
  }
}

/** A typed array, or an array on a device. */
export type AnyArray<T extends Elements = Elements> = T | DeviceArray<T>;
/** An array of `T` that is where `A` is. */
export type Beside<A, T extends Elements> = A extends DeviceArray ? DeviceArray<T> : T;

function bytesIn(type: ElementsType<Elements>, length: number): number {
  nameOf(type);
  if (!Number.isInteger(length) || length < 0) {
    throw invalid(`an offset or a length must be a whole number of elements, not ${length}`);
  }
  return length * type.BYTES_PER_ELEMENT;
}

export function typeOf(array: AnyArray): ElementsType<Elements> {
  return array instanceof DeviceArray ? array.type : typeOfElements(array);
}

/** The library's name for an array's elements. */
export function elementOf(array: AnyArray): string {
  return nameOf(typeOf(array));
}

export function requireType(name: string, array: AnyArray, type: ElementsType<Elements>): void {
  if (typeOf(array) !== type)
    throw invalid(`${name} is a ${typeOf(array).name}, not a ${type.name}`);
}

/** A new array beside `input`, which `fill` writes. */
export async function produce<R>(
  input: AnyArray,
  type: ElementsType<Elements>,
  length: number,
  fill: (output: AnyArray) => Promise<unknown>,
): Promise<R> {
  if (input instanceof DeviceArray) {
    return (await prepare(await DeviceArray.zeros(input.device, type, length), fill)) as R;
  }
  bytesIn(type, length);
  const output = new type(length);
  await fill(output);
  return output as R;
}

/** As `produce`, for a few numbers that the host wants wherever the input is. */
export async function summarize<T extends Elements>(
  input: AnyArray,
  type: ElementsType<T>,
  length: number,
  fill: (output: AnyArray) => Promise<unknown>,
): Promise<T> {
  const output = await produce<AnyArray<T>>(input, type, length, fill);
  return output instanceof DeviceArray ? output.read().finally(() => output.free()) : output;
}
