// A map of a formula in two variables.

import { argsort, type Device, type Problem } from "zekit";

const SIDE = 320;
const BANDS = 18;
const [LOW, MIDDLE, HIGH] = [
  [10, 14, 40],
  [28, 92, 128],
  [150, 208, 196],
] as const;

/** Shades by rank, which suits any range of values. Where there is no value it is clear. */
export async function drawLandscape(
  device: Device,
  formula: Problem,
  reach: number,
): Promise<ImageBitmap> {
  const coordinate = (cell: number) => ((2 * cell + 1) / SIDE - 1) * reach;
  const points = Float64Array.from({ length: 2 * SIDE * SIDE }, (_, at) =>
    at % 2 ? -coordinate(Math.floor(at / 2 / SIDE)) : coordinate((at / 2) % SIDE),
  );
  const values = Float32Array.from((await formula.evaluate(device, points)).values);
  const order = (await argsort(device, values)).filter((cell) => !Number.isNaN(values[cell]));

  const image = new ImageData(SIDE, SIDE);
  let [colour, previous] = [shade(0), Number.NaN];
  for (const [rank, cell] of order.entries()) {
    if (values[cell] !== previous)
      colour = shade(Math.floor((BANDS * rank) / order.length) / (BANDS - 1));
    previous = values[cell] as number;
    image.data.set(colour, 4 * cell);
  }
  return createImageBitmap(image);
}

function shade(height: number): number[] {
  const [from, to, share] =
    height < 0.5 ? [LOW, MIDDLE, 2 * height] : [MIDDLE, HIGH, 2 * height - 1];
  return [...from.map((low, channel) => low + share * ((to[channel] as number) - low)), 255];
}
