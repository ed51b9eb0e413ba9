import * as native from "./native.js";
import { list, Resource } from "./resource.js";
import { lend, lookUp } from "./webgpu/objects.js";
import type { Session } from "./webgpu/session.js";

export interface DeviceProperties {
  /** Such as "webgpu:0". */
  selector: string;
  backend: "webgpu" | "cpu";
  name: string;
  /** True for the CPU device, and for a software adapter. */
  isCpu: boolean;
  /** Whether it computes in binary64. WebGPU does not. */
  f64: boolean;
  /** Bytes in the largest array. */
  maxBuffer: number;
}

/** A GPU, or the CPU. Every operation takes one as its first argument. */
export class Device extends Resource {
  readonly properties: Readonly<DeviceProperties>;
  /** The device to draw with, so that its arrays need no readback. The CPU has none. */
  readonly gpuDevice: GPUDevice | undefined;
  /** @internal */
  readonly workspace: number;

  private constructor(
    handle: number,
    workspace: number,
    properties: DeviceProperties,
    gpuDevice?: GPUDevice,
  ) {
    super(handle, freeWith(workspace));
    this.workspace = workspace;
    this.properties = properties;
    this.gpuDevice = gpuDevice;
  }

  /**
   * Opens the GPU through WebGPU, or without one the CPU. Name a device to insist on it, or pass
   * the page's own GPUDevice, which zekit never destroys.
   */
  static async open(
    which?: "webgpu" | "cpu" | `${"webgpu" | "cpu"}:${number}` | GPUDevice,
  ): Promise<Device> {
    const handle = await (which === undefined
      ? native.deviceOpenDefault()
      : typeof which === "string"
        ? native.deviceOpen(which)
        : lend(which, (id) => native.deviceWrap("webgpu", id, 0)));
    const [session] = await native.deviceNative(handle);
    const gpuDevice = session ? lookUp<Session>(session).device : undefined;
    return new Device(handle, await native.workspaceNew(handle), await describe(handle), gpuDevice);
  }

  /** Whether its arithmetic passes the test for giving the same bits as other devices. */
  async isReproducible(): Promise<boolean> {
    return (await native.deviceIsReproducible(this)) === 1;
  }

  /** Bytes that operations on arrays have kept for their next call. */
  scratchBytes(): Promise<number> {
    return native.workspaceScratchBytes(this.workspace);
  }

  releaseScratch(): Promise<void> {
    return native.workspaceRelease(this.workspace);
  }
}

// A closure made in the constructor could keep the device from being collected.
function freeWith(workspace: number) {
  return (handle: number) => native.workspaceFree(workspace).then(() => native.deviceFree(handle));
}

async function describe(device: number): Promise<DeviceProperties> {
  return {
    selector: await native.deviceText(device, "selector"),
    backend: (await native.deviceText(device, "backend")) as DeviceProperties["backend"],
    name: await native.deviceText(device, "name"),
    isCpu: (await native.deviceText(device, "kind")) === "cpu",
    f64: (await native.deviceNumber(device, "f64")) === 1,
    maxBuffer: await native.deviceNumber(device, "max_buffer"),
  };
}

/** The devices that can be opened, best first. */
export function devices(): Promise<{ selector: string; name: string }[]> {
  return list(native.deviceCount(), async (index) => {
    const [selector, name] = await native.deviceInfo(index);
    return { selector, name };
  });
}

/** The back ends that have no device, and why. */
export function missingBackends(): Promise<{ backend: string; reason: string }[]> {
  return list(native.missingBackendCount(), async (index) => {
    const [backend, reason] = await native.missingBackendInfo(index);
    return { backend, reason };
  });
}
