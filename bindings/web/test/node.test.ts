import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Device, load, missingBackends, setLogLevel, version } from "zekit";
import { checks } from "./checks.js";
import { refused } from "./expect.js";
import { onCpu } from "./sharing.js";

const wasm = new URL(import.meta.resolve("zekit/zekit.wasm"));

function bits(value: number): string {
  const [word] = new BigUint64Array(Float64Array.of(value).buffer);
  return (word as bigint).toString(16).padStart(16, "0");
}

test("a load that failed can be tried again", async () => {
  await assert.rejects(load(Uint8Array.of(1, 2, 3)), WebAssembly.CompileError);
  const manifest = JSON.parse(readFileSync(new URL("../package.json", wasm), "utf8"));
  assert.equal(await version(), manifest.version);
});

test("the Wasm file is under 2 MB with gzip", (context) => {
  const bytes = gzipSync(readFileSync(wasm)).length;
  context.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 2e6);
});

test("the quick start gives the bits that C does", async () => {
  const { best, spikes } = await import("../examples/quick-start.js");
  const lines = `value ${bits(best.value)}\nx ${Array.from(best.x, bits).join(" ")}\nspikes ${spikes}\n`;
  assert.equal(lines, readFileSync("reference.txt", "utf8"));
});

test("without WebGPU, it says why", async () => {
  assert.deepEqual(await missingBackends(), [
    { backend: "webgpu", reason: "this environment has no WebGPU" },
  ]);
  await refused(Device.open("webgpu"), "no-device", /has no WebGPU/);
});

/** Sums in a process of its own, after `setup`. */
function sumAlone(setup = "") {
  const script = `import { Device, load, reduce } from "zekit";
    ${setup}
    console.log(await reduce(await Device.open(), "sum", Int32Array.of(1, 2)));`;
  const options = ["--input-type=module", "--eval", script];
  const { stdout, stderr, status } = spawnSync(process.execPath, options, { encoding: "utf8" });
  assert.deepEqual([stdout, status], ["3\n", 0], stderr);
  return stderr;
}

test("a script that only uses the library waits for its calls, and then ends", () => {
  assert.equal(sumAlone(), "");
});

test("the worker's URL may be a string", () => {
  assert.equal(sumAlone(`await load(undefined, import.meta.resolve("zekit/worker.js"));`), "");
});

test("a script that is not the worker's gives a warning", () => {
  const setup = `await load(undefined, new URL(import.meta.resolve("zekit")));`;
  assert.match(sumAlone(setup), /cannot start its worker/);
});

test("an error's stack names the caller", async () => {
  async function openNonsense(): Promise<void> {
    await Device.open("cpu:99");
  }
  await assert.rejects(openNonsense, { name: "ZekitError", stack: /openNonsense/ });
});

test("the log goes to the console", async (context) => {
  const debug = context.mock.method(console, "debug", () => {});
  await setLogLevel("debug");
  await checks["a kernel is an objective"]?.(await Device.open());
  await setLogLevel("off");
  assert.match(debug.mock.calls.map((call) => call.arguments[0]).join(), /zekit.*cpu/);
});

for (const [name, check] of Object.entries({ ...checks, ...onCpu }))
  test(name, async () => check(await Device.open()));
