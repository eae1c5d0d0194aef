/** The transport bar, and the clock that moves the playhead. */

import { make, setText } from "./dom.js";
import { format } from "./slots.js";

const ICONS = {
  Restart: "M12 5V1L7 6l5 5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  "Step back": "M6 6h2v12H6zm3.5 6L18 18V6z",
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  "Step forward": "M16 6h2v12h-2zM6 18l8.5-6L6 6z",
  Controls: "M3 6h18v2H3zm0 10h18v2H3zM7 3h3v8H7zm7 10h3v8h-3z",
  Fullscreen: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
};
const RATES = [0.5, 1, 2, 5, 10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5]; // steps a second
const QUICKEST_RUN = 3; // seconds

const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {HTMLElement} button @param {keyof ICONS} name */
function label(button, name) {
  if (button.title === name) return button;
  button.title = button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return button;
}

export class Transport {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    const button = (name, onclick, kind = "") => label(make(`button${kind}`, { type: "button", onclick }), name);
    this.player = player;
    this.playing = false;
    this.toggleButton = button("Play", () => this.toggle(), ".lab-play");
    this.scrub = make("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => this.jump(Number(this.scrub.value)) });
    this.counter = make("span.lab-counter");
    this.speed = make("select", { "aria-label": "Speed", title: "Speed" });
    this.element = make(
      "div.lab-transport",
      { role: "group", "aria-label": "Replay" },
      button("Restart", () => this.jump(0), ".lab-timed"),
      button("Step back", () => this.jump(player.step - 1), ".lab-timed"),
      this.toggleButton,
      button("Step forward", () => this.jump(player.step + 1), ".lab-timed"),
      this.scrub,
      this.counter,
      this.speed,
      button("Controls", () => player.toggleControls(), ".lab-controls"),
      button("Fullscreen", () => player.toggleFullscreen(), ".lab-enlarge"),
    );
  }

  /** @param {any} scene */
  load({ nSteps, stepName }) {
    this.scrub.max = nSteps;
    this.element.classList.toggle("lab-still", !nSteps);
    this.counter.style.minWidth = `${0.85 * stepName.length + 2 * format(nSteps, "", true).length + 2}ch`;
    const chosen = this.speed.value;
    const option = (value, text) => make("option", { value }, text);
    this.speed.replaceChildren(
      option("auto", "Slow, then fast"),
      ...RATES.filter((rate) => rate <= Math.max(nSteps / QUICKEST_RUN, 2)).map((rate) =>
        option(rate, rate < 1 ? "1 in 2 s" : `${format(rate, "", true)} a second`),
      ),
      option("all", `All in ${QUICKEST_RUN} s`),
    );
    this.speed.value = chosen;
    if (!this.speed.value) this.speed.value = "auto";
  }

  draw() {
    const { step, scene } = this.player;
    const text = `${scene.stepName} ${format(step, "", true)} / ${format(scene.nSteps, "", true)}`;
    this.scrub.value = step;
    this.scrub.ariaValueText = text;
    setText(this.counter, text);
    label(this.toggleButton, this.playing ? "Pause" : "Play");
  }

  /** Steps a second. By default the first few steps can be read, and the run ends in about half a minute. */
  get rate() {
    const { step, scene } = this.player;
    if (this.speed.value === "all" || this.quick) return scene.nSteps / QUICKEST_RUN;
    if (this.speed.value !== "auto") return Number(this.speed.value);
    return Math.min(0.7 + 0.4 * Math.max(step - 2, 0), Math.max(scene.nSteps / 8, 1.5));
  }

  /** @param {number} step */
  jump(step) {
    this.playing = false;
    this.player.seek(step);
  }

  toggle() {
    if (this.playing) this.jump(this.player.step);
    else this.play();
  }

  /** Play the whole run in a few seconds, whatever the chosen speed. Returns whether it began. */
  playQuickly() {
    if (!reducedMotion()) this.play(true);
    return this.playing;
  }

  play(quick = false) {
    const { player } = this;
    if (this.playing || !player.scene?.nSteps) return;
    Object.assign(this, { playing: true, quick });
    player.seek(player.step >= player.scene.nSteps ? 0 : player.step);
    let [owed, before, drawn] = [0.4, performance.now(), 0];
    const tick = (now) => {
      if (!this.playing) return;
      owed += (this.rate * Math.min(Math.max(now - before, 0), 250)) / 1000;
      before = now;
      // With reduced motion the run takes as long, but the picture changes only twice a second.
      if (owed >= 1 && (!reducedMotion() || now - drawn >= 500)) {
        const step = player.step + Math.floor(owed);
        [owed, drawn] = [owed % 1, now];
        this.playing = step < player.scene.nSteps;
        player.seek(step);
      }
      this.frame = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(tick);
  }
}
