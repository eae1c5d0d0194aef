/** The present frame, with its formula, as a 1920x1080 PNG for a slide. */

import { make } from "./dom.js";
import { Stage } from "./stage.js";

const [WIDTH, HEIGHT, MARGIN, CAPTION, BANNER] = [1920, 1080, 30, 190, 60];
const FONT = "Helvetica, Arial, sans-serif"; // a picture of an SVG cannot use the page's own font

/** @param {string} source */
async function picture(source) {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

/** The caption's own markup, drawn through an SVG. @param {any} player @param {string} fontUrl */
async function captionPicture({ caption, stage }, fontUrl) {
  const font = await fetch(fontUrl).then((response) => response.blob());
  const embedded = await new Promise((resolve) => {
    Object.assign(new FileReader(), { onload: (event) => resolve(event.target.result) }).readAsDataURL(font);
  });
  const { css } = stage.look.palette;
  const style = `@font-face { font-family: M; src: url(${embedded}) } math { font-family: M } p { margin: 0.2em }
    :is(msup, msubsup) > :last-child { font-feature-settings: "ssty" } [data-slot] { color: ${css.target} }
    .lab-formula { display: flex; flex-wrap: wrap; gap: 0.35em; align-items: baseline; justify-content: center }`;
  const box = make("div", {}, make("style", {}, style), caption.content.cloneNode(true));
  box.style.cssText = `display: grid; place-content: center; height: ${CAPTION}px; text-align: center; font: 35px ${FONT}; color: ${css.ink}`;
  const size = `width="${WIDTH}" height="${CAPTION}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${new XMLSerializer().serializeToString(box)}</foreignObject></svg>`;
  return picture(`data:image/svg+xml,${encodeURIComponent(svg)}`);
}

/** @param {import("./player.js").Player} player @param {string} name @param {string} fontUrl */
export async function savePicture(player, name, fontUrl) {
  const { scene, step } = player;
  const { palette } = player.stage.look;
  const top = MARGIN + (scene.warning ? BANNER : 0);
  const [width, height] = [WIDTH - 2 * MARGIN, HEIGHT - top - (scene.captions.length ? CAPTION : MARGIN)];
  const stage = new Stage(() => {});
  stage.element.style.cssText = `position: fixed; left: 100vw; top: 0; width: ${width}px; height: ${height}px`;
  document.body.append(stage.element);
  stage.step = step;
  stage.show(scene, { unit: 2, narrow: false, palette, font: FONT });
  const ctx = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d");
  ctx.fillStyle = palette.css.paper;
  ctx.fillRect(0, 0, WIDTH, HEIGHT);
  ctx.drawImage(await picture(await window.Plotly.toImage(stage.plot, { format: "png", width, height })), MARGIN, top);
  ctx.drawImage(stage.canvas, MARGIN, top, width, height);
  stage.destroy();
  stage.element.remove();
  if (scene.captions.length) ctx.drawImage(await captionPicture(player, fontUrl), 0, HEIGHT - CAPTION);
  Object.assign(ctx, { fillStyle: palette.css.wrong, font: `bold 36px ${FONT}` }).fillText(scene.warning, MARGIN, MARGIN + 36, width);
  const href = URL.createObjectURL(await ctx.canvas.convertToBlob());
  make("a", { href, download: `${name}-${scene.stepName}-${step}.png` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
