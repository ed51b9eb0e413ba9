// A static server for this computer alone. WebGPU and modules do not work from file: URLs.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

/** Serves a folder on a free port, with any `headers` of your own. */
export async function serve(
  folder: string,
  headers: Record<string, string> = {},
): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    try {
      // Parsing resolves every "..", and nothing is decoded afterwards.
      const path = new URL(`http://host${request.url}`).pathname.replace(/\/$/, "/index.html");
      const body = await readFile(join(folder, path));
      const type = TYPES[extname(path)] ?? "text/plain";
      response.writeHead(200, { ...headers, "content-type": type }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close(),
  };
}
