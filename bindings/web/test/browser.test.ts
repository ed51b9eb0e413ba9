import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { checks } from "./checks.js";
import { launch } from "./chromium.js";
import { onCpu, onWebGpu } from "./sharing.js";

/** Runs a check on a device that stays open, and so keeps its compiled kernels. */
function runInPage(page: Page, backend: "cpu" | "webgpu", name: string): Promise<void> {
  return page.evaluate(
    async ([backend, name]) => {
      const [{ Device }, { checks }, { onCpu, onWebGpu }] = await Promise.all([
        import("zekit"),
        import(`${location}checks.js`),
        import(`${location}sharing.js`),
      ]);
      const device = await Device.open(backend);
      Object.assign(globalThis, { device });
      await { ...checks, ...onCpu, ...onWebGpu }[name](device);
    },
    [backend, name] as const,
  );
}

/** Makes zekit choose and plan as it does for users' GPUs. The playground's test does not pose. */
function poseAsHardware(): void {
  const posed = { isFallbackAdapter: { value: false }, description: { value: "posed" } };
  Object.defineProperties(GPUAdapterInfo.prototype, posed);
}

for (const [backend, own] of [
  ["cpu", onCpu],
  ["webgpu", onWebGpu],
] as const) {
  test(`in Chromium, on ${backend}`, async (context) => {
    const { page, url, errors, close } = await launch(backend === "webgpu");
    context.after(close);
    await page.addInitScript(poseAsHardware);
    await page.goto(`${url}test/`);
    for (const name of Object.keys({ ...checks, ...own })) {
      await context.test(name, () => runInPage(page, backend, name));
    }
    if (backend === "webgpu")
      await context.test("the manual's shared buffer", () => runManual(page));
    else await context.test("an engine without JSPI", () => runWithoutJspi(page));
    assert.deepEqual(errors, []);
  });
}

async function runManual(page: Page): Promise<void> {
  const manual = readFileSync(join(process.env.ZEKIT_CHECKOUT ?? "", "docs/web.md"), "utf8");
  const code = /tested in: .*\n```js\n([^`]*)```/.exec(manual)?.[1];
  const module = `${code}\nexport const found = [...await heights.read()];`;
  const found = await page.evaluate(async (module) => {
    return (await import(URL.createObjectURL(new Blob([module], { type: "text/javascript" }))))
      .found;
  }, module);
  assert.equal(found.length, 256);
  for (const [at, height] of found.entries())
    assert.ok(Math.abs(height - Math.sin(at / 40 + 0.5)) < 1e-3);
}

async function runWithoutJspi(page: Page): Promise<void> {
  await page.addInitScript(() => Reflect.deleteProperty(WebAssembly, "Suspending"));
  await page.reload();
  const missing = await page.evaluate(async () => (await import("zekit")).missingBackends());
  assert.match(missing[0]?.reason ?? "", /JSPI/);
  await runInPage(page, "cpu", "timers fire during a run, and can abort it");
}
