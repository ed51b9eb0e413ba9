import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { Device } from "zekit";
import { serve } from "../tools/serve.js";
import { checks } from "./checks.js";
import { launch } from "./chromium.js";
import { onCpu, onWebGpu } from "./sharing.js";
import { checks as turns } from "./turns.js";

/**
 * Runs a check on a device that stays open, and so keeps its compiled kernels. The checks that all
 * devices share get the least that WebGPU guarantees.
 */
function runInPage(page: Page, backend: "cpu" | "webgpu", name: string): Promise<void> {
  return page.evaluate(
    async ([backend, name]) => {
      const [{ Device }, { checks }, { onCpu, onWebGpu, pageDevice }] = await Promise.all([
        import("zekit"),
        import(`${location}checks.js`),
        import(`${location}sharing.js`),
      ]);
      const kept = globalThis as { least?: Device; own?: Device };
      kept.own ??= await Device.open(backend);
      kept.least ??= backend === "cpu" ? kept.own : await Device.open(await pageDevice());
      const device = name in checks ? kept.least : kept.own;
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
  // The page and the worker both look for it in this file.
  await page.route("**/runtime/thread.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: `delete WebAssembly.Suspending;${await response.text()}`,
    });
  });
  await page.reload();
  const missing = await page.evaluate(async () => (await import("zekit")).missingBackends());
  assert.match(missing[0]?.reason ?? "", /JSPI/);
  assert.equal(await page.workers()[0]?.evaluate(() => "Suspending" in WebAssembly), false);
  for (const name of [...Object.keys(turns), "timers fire during a run, and can abort it"])
    await runInPage(page, "cpu", name);
}

test("in Chromium, from other places", async (context) => {
  const { page, url, close } = await launch(false);
  const strict = "default-src 'self' 'wasm-unsafe-eval'";
  const [cdn, guarded, closed] = await Promise.all([
    serve(process.cwd(), { "access-control-allow-origin": "*" }),
    serve(process.cwd(), { "content-security-policy": strict }),
    serve(process.cwd(), { "content-security-policy": `${strict}; worker-src 'none'` }),
  ]);
  context.after(() => Promise.all([close(), cdn.close(), guarded.close(), closed.close()]));
  let warnings: string[] = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));

  /** Sorts on a page of `site`, with the package from `source`, and gives zekit's warnings. */
  async function visit(site: string, source: string, worker?: string): Promise<string> {
    warnings = [];
    await page.goto(`${site}test/`);
    const sorted = await page.evaluate(
      async ([folder, worker]) => {
        const { Device, load, sort } = await import(`${folder}index.js`);
        await load(undefined, worker && folder + worker);
        const keys = Int32Array.of(3, -1, 2);
        await sort(await Device.open(), keys);
        return [...keys];
      },
      [`${source}node_modules/zekit/dist/`, worker],
    );
    assert.deepEqual(sorted, [-1, 2, 3]);
    return warnings.filter((it) => it.includes("zekit")).join();
  }

  await context.test("another origin", async () => assert.equal(await visit(url, cdn.url), ""));
  await context.test("a strict policy, and a script that is named", async () => {
    assert.equal(await visit(guarded.url, guarded.url, "worker/main.js"), "");
  });
  await context.test("without a worker it warns, and runs on the page", async () => {
    assert.match(await visit(closed.url, closed.url), /cannot start its worker/);
    assert.match(await visit(url, url, "missing.js"), /cannot start its worker/);
  });
});
