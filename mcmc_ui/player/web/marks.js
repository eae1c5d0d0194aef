/**
 * Drawing the layers whose items stand alone (see layers.py).
 *
 * Each function takes a Pen and a layer, and returns a function that draws one item.
 *
 * @typedef {object} Pen
 * @property {CanvasRenderingContext2D} ctx
 * @property {(x: number) => number} px from data to pixels
 * @property {(y: number) => number} py
 * @property {{left: number, top: number, width: number, height: number}} box
 * @property {number} unit pixels for one pixel of a 1280x720 screen
 * @property {number} xUnit pixels for one unit of the x axis
 * @property {number} step
 * @property {string} font
 * @property {import("./palette.js").Palette} palette
 */

import { fill } from "./slots.js";
import { reader } from "./wire.js";

const TURN = 2 * Math.PI;
const CROWD = 3000; // from this many points on, small circles are drawn as squares, which is far faster
const CORNERS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  triangle: [[0, -1.2], [1.15, 0.85], [-1.15, 0.85]],
};

/** @param {Pen} pen @param {any} layer @param {string} names */
export function readers(pen, layer, names) {
  return names.split(" ").map((name) => reader(layer[name], pen.step));
}

/** @param {Pen} pen @param {string} dash */
export function setDash({ ctx, unit }, dash) {
  ctx.setLineDash(({ dash: [8, 5], dot: [2, 4] }[dash] ?? []).map((length) => length * unit));
}

/** @param {CanvasRenderingContext2D} ctx @param {string} shape @param {number} x @param {number} y @param {number} r */
export function marker(ctx, shape, x, y, r) {
  ctx.beginPath();
  if (shape === "cross") {
    ctx.moveTo(x - r, y - r);
    ctx.lineTo(x + r, y + r);
    ctx.moveTo(x - r, y + r);
    ctx.lineTo(x + r, y - r);
  } else if (shape in CORNERS) {
    for (const [dx, dy] of CORNERS[shape]) ctx.lineTo(x + r * dx, y + r * dy);
    ctx.closePath();
  } else ctx.arc(x, y, r, 0, TURN);
  if (shape === "cross" || shape === "ring") ctx.stroke();
  else ctx.fill();
}

/** Stroke the current path in an item's outline colour, if it has one. @param {Pen} pen @param {any} layer */
function outliner(pen, layer) {
  const outline = pen.palette.reader(layer.outline, pen.step);
  return (item) => {
    if (!outline(item)) return;
    const { ctx } = pen;
    const own = ctx.strokeStyle;
    ctx.strokeStyle = outline(item);
    ctx.stroke();
    ctx.strokeStyle = own;
  };
}

/** Fill the current path at a share of the item's opacity. @param {CanvasRenderingContext2D} ctx @param {number} share */
export function tint(ctx, share) {
  if (!share) return;
  const opacity = ctx.globalAlpha;
  ctx.globalAlpha = opacity * share;
  ctx.fill();
  ctx.globalAlpha = opacity;
}

/** @param {Pen} pen @param {any} layer */
export function Points(pen, layer) {
  const { ctx, px, py } = pen;
  const [x, y, size, shape] = readers(pen, layer, "x y size shape");
  const scale = layer.scaled ? pen.xUnit : pen.unit;
  const outline = outliner(pen, layer);
  const crowded = layer.n >= CROWD && !layer.outline;
  return (item) => {
    const [cx, cy, r] = [px(x(item)), py(y(item)), size(item) * scale];
    if (!(r > 0) || Number.isNaN(cx + cy)) return;
    if (crowded && size(item) <= 3 && shape(item) === "circle") {
      ctx.fillRect(cx - 0.9 * r, cy - 0.9 * r, 1.8 * r, 1.8 * r);
      return;
    }
    marker(ctx, shape(item), cx, cy, r);
    outline(item);
  };
}

/** @param {Pen} pen @param {any} layer */
export function Segments(pen, layer) {
  const { ctx, px, py } = pen;
  const [x0, y0, x1, y1, bend, inset] = readers(pen, layer, "x0 y0 x1 y1 bend inset");
  const scale = layer.scaled ? pen.xUnit : pen.unit;
  const along = ([x, y], angle, distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
  const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);
  return (item) => {
    let [start, end] = [[px(x0(item)), py(y0(item))], [px(x1(item)), py(y1(item))]];
    const [dx, dy, gap] = [end[0] - start[0], end[1] - start[1], inset(item) * scale];
    if (Number.isNaN(dx + dy) || (!dx && !dy && !gap)) return;
    // The two control points of a cubic curve.
    let [first, second] = [1 / 3, 2 / 3].map((t) => [
      start[0] + t * dx + (4 / 3) * bend(item) * dy,
      start[1] + t * dy - (4 / 3) * bend(item) * dx,
    ]);
    if (!dx && !dy) [first, second] = [-0.55, 0.55].map((turn) => along(start, turn - bend(item), 2.7 * gap));
    start = along(start, heading(start, first), gap);
    const back = heading(end, second);
    const tip = along(end, back, gap);
    const head = layer.arrow ? Math.min(7 * pen.unit + 1.6 * ctx.lineWidth, Math.hypot(dx, dy) || Infinity) : 0;
    end = along(tip, back, 0.8 * head);
    ctx.beginPath();
    ctx.moveTo(...start);
    if (bend(item) || (!dx && !dy)) ctx.bezierCurveTo(...first, ...second, ...end);
    else ctx.lineTo(...end);
    ctx.stroke();
    if (!head) return;
    ctx.beginPath();
    for (const corner of [tip, along(tip, back + 0.42, head), along(tip, back - 0.42, head)]) ctx.lineTo(...corner);
    ctx.fill();
  };
}

/** @param {Pen} pen @param {any} layer */
export function Rects(pen, layer) {
  const { ctx, px, py } = pen;
  const [x0, y0, x1, y1] = readers(pen, layer, "x0 y0 x1 y1");
  const outline = outliner(pen, layer);
  return (item) => {
    const [left, top] = [px(x0(item)), py(y0(item))];
    ctx.beginPath();
    ctx.roundRect(left, top, px(x1(item)) - left, py(y1(item)) - top, layer.radius * pen.unit);
    tint(ctx, layer.fill);
    outline(item);
  };
}

/** @param {Pen} pen @param {any} layer */
export function Ellipses(pen, layer) {
  const { ctx, px, py } = pen;
  const [x, y, rx, ry, angle] = readers(pen, layer, "x y rx ry angle");
  return (item) => {
    const [cos, sin] = [Math.cos(angle(item)), Math.sin(angle(item))];
    ctx.beginPath();
    for (let corner = 0; corner < 72; corner++) {
      const [u, v] = [rx(item) * Math.cos((TURN * corner) / 72), ry(item) * Math.sin((TURN * corner) / 72)];
      ctx.lineTo(px(x(item) + u * cos - v * sin), py(y(item) + u * sin + v * cos));
    }
    ctx.closePath();
    tint(ctx, layer.fill);
    ctx.stroke();
  };
}

/** @param {Pen} pen @param {any} layer */
export function Text(pen, layer) {
  const { ctx, px, py, box, unit } = pen;
  const [x, y, dx, dy, template] = readers(pen, layer, "x y dx dy text");
  const setSize = (size) => (ctx.font = `${layer.bold ? 600 : 400} ${size}px ${pen.font}`);
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
  const share = { left: 0, center: 0.5, right: 1 }[layer.align];
  ctx.textBaseline = "middle";
  ctx.textAlign = layer.align;
  return (item) => {
    let [cx, cy] = [px(x(item)), py(y(item))];
    const slack = 12 * unit; // infinite positions lie just outside the panel, and are drawn at its edge
    const near = (at, low, length) => at >= low - slack && at <= low + length + slack;
    if (template(item) === undefined || !near(cx, box.left, box.width) || !near(cy, box.top, box.height)) return;
    const lines = fill(template(item), layer.slots, pen.step, item).split("\n");
    let size = layer.size * (layer.scaled ? pen.xUnit : unit);
    setSize(size);
    let width = Math.max(...lines.map((line) => ctx.measureText(line).width));
    const room = Math.min(layer.fit ? layer.fit * pen.xUnit : Infinity, layer.angle ? Infinity : box.width);
    if (width > room) {
      [size, width] = [(size * room) / width, room];
      setSize(size);
    }
    [cx, cy] = [cx + dx(item) * unit, cy - dy(item) * unit];
    if (!layer.angle) {
      const half = 0.58 * size * lines.length;
      cx = clamp(cx, box.left + share * width, box.left + box.width - (1 - share) * width);
      cy = clamp(cy, box.top + half, box.top + box.height - half);
    }
    ctx.save();
    ctx.translate(cx, cy);
    ctx.rotate((-layer.angle * Math.PI) / 180);
    ctx.strokeStyle = pen.palette.rgba("paper", 0.85);
    ctx.lineWidth = size / 4;
    lines.forEach((line, row) => {
      const down = 1.15 * size * (row - (lines.length - 1) / 2);
      if (layer.halo) ctx.strokeText(line, 0, down);
      ctx.fillText(line, 0, down);
    });
    ctx.restore();
  };
}
