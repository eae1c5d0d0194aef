/**
 * Drawing the layers whose items make one figure: a line, a histogram or a picture (see layers.py).
 *
 * @typedef {import("./marks.js").Pen} Pen
 */

import { readers, tint } from "./marks.js";
import { reader, rowAt } from "./wire.js";

/**
 * A line's unbroken stretches, as flat lists of pixels. Of the vertices that follow each other within
 * one column of pixels, only the first, lowest, highest and last matter.
 * @param {(item: number) => number} x
 * @param {(item: number) => number} y
 * @param {number} first
 * @param {number} end
 * @returns {{first: number, end: number, pixels: number[]}[]}
 */
function stretches(x, y, first, end) {
  const found = [];
  let [open, column, count, low, high, lastX, lastY] = [null, NaN, 0, 0, 0, 0, 0];
  const closeColumn = () => {
    if (count > 2) open.pixels.push(lastX, low, lastX, high);
    if (count > 1) open.pixels.push(lastX, lastY);
    count = 0;
  };
  for (let item = first; item < end; item++) {
    const cx = x(item);
    const cy = y(item);
    if (Number.isNaN(cx + cy)) {
      closeColumn();
      open = null;
      continue;
    }
    if (!open) found.push((open = { first: item, end: item, pixels: [] }));
    if (!count || Math.floor(cx) !== column) {
      closeColumn();
      open.pixels.push(cx, cy);
      column = Math.floor(cx);
      low = high = cy;
    } else if (cy < low) low = cy;
    else if (cy > high) high = cy;
    lastX = cx;
    lastY = cy;
    count++;
    open.end = item + 1;
  }
  closeColumn();
  return found;
}

/** @param {Pen} pen @param {any} layer @param {number} first @param {number} end */
export function Line(pen, layer, first, end) {
  const { ctx, px, py } = pen;
  const [x, y, base] = readers(pen, layer, "x y base");
  const [dx, dy, sx, sy] = readers(pen, layer, "dx dy sx sy").map((read) => read(0));
  const across = (item) => px(dx + sx * x(item));
  const trace = (pixels, from = 0, to = pixels.length) => {
    for (let at = from; at < to; at += 2) ctx.lineTo(pixels[at], pixels[at + 1]);
  };
  for (const stretch of stretches(across, (item) => py(dy + sy * y(item)), first, end)) {
    const { pixels } = stretch;
    if (layer.fill) {
      ctx.beginPath();
      trace(pixels);
      const floor = layer.base === null ? [] : stretches(across, (item) => py(dy + sy * base(item)), stretch.first, stretch.end);
      const back = floor.flatMap((part) => part.pixels);
      for (let at = back.length - 2; at >= 0; at -= 2) ctx.lineTo(back[at], back[at + 1]);
      tint(ctx, layer.fill);
    }
    if (!layer.width) continue;
    // Stroking a long, jagged path in one piece takes time that grows faster than its length.
    const piece = layer.dash === "solid" && pixels.length > 1200 ? 64 : pixels.length;
    for (let from = 0; from < pixels.length; from += piece) {
      ctx.beginPath();
      trace(pixels, from, Math.min(from + piece + 2, pixels.length));
      ctx.stroke();
    }
  }
}

/** @param {Pen} pen @param {any} layer @param {number} first @param {number} end */
export function Histogram(pen, layer, first, end) {
  const { ctx, px, py } = pen;
  const [edges, bins, weights] = [layer.edges.data, layer.bins.data, layer.weights?.data];
  const sums = new Float64Array(edges.length - 1);
  let total = 0;
  for (let item = first; item < end; item++) {
    const weight = weights ? weights[item] : 1;
    total += weight;
    if (bins[item] >= 0 && bins[item] < sums.length) sums[bins[item]] += weight;
  }
  if (!total) return;
  total *= Math.max(1, Math.min(layer.settles, layer.n) / (end - first));
  const corner = (edge, height) => (layer.horizontal ? [px(height), py(edge)] : [px(edge), py(height)]);
  ctx.beginPath();
  ctx.moveTo(...corner(edges[0], 0));
  sums.forEach((sum, bin) => {
    const height = (layer.area * sum) / total / (layer.heights === "share" ? 1 : edges[bin + 1] - edges[bin]);
    ctx.lineTo(...corner(edges[bin], height));
    ctx.lineTo(...corner(edges[bin + 1], height));
  });
  ctx.lineTo(...corner(edges.at(-1), 0));
  ctx.lineWidth = (layer.outline_only ? 2.5 : 1) * pen.unit;
  if (!layer.outline_only) tint(ctx, 0.45);
  ctx.stroke();
}

/** @param {Pen} pen @param {any} layer */
export function Raster(pen, layer) {
  const { ctx, px, py, palette } = pen;
  const { index } = layer.color;
  const row = index.rows ? rowAt(index, pen.step) : 0;
  if (row < 0) return;
  const array = index.rows ?? index;
  const [height, width] = array.shape.slice(-2);
  if (layer.painted?.row !== row || layer.painted.palette !== palette) {
    const canvas = layer.painted?.canvas ?? new OffscreenCanvas(width, height);
    const image = layer.painted?.image ?? new ImageData(width, height);
    paint(image, array, row, palette.table(layer.color).rgb);
    canvas.getContext("2d").putImageData(image, 0, 0);
    layer.painted = { row, palette, canvas, image };
  }
  const [left, top] = [px(layer.x0), py(layer.y0)];
  const [across, down] = [px(layer.x1 ?? layer.x0 + width) - left, py(layer.y1 ?? layer.y0 + height) - top];
  // A picture that is shrunk or barely enlarged would lose or double whole rows without smoothing.
  ctx.imageSmoothingEnabled = layer.smooth || Math.abs(across) * devicePixelRatio < 2 * width;
  ctx.globalAlpha = reader(layer.opacity, pen.step)(0);
  ctx.transform(across, 0, 0, down, left, top);
  ctx.drawImage(layer.painted.canvas, 0, 0, 1, 1);
}

/** @param {ImageData} image @param {any} array @param {number} row @param {number[][]} colors */
function paint({ data: bytes, width, height }, { data, bits }, row, colors) {
  const table = new Uint32Array(256); // indices without a colour stay clear
  colors.forEach(([r, g, b], index) => (table[index] = (255 << 24) | (b << 16) | (g << 8) | r));
  const pixels = new Uint32Array(bytes.buffer);
  const stride = bits ? Math.ceil(width / 8) : width;
  for (let y = 0; y < height; y++) {
    const start = (row * height + y) * stride;
    for (let x = 0; x < width; x++) {
      pixels[y * width + x] = table[bits ? (data[start + (x >> 3)] >> (7 - (x & 7))) & 1 : data[start + x] & 255];
    }
  }
}
