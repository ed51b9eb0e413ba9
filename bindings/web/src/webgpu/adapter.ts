// Finding the browser's GPU, and opening it.

import { ZekitError } from "../error.js";
import { jspi } from "../runtime/thread.js";

/** Why WebGPU cannot even be asked for an adapter, if so. */
export function obstacle(): string | undefined {
  if (!globalThis.navigator?.gpu) {
    const isInsecure = globalThis.isSecureContext === false;
    return isInsecure ? "WebGPU needs HTTPS or localhost" : "this environment has no WebGPU";
  }
  return jspi ? undefined : "this JavaScript engine cannot suspend WebAssembly (JSPI)";
}

export async function requestAdapter(): Promise<GPUAdapter> {
  const reason = obstacle();
  const adapter =
    !reason && (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }));
  if (!adapter) throw new ZekitError("no-device", reason ?? "the browser offers no WebGPU adapter");
  return adapter;
}

/** An adapter gives only one device, so each is asked for afresh. */
export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } =
    adapter.limits;
  const requiredLimits = {
    maxBufferSize,
    maxStorageBufferBindingSize,
    maxComputeWorkgroupStorageSize,
  };
  return adapter.requestDevice({ label: "zekit", requiredLimits });
}

/** Bytes in the largest buffer that a kernel can bind whole, and that Wasm can count. */
export function maxBuffer({ limits }: GPUAdapter | GPUDevice): number {
  return Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, 2 ** 31 - 16);
}

export function nameOf({ description, vendor, architecture }: GPUAdapterInfo): string {
  return description || `${vendor} ${architecture}`.trim() || "WebGPU adapter";
}

export function isSoftware(info: GPUAdapterInfo): boolean {
  return info.isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(nameOf(info));
}
