/**
 * A panel's heading: its title and legend, flowed over as many lines as they need.
 *
 * @typedef {import("./marks.js").Pen} Pen
 */

import { marker, setDash } from "./marks.js";

const LINE = 20;
const SWATCH = 24;

/** @param {Pen} pen @param {boolean} isTitle */
function setFont({ ctx, unit, font }, isTitle) {
  ctx.font = `${isTitle ? 600 : 400} ${(isTitle ? 16 : 14.5) * unit}px ${font}`;
}

/**
 * @param {Pen} pen
 * @param {any} panel
 * @param {number} room the width to flow within
 * @returns {{height: number, width: number, entries: any[]}}
 */
export function flowHeading(pen, panel, room) {
  const { ctx, unit } = pen;
  const named = new Map(panel.layers.filter((layer) => layer.name).map((layer) => [layer.name, layer]));
  const entries = [...(panel.title ? [{ text: panel.title }] : []), ...[...named].map(([text, layer]) => ({ text, layer }))];
  let [x, line, widest] = [0, 0, 0];
  for (const entry of entries) {
    setFont(pen, !entry.layer);
    const swatch = entry.layer ? SWATCH * unit : 0;
    const width = Math.min(ctx.measureText(entry.text).width + swatch, room);
    if (x && x + width > room) [x, line] = [0, line + 1];
    Object.assign(entry, { x, y: (line + 0.5) * LINE * unit, swatch, width });
    widest = Math.max(widest, x + width);
    x += width + 13 * unit;
  }
  return { entries, width: widest, height: entries.length ? ((line + 1) * LINE + 3) * unit : 0 };
}

/** @param {Pen} pen @param {{entries: any[]}} heading @param {number} left @param {number} top */
export function paintHeading(pen, { entries }, left, top) {
  const { ctx, palette } = pen;
  for (const { text, layer, x, y, swatch, width } of entries) {
    ctx.save();
    ctx.translate(left + x, top + y);
    setFont(pen, !layer);
    ctx.textBaseline = "middle";
    ctx.fillStyle = palette.css.ink;
    ctx.fillText(text, swatch, 1, width - swatch + 1);
    if (layer) paintSwatch(pen, layer);
    ctx.restore();
  }
}

/** @param {Pen} pen @param {any} layer */
function paintSwatch(pen, layer) {
  const { ctx, unit, palette } = pen;
  const { color, kind } = layer;
  ctx.fillStyle = ctx.strokeStyle = palette.css[color.options?.at(-1) ?? color.ramp?.at(-1) ?? color];
  ctx.lineWidth = 2.2 * unit;
  if (kind === "Points") {
    marker(ctx, layer.shape.options?.at(-1) ?? layer.shape, 13 * unit, 0, 4.5 * unit);
  } else if (kind === "Rects" && !layer.fill) {
    ctx.strokeStyle = palette.css[layer.outline?.options?.at(-1) ?? layer.outline];
    ctx.strokeRect(5 * unit, -5 * unit, 13 * unit, 10 * unit);
  } else if (["Rects", "Raster"].includes(kind) || (kind === "Histogram" && !layer.outline_only) || layer.width === 0) {
    const opacity = (typeof layer.opacity === "number" ? layer.opacity : 1) * (layer.fill ?? (kind === "Raster" ? 1 : 0.5));
    ctx.globalAlpha = Math.max(opacity, 0.25);
    ctx.fillRect(4 * unit, -6 * unit, 15 * unit, 12 * unit);
  } else {
    setDash({ ...pen, unit: 0.7 * unit }, layer.dash);
    ctx.beginPath();
    ctx.moveTo(0, 0);
    ctx.lineTo(20 * unit, 0);
    ctx.stroke();
  }
}
