/**
 * A great crowd of dots in one colour, written straight into pixels. The canvas takes far longer over each.
 *
 * @typedef {import("./marks.js").Pen} Pen
 */

import { readers } from "./marks.js";

const GREAT = 20000; // dots

/** @param {any} layer */
export function isCrowd(layer) {
  const isPlain = typeof layer.color === "string" && typeof layer.opacity === "number" && !layer.outline;
  return layer.kind === "Points" && layer.n >= GREAT && layer.shape === "circle" && isPlain && !layer.scaled;
}

/**
 * Add the dots up to `end` to the layer's kept picture, whose corner is at the device pixel (left, top).
 * @param {Pen} pen @param {any} layer @param {number} end @param {number} left @param {number} top
 */
export function paintCrowd(pen, layer, end, left, top) {
  const { kept, opacity } = layer;
  if (kept.end === end) return;
  const { width, height } = kept.ctx.canvas;
  const { data } = (kept.image ??= blank(width, height, pen.palette.rgb(layer.color)));
  const [x, y, size, shown] = readers(pen, layer, "x y size shown");
  const ratio = devicePixelRatio;
  for (let item = kept.end; item < end; item++) {
    if (!shown(item)) continue;
    const cx = pen.px(x(item)) * ratio - left - 0.5;
    const cy = pen.py(y(item)) * ratio - top - 0.5;
    const reach = size(item) * pen.unit * ratio + 0.5; // the outermost pixel is the dot's soft edge
    if (!(reach > 0.5)) continue;
    for (let row = Math.max(Math.ceil(cy - reach), 0); row < cy + reach && row < height; row++) {
      for (let column = Math.max(Math.ceil(cx - reach), 0); column < cx + reach && column < width; column++) {
        const cover = Math.min(reach - Math.sqrt((column - cx) ** 2 + (row - cy) ** 2), 1);
        const alpha = 4 * (row * width + column) + 3;
        if (cover > 0) data[alpha] += (255 - data[alpha]) * cover * opacity;
      }
    }
  }
  kept.ctx.putImageData(kept.image, 0, 0);
}

/** Pixels that have the colour already, but are transparent. @param {number} width @param {number} height @param {number[]} rgb */
function blank(width, height, rgb) {
  const image = new ImageData(width, height);
  new Uint32Array(image.data.buffer).fill(new Uint32Array(Uint8Array.of(...rgb, 0).buffer)[0]);
  return image;
}
