/** Clicks and strokes on a panel, in data units. */

import { make } from "./dom.js";

const SPACING = 5; // pixels between the kept points of a stroke

/**
 * A clear element over the panel that takes its pointer events.
 * @param {import("./stage.js").Stage} stage
 * @param {any} panel
 * @param {ReturnType<import("./axes.js").locate>} frame
 */
export function pointerPad(stage, panel, { box, toData, xUnit }) {
  const pad = make(`div.lab-pad.lab-${panel.pointer}`, { "data-panel": panel.key });
  for (const [side, pixels] of Object.entries(box)) pad.style[side] = `${pixels}px`;
  const place = (event) => {
    const { left, top } = pad.getBoundingClientRect();
    const within = (offset, length) => Math.min(Math.max(offset, 0), length);
    return [box.left + within(event.clientX - left, box.width), box.top + within(event.clientY - top, box.height)];
  };
  const send = (path) => stage.onPointer(panel.key, path.map((point) => toData(...point)));
  if (panel.pointer === "click") {
    pad.onclick = (event) => send([place(event)]);
    return pad;
  }
  let path = null;
  const extend = (point) => {
    const { ctx, look } = stage;
    ctx.save();
    Object.assign(ctx, { strokeStyle: look.palette.css.highlight, lineWidth: Math.max(panel.brush * xUnit, 2), lineCap: "round" });
    ctx.beginPath();
    ctx.moveTo(...(path.at(-1) ?? point));
    ctx.lineTo(...point);
    ctx.stroke();
    ctx.restore();
    path.push(point);
  };
  pad.onpointerdown = (event) => {
    pad.setPointerCapture(event.pointerId);
    path = [];
    extend(place(event));
  };
  pad.onpointermove = (event) => {
    const point = place(event);
    if (path && Math.hypot(point[0] - path.at(-1)[0], point[1] - path.at(-1)[1]) >= SPACING) extend(point);
  };
  pad.onpointerup = pad.onpointercancel = () => {
    if (path) send(path);
    path = null;
  };
  return pad;
}
