// Two ways to draw bodies. The first half of them are one galaxy, and the rest another.

import type { DeviceArray } from "zekit";
import { COOL, element, painter, WARM } from "./page.js";

type Positions = DeviceArray<Float32Array>;

/** From the middle of the picture to its edge. */
const REACH = 3;
/** Half of a dot's side, as a share of that. */
const DOT = 0.005;

const SHADER = `
override first_galaxy: u32;

struct Corner {
  @builtin(position) place: vec4f,
  @location(0) offset: vec2f,
  @location(1) colour: vec3f,
}

@vertex fn corner(
  @location(0) body: vec3f, @builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32
) -> Corner {
  let offset = vec2f(vec2u(corner & 1, corner >> 1))*2 - 1;
  let colour = select(vec3f(0.42, 0.77, 1), vec3f(1, 0.71, 0.33), index < first_galaxy);
  return Corner(vec4f(body.xy/${REACH} + offset*${2 * DOT}, 0, 1), offset, colour);
}

@fragment fn glow(corner: Corner) -> @location(0) vec4f {
  return vec4f(corner.colour*0.8*exp(-4*dot(corner.offset, corner.offset)), 0);
}`;

/** Gives a function that draws the positions as they are then. */
export function skyOf(positions: Positions): () => void | Promise<void> {
  // A canvas keeps the first kind of context that it gives.
  const canvas = element("sky").cloneNode() as HTMLCanvasElement;
  element("sky").replaceWith(canvas);
  const gpu = positions.device.gpuDevice;
  element("drawing").textContent = gpu
    ? "Drawn straight from the simulation's GPUBuffer. The positions never leave the device."
    : "Drawn from the CPU device's memory. With WebGPU, the positions would never leave the GPU.";
  return gpu ? fromBuffer(canvas, gpu, positions) : fromHost(canvas, positions);
}

function fromBuffer(canvas: HTMLCanvasElement, device: GPUDevice, positions: Positions) {
  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const count = positions.length / 3;
  const module = device.createShaderModule({ code: SHADER });
  const add = { srcFactor: "one", dstFactor: "one" } as const;
  const attributes = [{ shaderLocation: 0, offset: 0, format: "float32x3" } as const];
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    primitive: { topology: "triangle-strip" },
    vertex: {
      module,
      constants: { first_galaxy: count / 2 },
      buffers: [{ arrayStride: 12, stepMode: "instance", attributes }],
    },
    fragment: { module, targets: [{ format, blend: { color: add, alpha: add } }] },
  });
  return () => {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        { view, loadOp: "clear", storeOp: "store", clearValue: [0.03, 0.04, 0.06, 1] },
      ],
    });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, positions.gpuBuffer as GPUBuffer);
    pass.draw(4, count);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}

function fromHost(canvas: HTMLCanvasElement, positions: Positions) {
  const paint = painter(canvas);
  const middle = canvas.width / 2;
  const side = 2 * DOT * middle;
  Object.assign(paint, { globalCompositeOperation: "lighter", globalAlpha: 0.6 });
  return async () => {
    const rows = await positions.read();
    paint.clearRect(0, 0, canvas.width, canvas.height);
    for (let at = 0; at < rows.length; at += 3) {
      const [x = 0, y = 0] = rows.subarray(at);
      paint.fillStyle = at < rows.length / 2 ? WARM : COOL;
      paint.fillRect(middle * (1 + x / REACH - DOT), middle * (1 - y / REACH - DOT), side, side);
    }
  };
}
