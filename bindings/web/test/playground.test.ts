import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { launch } from "./chromium.js";
import { near } from "./expect.js";

const WIDTHS = { desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 740 } };

async function shown(page: Page, id: string): Promise<number> {
  return Number((await page.textContent(`#${id}`))?.replaceAll(",", ""));
}

function reaches(page: Page, id: string, least: number): Promise<unknown> {
  return page.waitForFunction(
    ([id, least]) => Number(document.getElementById(id)?.textContent.replaceAll(",", "")) >= least,
    [id, least] as const,
  );
}

/** The share of a canvas, as it is on the screen, that has the colour of particles, spikes or stars. */
async function warmShare(page: Page, id: string): Promise<number> {
  const picture = await page.locator(`#${id}`).screenshot();
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))]),
    );
    const paint = new OffscreenCanvas(image.width, image.height).getContext(
      "2d",
    ) as OffscreenCanvasRenderingContext2D;
    paint.drawImage(image, 0, 0);
    const { data } = paint.getImageData(0, 0, image.width, image.height);
    return (
      data.filter((red, at) => at % 4 === 0 && red > (data[at + 2] as number) + 30).length /
      (data.length / 4)
    );
  }, picture.toString("base64"));
}

/** Checks that the page fits each width, and keeps pictures if they are wanted. */
async function look(page: Page, name: string): Promise<void> {
  for (const [width, viewport] of Object.entries(WIDTHS).reverse()) {
    await page.setViewportSize(viewport);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    const folder = process.env.ZEKIT_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${width}.png`, fullPage: true });
  }
}

async function paused(page: Page, work: () => Promise<void>): Promise<void> {
  await page.getByRole("button", { name: "Pause" }).click();
  await work().finally(() => page.getByRole("button", { name: "Play" }).click());
}

for (const backend of ["cpu", "webgpu"]) {
  test(`the playground, on ${backend}`, async (context) => {
    const { page, url, errors, close } = await launch(backend === "webgpu");
    context.after(close);
    await page.goto(`${url}playground/`);
    await reaches(page, "generation", 1);

    await context.test("names its device", async () => {
      const notice = backend === "cpu" ? /WebGPU is not in use, because/ : /runs in software/;
      assert.match((await page.textContent("#notice")) ?? "", notice);
      if (backend === "webgpu") await page.selectOption("#device", "webgpu:0");
      const name = await page.textContent("#device option:checked");
      assert.match(name ?? "", backend === "cpu" ? /^CPU/ : /^WebGPU: .*swiftshader/i);
    });

    await context.test("underlines a mistake", async () => {
      await page.fill("#formula", "r = x^2\nr + sine(y)");
      assert.equal(await page.textContent("#underline mark:not(:empty)"), "sine");
      assert.match((await page.textContent("#mistake")) ?? "", /sine.*line 2, column 5/);
      await look(page, `${backend}-mistake`);
    });

    await context.test("moves the swarm to the lowest point of a typed formula", async () => {
      await page.fill("#formula", "7 + (x - 1)^2 + (y + 2)^2 + 9*sin(x - 1)^2");
      await reaches(page, "generation", 3);
      assert.equal(await page.textContent("#mistake"), "");
      let spread = 0;
      await paused(page, async () => {
        spread = await warmShare(page, "landscape");
        await look(page, `${backend}-swarm`);
      });
      await reaches(page, "generation", 80);
      near(await shown(page, "best"), 7, 1e-3);
      near([await shown(page, "best-x"), await shown(page, "best-y")], [1, -2], 1e-2);
      assert.ok((await warmShare(page, "landscape")) < spread / 2, "the particles have gathered");
    });

    await context.test("draws a raster at the network's known rate", async () => {
      await page.getByRole("link", { name: "Spikes" }).click();
      await reaches(page, "time", backend === "cpu" ? 400 : 150);
      await paused(page, async () => {
        // 2% of 4,000 squared, within five standard deviations.
        near(await shown(page, "synapses"), 320_000, 2800);
        near(await shown(page, "rate"), 5.75, 1.25);
        near(await warmShare(page, "raster"), 0.06, 0.055);
        await look(page, `${backend}-spikes`);
      });
      await page.fill("#inhibition", "3");
      await reaches(page, "rate", 10);
    });

    await context.test(
      "moves bodies, keeps their energy, and reads no positions back",
      async () => {
        await page.evaluate(() => {
          const { mapAsync } = GPUBuffer.prototype;
          const sizes: number[] = [];
          Object.assign(globalThis, { sizes });
          GPUBuffer.prototype.mapAsync = function (...args) {
            sizes.push(this.size);
            return mapAsync.apply(this, args);
          };
        });
        await page.getByRole("link", { name: "N-body" }).click();
        await reaches(page, "steps", 2);
        await page.evaluate("sizes.length = 0");
        await reaches(page, "steps", backend === "cpu" ? 200 : 44);
        await paused(page, async () => {
          near(await shown(page, "energy"), -0.55, 0.25);
          const drift = await shown(page, "drift");
          assert.ok(drift > 0 && drift < 1e-3, `the drift is ${drift}`);
          near(await warmShare(page, "sky"), 0.03, 0.028);
          assert.ok(Math.max(0, ...(await page.evaluate<number[]>("sizes"))) <= 16);
          await look(page, `${backend}-bodies`);
        });
      },
    );

    assert.equal(await page.getAttribute("#notice", "class"), "");
    assert.deepEqual(errors, []);
  });
}
