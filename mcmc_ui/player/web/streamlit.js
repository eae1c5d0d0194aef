/** The player as a Streamlit component (see component.py). */

import { make } from "./dom.js";
import { Player } from "./player.js";
import { reducedMotion } from "./transport.js";
import { decode } from "./wire.js";

const asset = (name) => new URL(name, import.meta.url).href;
const load = (element) => new Promise((resolve, reject) => document.head.append(Object.assign(element, { onload: resolve, onerror: reject })));
const mathFont = new FontFace("Lab Math", `url(${asset("math.ttf")})`);
document.fonts.add(mathFont);
export const ready = Promise.all([
  load(make("script", { src: asset("plotly.min.js") })),
  load(make("link", { rel: "stylesheet", href: asset("player.css") })),
  mathFont.load(),
]);

/** Players by key. One outlives a rerun that briefly removes it, such as an error in a formula. */
const mounted = new Map();

/** @param {Uint8Array} bytes options, then a scene */
export function unwrap(bytes) {
  const end = bytes.indexOf(0);
  return { options: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), scene: bytes.subarray(end + 1) };
}

/** Keep the playhead in the address bar, so that a reload or a copied address comes back to it. @param {Player} player */
function writeStep(player) {
  const url = new URL(location.href);
  if (player.step < player.scene.nSteps) url.searchParams.set("step", String(player.step));
  else url.searchParams.delete("step");
  if (player.element.isConnected && url.href !== location.href) history.replaceState(history.state, "", url);
}

/** @param {string} key */
function entryFor(key) {
  for (const [other, { player }] of mounted) {
    if (other === key || other === "main" || player.element.isConnected) continue;
    player.destroy();
    mounted.delete(other);
  }
  if (!mounted.has(key)) {
    const player = new Player();
    const entry = { player, holder: make("div", {}, player.element), options: {} };
    player.addEventListener("pointer", ({ detail }) => entry.component.setTriggerValue("pointer", detail));
    player.addEventListener("rest", () => {
      clearTimeout(entry.timer);
      entry.timer = setTimeout(() => report(entry), 200);
    });
    mounted.set(key, entry);
  }
  return mounted.get(key);
}

/** Stepping costs the server nothing: it hears of the playhead only while it has asked to. @param {any} entry */
function report(entry) {
  const { player, options, component } = entry;
  if (options.role !== "main") return;
  writeStep(player);
  if (options.report && options.reported !== player.step) component.setStateValue("step", player.step);
}

/** @param {any} component */
export async function player(component) {
  await ready;
  const { options, scene } = unwrap(component.data);
  const entry = entryFor(options.key);
  const before = entry.options;
  Object.assign(entry, { options, component });
  entry.holder.className = `lab-${options.role}`;
  entry.holder.style.setProperty("--lab-height", `${options.height}px`);
  if (entry.holder.parentNode !== component.parentElement) component.parentElement.append(entry.holder);
  // A new cue means another view, link or lesson, and only that moves the playhead.
  const cued = options.cue !== before.cue;
  if (cued || options.digest !== before.digest) entry.player.load(decode(scene), cued ? (options.step ?? Infinity) : undefined);
  else report(entry);
  if (cued && options.play && !reducedMotion()) entry.player.transport.play();
  else if (cued && options.play) entry.player.seek(Infinity);
  if (options.picture && options.picture !== before.picture) {
    (await import("./snapshot.js")).savePicture(entry.player, options.pictureName);
  }
}
