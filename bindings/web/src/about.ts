// What the library says of itself.

import * as native from "./native.js";
import { list } from "./resource.js";
import { library } from "./runtime/library.js";

export interface Described {
  name: string;
  description: string;
}

/** The values that it takes, and its default, are in words. */
export interface OptionInfo extends Described {
  values: string;
  defaultValue: string;
}

export interface CatalogEntry extends Described {
  equation: string;
  arguments: (Described & { layout: string; direction: string })[];
}

function option([name, description, values, defaultValue]: [
  string,
  string,
  string,
  string,
]): OptionInfo {
  return { name, description, values, defaultValue };
}

export async function version(): Promise<string> {
  return (await library()).version();
}

/** Sets how much is written to the console. The default is "off". */
export function setLogLevel(
  level: "off" | "error" | "warn" | "info" | "debug" | "trace",
): Promise<void> {
  return native.logSetLevel(level);
}

export function algorithms(): Promise<(Described & { options: OptionInfo[] })[]> {
  return list(native.algorithmCount(), async (index) => {
    const [name, description] = await native.algorithmInfo(index);
    const options = await list(native.optionCount(index), (at) =>
      native.optionInfo(index, at).then(option),
    );
    return { name, description, options };
  });
}

export function fitOptions(): Promise<OptionInfo[]> {
  return list(native.fitOptionCount(), (index) => native.fitOptionInfo(index).then(option));
}

export function builtinProblems(): Promise<Described[]> {
  return list(native.builtinCount(), async (index) => {
    const [name, description] = await native.builtinInfo(index);
    return { name, description };
  });
}

export function catalog(): Promise<CatalogEntry[]> {
  return list(native.catalogCount(), async (index) => {
    const [name, description, equation] = await native.catalogInfo(index);
    const args = await list(native.catalogArgumentCount(index), async (at) => {
      const [name, layout, direction, description] = await native.catalogArgumentInfo(index, at);
      return { name, layout, direction, description };
    });
    return { name, description, equation, arguments: args };
  });
}
