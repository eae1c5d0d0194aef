/** The player: a stage, a caption and a transport bar, all showing one step of one scene. */

import { CaptionBox } from "./caption.js";
import { make, setText } from "./dom.js";
import { players } from "./keys.js";
import { isDark, Palette } from "./palette.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

const NARROW = 560; // pixels of width, below which the panels are stacked

/** While a player fills the window, Streamlit's header and sidebar must not show through it. */
function coverPage() {
  const full = [...players].map(({ element }) => element).find((element) => element.isConnected && element.matches(".lab-full"));
  document.body.classList.toggle("lab-covered", Boolean(full));
  document.body.classList.toggle("lab-sidebar-shown", Boolean(full?.matches(".lab-with-controls")));
}

export class Player extends EventTarget {
  /**
   * Sends the events "pointer" (a click or stroke), "rest" (the playhead has stopped) and "drawn".
   * @param {Record<string, [string, string]>} colors the theme
   */
  constructor(colors) {
    super();
    this.colors = colors;
    this.step = 0;
    this.extraKeys = [];
    this.stage = new Stage((panel, path) => this.dispatchEvent(new CustomEvent("pointer", { detail: { panel, path } })));
    this.caption = new CaptionBox();
    this.transport = new Transport(this);
    this.warning = make("p.lab-warning");
    const footer = make("div.lab-footer", {}, this.caption.element, this.transport.element);
    this.element = make("div.lab-player", {}, this.warning, this.stage.element, footer);
    this.element.player = this;
    this.resizes = new ResizeObserver(() => this.layOut());
    this.resizes.observe(this.stage.element);
    // Streamlit tells a component nothing when the reader switches between light and dark.
    this.watch = setInterval(() => this.layOut(), 400);
    players.add(this);
  }

  get takesKeys() {
    return Boolean(this.scene || this.isDeck) && this.element.isConnected && !this.element.closest(".lab-chart");
  }

  /**
   * Show a scene. A finished run stays finished, and any other keeps its place.
   * @param {any} scene
   * @param {number} [step] where to put the playhead instead
   */
  load(scene, step) {
    const finished = !this.scene || (this.step >= this.scene.nSteps && !this.transport.playing);
    this.scene = scene;
    this.step = Math.max(0, Math.min(step ?? (finished ? Infinity : this.step), scene.nSteps));
    if (step !== undefined) this.transport.playing = false;
    setText(this.warning, scene.warning);
    this.transport.load(scene);
    this.laidOut = null;
    this.layOut();
    this.dispatchEvent(new Event("rest"));
  }

  /** Fit the scene to the room and the theme, if either has changed. */
  layOut() {
    const { element, scene, stage } = this;
    coverPage();
    if (!element.isConnected || !element.clientWidth) return;
    const narrow = element.clientWidth < NARROW;
    const dark = isDark(element);
    const state = () => [element.clientWidth, stage.element.clientWidth, stage.element.clientHeight, dark, devicePixelRatio].join();
    this.fitViewport();
    if (this.laidOut === state()) return;
    const palette = new Palette(this.colors, dark);
    // A slide's height follows its text, so its type is sized by the window instead.
    const height = this.isDeck ? innerHeight - 120 : element.clientHeight;
    const unit = narrow ? 0.88 : Math.max(element.closest(".lab-chart") ? 1 : 0.9, Math.min(element.clientWidth / 960, height / 560, 2.4));
    element.classList.toggle("lab-narrow", narrow);
    element.style.setProperty("--lab-unit", `${unit}px`);
    for (const role of ["paper", "faint", "muted", "target", "wrong", "accepted", "rejected"]) {
      element.style.setProperty(`--lab-${role}`, palette.css[role]);
    }
    if (!scene) return;
    element.style.setProperty("--lab-narrow-height", `${scene.places.narrowHeight}px`);
    this.caption.load(scene, palette);
    this.laidOut = state();
    stage.step = this.step;
    stage.show(scene, { unit, narrow, palette, font: getComputedStyle(element).fontFamily });
    this.drawText();
    this.dispatchEvent(new Event("drawn"));
  }

  /** The page's main player ends where the window does, whatever stands above it. */
  fitViewport() {
    const { element } = this;
    if (element.matches(".lab-full")) {
      const sidebar = document.querySelector("[data-testid=stSidebar]")?.getBoundingClientRect().right ?? 0;
      element.style.setProperty("--lab-sidebar", `${innerWidth < 768 ? 0 : Math.max(sidebar, 0)}px`);
    }
    if (!element.closest(".lab-main") || element.matches(".lab-full")) return;
    const scrolled = element.closest("[data-testid=stMain]")?.scrollTop ?? scrollY;
    element.style.setProperty("--lab-above", `${Math.round(element.getBoundingClientRect().top + scrolled)}px`);
  }

  /** @param {number} step */
  seek(step) {
    if (!this.scene) return;
    this.step = Math.max(0, Math.min(step, this.scene.nSteps));
    this.stage.draw(this.step);
    this.drawText();
    if (!this.transport.playing) this.dispatchEvent(new Event("rest"));
  }

  drawText() {
    const { transport } = this;
    if (this.laidOut) this.caption.draw(this.step, transport.playing && transport.rate > 3);
    transport.draw();
    this.element.dataset.step = this.step;
  }

  /** The clicker. From a finished run, forward starts again. @param {1 | -1} direction */
  advance(direction) {
    this.transport.jump(direction > 0 && this.step >= this.scene.nSteps ? 0 : this.step + direction);
  }

  /** The whole document goes fullscreen, not the player alone, so that menus and the sidebar can still show. */
  toggleFullscreen() {
    const pinned = this.element.matches(".lab-pinned"); // a lecture fills the window in any case
    const on = pinned ? !document.fullscreenElement : this.element.classList.toggle("lab-full");
    if (on) document.documentElement.requestFullscreen?.().catch(() => {}); // if refused, it still fills the window
    else if (document.fullscreenElement) document.exitFullscreen();
    this.layOut();
  }

  toggleControls() {
    const collapsed = document.querySelector("[data-testid=stExpandSidebarButton]");
    if (this.element.classList.toggle("lab-with-controls", collapsed ? true : undefined)) collapsed?.click();
    this.layOut();
  }

  destroy() {
    this.transport.playing = false;
    clearInterval(this.watch);
    this.resizes.disconnect();
    this.stage.destroy();
    players.delete(this);
    coverPage();
  }
}

document.addEventListener("fullscreenchange", () => {
  if (!document.fullscreenElement) document.querySelector(".lab-full:not(.lab-pinned)")?.classList.remove("lab-full");
});
