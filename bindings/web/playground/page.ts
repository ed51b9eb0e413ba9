// What the examples share.

import type { Device } from "zekit";

/** A running example. */
export interface Example {
  /** Computes and draws one frame. */
  advance(): Promise<void>;
  free(): Promise<void>;
}

/** Gives nothing if the user's input cannot be run, which it has then said. */
export type Start = (device: Device) => Promise<Example | undefined>;

export const WARM = "#ffb454";
export const COOL = "#6cc4ff";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function painter(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}

/** Writes numbers to the elements with these ids: whole ones in full, and others to five digits. */
export function show(values: Record<string, number | undefined>): void {
  for (const [id, value = Number.NaN] of Object.entries(values)) {
    const isTiny = value !== 0 && Math.abs(value) < 1e-3;
    const text = Number.isSafeInteger(value)
      ? value.toLocaleString("en")
      : isTiny
        ? value.toExponential(2)
        : value.toPrecision(5);
    element(id).textContent = Number.isNaN(value) ? "–" : text;
  }
}
