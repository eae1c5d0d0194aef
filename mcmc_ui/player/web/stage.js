/** The picture: Plotly's axes, with a canvas over them for all that moves. */

import { arrange, locate } from "./axes.js";
import { make } from "./dom.js";
import { paintHeading } from "./legend.js";
import { paintLayer } from "./painter.js";
import { pointerPad } from "./pointer.js";

export class Stage {
  /** @param {(panel: string, path: number[][]) => void} onPointer */
  constructor(onPointer) {
    this.plot = make("div.lab-plot");
    this.canvas = make("canvas");
    this.pads = make("div");
    this.element = make("div.lab-stage", { role: "img" }, this.plot, this.canvas, this.pads);
    this.ctx = this.canvas.getContext("2d");
    this.onPointer = onPointer;
    this.step = 0;
  }

  /**
   * Lay a scene out and draw it, within one frame, so that nothing flashes.
   * @param {any} scene
   * @param {{unit: number, font: string, narrow: boolean, palette: import("./palette.js").Palette}} look
   */
  show(scene, look) {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width < 20 || height < 20) return;
    this.element.setAttribute("aria-label", scene.description || "Chart");
    const { figure, headings } = arrange({ ctx: this.ctx, ...look }, scene, width, height, look.narrow);
    Object.assign(this, { scene, look, headings, width, height });
    const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (this.canvas.width !== across || this.canvas.height !== down) Object.assign(this.canvas, { width: across, height: down });
    const text = JSON.stringify(figure);
    if (text === this.figureText) return this.locate();
    const first = this.figureText === undefined;
    this.figureText = text;
    // On a touch screen a drag must scroll the page, not zoom the plot.
    const config = { displayModeBar: false, doubleClick: "reset", staticPlot: matchMedia("(pointer: coarse)").matches };
    window.Plotly.react(this.plot, { ...figure, config });
    if (first) this.plot.on("plotly_relayout", () => this.locate());
    this.locate();
  }

  locate() {
    this.frames = this.scene.panels.map((_, index) => locate(this.plot, index));
    const pads = this.scene.panels.flatMap((panel, index) => (panel.pointer ? [pointerPad(this, panel, this.frames[index])] : []));
    this.pads.replaceChildren(...pads);
    this.draw(this.step);
  }

  /** @param {number} step */
  draw(step) {
    this.step = step;
    if (!this.frames) return;
    const { ctx } = this;
    ctx.reset();
    ctx.scale(devicePixelRatio, devicePixelRatio);
    this.scene.panels.forEach((panel, index) => {
      const pen = { ctx, step, ...this.look, ...this.frames[index] };
      const { left, top, width, height } = pen.box;
      const heading = this.headings[index];
      const wanted = panel.xaxis.visible ? left : left + (width - heading.width) / 2;
      const start = Math.max(heading.start, Math.min(wanted, heading.end - heading.width));
      paintHeading(pen, heading, start, top - heading.height);
      ctx.save();
      ctx.beginPath();
      ctx.rect(Math.floor(left) - 1, Math.floor(top) - 1, Math.ceil(width) + 2, Math.ceil(height) + 2);
      ctx.clip();
      for (const layer of panel.layers) paintLayer(pen, layer);
      ctx.restore();
    });
  }

  destroy() {
    window.Plotly.purge(this.plot);
  }
}
