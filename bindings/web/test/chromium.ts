// Headless Chromium, on pages from the project's folder.

import { chromium, type Page } from "playwright-core";
import { serve } from "../tools/serve.js";

/** Dawn's software adapter, which needs no GPU, and a compositor that can show its canvases. */
const WITH_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
const WITHOUT_WEBGPU = ["--disable-gpu", "--disable-features=WebGPUService"];

export interface Visit {
  page: Page;
  url: string;
  /** Uncaught errors, and what was logged as an error. */
  errors: string[];
  close(): Promise<void>;
}

export async function launch(hasWebGpu: boolean): Promise<Visit> {
  const server = await serve(process.cwd());
  const args = hasWebGpu ? WITH_WEBGPU : WITHOUT_WEBGPU;
  const browser = await chromium.launch({ executablePath: process.env.ZEKIT_CHROMIUM, args });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(180_000);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return { page, url: server.url, errors, close: () => browser.close().finally(server.close) };
}
