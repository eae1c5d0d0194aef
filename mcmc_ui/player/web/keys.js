/** The keyboard and the presenter's clicker. Keys go to the player that is most in view. */

import { make } from "./dom.js";

/** @type {Set<import("./player.js").Player>} */
export const players = new Set();

/** @type {[keys: string[], names: string, meaning: string, act: (player: any) => void][]} */
const KEYS = [
  [["PageDown"], "Page Down", "Next: the clicker's forward button", (player) => player.advance(1)],
  [["PageUp"], "Page Up", "Previous: the clicker's back button", (player) => player.advance(-1)],
  [[" "], "Space", "Play or pause", (player) => player.transport.toggle()],
  [["ArrowRight"], "→", "One step forward", (player) => player.transport.jump(player.step + 1)],
  [["ArrowLeft"], "←", "One step back", (player) => player.transport.jump(player.step - 1)],
  [["Home"], "Home", "Before the first step", (player) => player.transport.jump(0)],
  [["End"], "End", "The finished run", (player) => player.transport.jump(Infinity)],
  [["f", "F"], "F", "Fullscreen", (player) => player.toggleFullscreen()],
  [["?"], "?", "This list", (player) => toggleList(player)],
];

/** @param {any} player */
function keysOf(player) {
  return [...KEYS, ...player.extraKeys];
}

/** @param {any} player */
export function toggleList(player) {
  const open = document.querySelector("dialog.lab-keys");
  if (open) return open.remove();
  const rows = keysOf(player).flatMap(([, names, meaning]) => [make("dt", {}, make("kbd", {}, names)), make("dd", {}, meaning)]);
  const close = () => dialog.remove();
  const dialog = make("dialog.lab-keys", { "aria-label": "Keys", onclose: close, onclick: close }, make("dl", {}, ...rows));
  player.element.append(dialog);
  dialog.showModal();
}

/** Whether the focused element has its own use for a key. @param {any} target @param {string} key */
function needs(target, key) {
  const typing = "textarea, [contenteditable=true], [data-testid=stDataFrame], input:not([type=range], [type=checkbox], [type=radio])";
  // A clicker must still work after the lecturer has touched a slider or chosen from a list.
  if (key.startsWith("Page")) return target.matches("textarea, [aria-expanded=true][role=combobox]");
  if (target.closest(typing)) return true;
  if (key === " ") return target.matches("select, summary, a, input:not([type=range]), [role=tab]") || (target.matches("button") && target.matches(":focus-visible"));
  if (key.length === 1) return target.matches("select");
  return !target.closest(".lab-transport input") && target.matches("input, select, [role=slider], [role=tab], [role=radio], [role=menuitem], [role=option]");
}

/** @param {import("./player.js").Player} player */
function pixelsInView({ element }) {
  const { top, bottom } = element.getBoundingClientRect();
  return element.matches(".lab-full") ? Infinity : Math.min(bottom, innerHeight) - Math.max(top, 0);
}

document.addEventListener(
  "keydown",
  (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || needs(event.target, event.key)) return;
    const inView = [...players].filter((player) => player.takesKeys && pixelsInView(player) > 100);
    const player = inView.sort((a, b) => pixelsInView(b) - pixelsInView(a))[0];
    const entry = player && keysOf(player).find(([keys]) => keys.includes(event.key));
    if (!entry) return;
    event.preventDefault();
    event.stopPropagation();
    entry[3](player);
  },
  true, // before Streamlit's own widgets see the key
);
