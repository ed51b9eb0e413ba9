// The box that a formula is typed in, and its mistakes.

import type { ZekitError } from "zekit";
import { element } from "./page.js";

const PRESETS = {
  Rastrigin: "20 + x^2 + y^2 - 10*(cos(2*pi*x) + cos(2*pi*y))",
  Himmelblau: "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
  Rosenbrock: "100*(y - x^2)^2 + (1 - x)^2",
  Ripples: "r = hypot(x - 2, y + 1)\nr/3 - cos(4*r) + sin(x*y)/4",
};

export const editor = element<HTMLTextAreaElement>("formula");

export function setUpEditor(onChange: () => void): void {
  const changed = () => {
    showMistake();
    onChange();
  };
  editor.value ||= PRESETS.Rastrigin;
  editor.addEventListener("input", changed);
  for (const [name, formula] of Object.entries(PRESETS)) {
    const button = Object.assign(document.createElement("button"), { textContent: name });
    button.addEventListener("click", () => {
      editor.value = formula;
      changed();
    });
    element("presets").append(button);
  }
  showMistake();
}

/** Underlines a mistake and words it, or without one clears both. */
export function showMistake(mistake?: ZekitError): void {
  // The space gives a last, empty line its height, and a missing end something to underline.
  const text = [...`${editor.value} `];
  const { line = 1, column = 1, length = 0 } = mistake?.place ?? {};
  const earlier = editor.value.split("\n").slice(0, line - 1);
  const start = earlier.reduce((sum, it) => sum + [...it].length + 1, column - 1);
  const part = (from: number, to?: number) => text.slice(from, to).join("");
  const mark = Object.assign(document.createElement("mark"), {
    textContent: part(start, start + length),
  });
  element("underline").replaceChildren(part(0, start), mark, part(start + length));

  // The library's own picture of the place would only repeat the underline.
  const words = mistake?.message.split("\n").filter((it) => !/^[ \d]*\|/.test(it));
  element("mistake").textContent = words?.join("\n").replace(/^ *= help: /m, "") ?? "";
  editor.ariaInvalid = String(Boolean(mistake));
}
