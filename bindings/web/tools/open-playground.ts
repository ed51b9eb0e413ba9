import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { serve } from "./serve.js";

const OPENERS: Record<string, string> = { darwin: "open", win32: "explorer" };

const { url } = await serve(fileURLToPath(new URL("../playground", import.meta.url)));
console.log(`The playground is at ${url} until you press Ctrl-C.`);
const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
spawn(opener, [url], { stdio: "ignore" }).on("error", () => console.log("Open that in a browser."));
