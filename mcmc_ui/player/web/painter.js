/**
 * Drawing one layer at one step: which of its items, in which style.
 *
 * @typedef {import("./marks.js").Pen} Pen
 */

import { isCrowd, paintCrowd } from "./crowd.js";
import { Ellipses, Points, readers, Rects, Segments, setDash, Text } from "./marks.js";
import { Histogram, Line, Raster } from "./series.js";
import { alive, varies } from "./wire.js";

const BY_ITEM = { Points, Segments, Rects, Ellipses, Text };
const WHOLE = { Line, Histogram, Raster };
const WORTH_KEEPING = 400; // items; a still layer this large is drawn once, and then only added to

/** @param {Pen} pen @param {any} layer */
export function paintLayer(pen, layer) {
  const [first, end] = alive(layer, pen.step);
  const moving = layer.life || Object.entries(layer).some(([name, value]) => name !== "shown" && varies(value));
  const perItem = layer.shown?.rows?.shape.length > 1;
  if (layer.kind in BY_ITEM && layer.kind !== "Text" && layer.n >= WORTH_KEEPING && !moving && !perItem) {
    if (!varies(layer.shown) || readers(pen, layer, "shown")[0](0)) paintKept(pen, layer, end);
  } else paintItems(pen, layer, first, end);
}

/** @param {Pen} pen @param {any} layer @param {number} end */
function paintKept(pen, layer, end) {
  const { box } = pen;
  const ratio = devicePixelRatio;
  const [left, top] = [Math.floor(box.left * ratio), Math.floor(box.top * ratio)];
  if (layer.kept?.box !== box || layer.kept.end > end) {
    const ctx = new OffscreenCanvas(box.width * ratio + 2, box.height * ratio + 2).getContext("2d");
    ctx.setTransform(ratio, 0, 0, ratio, -left, -top);
    layer.kept = { box, ctx, end: 0 };
  }
  const { ctx } = layer.kept;
  if (isCrowd(layer)) paintCrowd(pen, layer, end, left, top);
  else paintItems({ ...pen, ctx }, layer, layer.kept.end, end);
  layer.kept.end = end;
  pen.ctx.drawImage(ctx.canvas, left / ratio, top / ratio, ctx.canvas.width / ratio, ctx.canvas.height / ratio);
}

/** @param {Pen} pen @param {any} layer @param {number} first @param {number} end */
function paintItems(pen, layer, first, end) {
  if (layer.kind === "Contours" || first >= end) return; // Plotly draws the contours
  const { ctx } = pen;
  const [shown, opacity, width] = readers(pen, layer, "shown opacity width");
  const color = layer.kind === "Raster" ? () => "black" : pen.palette.reader(layer.color, pen.step);
  let [lastColor, lastOpacity, lastWidth] = [];
  const style = (item) => {
    if (!shown(item) || !color(item) || !(opacity(item) > 0)) return false;
    if (color(item) !== lastColor) ctx.fillStyle = ctx.strokeStyle = lastColor = color(item);
    if (opacity(item) !== lastOpacity) ctx.globalAlpha = lastOpacity = opacity(item);
    if (width(item) !== lastWidth) ctx.lineWidth = Math.max((lastWidth = width(item)) * pen.unit, 1e-3);
    return true;
  };
  ctx.save();
  ctx.lineJoin = layer.n > 1000 ? "bevel" : "round";
  setDash(pen, layer.dash);
  if (layer.kind in WHOLE) {
    if (style(first)) WHOLE[layer.kind](pen, layer, first, end);
  } else {
    const draw = BY_ITEM[layer.kind](pen, layer);
    for (let item = first; item < end; item++) if (style(item)) draw(item);
  }
  ctx.restore();
}
