/** The player as a Streamlit component (see component.py). */

import { Deck } from "./deck.js";
import { make } from "./dom.js";
import { Player } from "./player.js";
import { savePicture } from "./snapshot.js";
import { decode, unwrap } from "./wire.js";

const asset = (name) => new URL(name, import.meta.url).href;
const load = (element) => new Promise((resolve, reject) => document.head.append(Object.assign(element, { onload: resolve, onerror: reject })));
const mathFont = new FontFace("Lab Math", `url(${asset("math.ttf")})`);
document.fonts.add(mathFont);
const ready = Promise.all([
  load(make("script", { src: asset("plotly.min.js") })),
  ...["player.css", "deck.css"].map((name) => load(make("link", { rel: "stylesheet", href: asset(name) }))),
  mathFont.load(),
]);

/** Players by key. One outlives a rerun that briefly removes it, such as an error in a formula. */
const mounted = new Map();

/** Keep the playhead in the address bar, so that a reload or a copied address comes back to it. @param {Player} player */
function writeStep(player) {
  const url = new URL(location.href);
  if (player.step < player.scene.nSteps) url.searchParams.set("step", String(player.step));
  else url.searchParams.delete("step");
  if (player.element.isConnected && url.href !== location.href) history.replaceState(history.state, "", url);
}

/**
 * The entry for a component, made if it is new, and put in the component's place on the page.
 * @param {any} component
 * @param {any} options
 * @param {(entry: any) => Player} create
 */
function attach(component, options, create) {
  const key = options.identity ?? options.key;
  for (const [other, { player }] of mounted) {
    if (other === key || other === "main" || player.element.isConnected) continue;
    player.destroy();
    mounted.delete(other);
  }
  if (!mounted.has(key)) {
    const entry = { options: {}, colors: options.colors };
    entry.player = create(entry);
    entry.holder = make(`div.lab-${options.role ?? "slide"}`, {}, entry.player.element);
    mounted.set(key, entry);
  }
  const entry = mounted.get(key);
  if (entry.holder.parentNode !== component.parentElement) component.parentElement.append(entry.holder);
  return Object.assign(entry, { before: entry.options, options, component });
}

/** @param {any} entry */
function createPlayer(entry) {
  const player = new Player(entry.colors);
  player.addEventListener("pointer", ({ detail }) => entry.component.setTriggerValue("pointer", detail));
  player.addEventListener("rest", () => {
    clearTimeout(entry.timer);
    entry.timer = setTimeout(() => report(entry), 200);
  });
  return player;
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
  const entry = attach(component, options, createPlayer);
  const { before, holder } = entry;
  holder.style.setProperty("--lab-height", `${options.height}px`);
  // A new cue means another view, link or lesson, and only that moves the playhead.
  const cued = options.cue !== before.cue;
  if (cued || options.digest !== before.digest) entry.player.load(decode(scene), cued ? (options.step ?? Infinity) : undefined);
  else report(entry);
  if (cued && options.scroll) holder.closest("[data-testid=stMain]").scrollTo(0, 0);
  if (!cued && options.pictures > before.pictures) savePicture(entry.player, options.name, asset("math.ttf"));
}

/** @param {any} component */
export async function deck(component) {
  await ready;
  const { options, scene } = unwrap(component.data);
  const entry = attach(component, options, (created) => {
    created.deck = new Deck(options.colors, options.mode, (index) => created.component.setTriggerValue("go", { index }), true);
    return created.deck.player;
  });
  if (entry.deck.slide && JSON.stringify(options) === JSON.stringify(entry.before)) return;
  entry.deck.show(options.slide, scene.length ? decode(scene) : null);
}
