/**
 * A lesson's slide around a player: its text, its question, and the clicker's way through it.
 *
 * A slide passes through "ask" (the run is hidden), "run" and "told" (the answer is shown).
 * In "study" mode the run appears only after a prediction; in "present" mode the clicker moves on without.
 */

import { make, setText } from "./dom.js";
import { toggleList } from "./keys.js";
import { Player } from "./player.js";

/** @param {string} [text] */
const paragraphs = (text = "") => text.split(/\n\s*\n/).filter(Boolean).map((paragraph) => make("p", {}, paragraph));

export class Deck {
  /**
   * @param {Record<string, [string, string]>} colors the theme
   * @param {"study" | "present"} mode
   * @param {(index: number | null) => void} go asks for another slide, or with null to leave
   * @param {boolean} canLeave
   */
  constructor(colors, mode, go, canLeave) {
    const player = (this.player = new Player(colors));
    const button = (text, onclick, name = text) => make("button", { type: "button", onclick, "aria-label": name }, text);
    Object.assign(this, { mode, go });
    this.title = make("h2");
    this.place = make("span.lab-place");
    this.text = make("div.lab-text", { "aria-live": "polite" });
    this.findings = make("div.lab-findings");
    this.ask = make("div.lab-ask");
    this.notes = make("aside.lab-notes", { hidden: "", "aria-label": "Speaker notes" });
    this.revealButton = button("Answer", () => this.reveal(), "Show the answer");
    this.previous = button("‹", () => this.turn(-1), "Previous scene");
    this.next = button("›", () => this.turn(1), "Next scene");
    const toggleNotes = () => (this.notes.hidden = !this.notes.hidden);
    const presenting = mode === "present";
    const header = make("div.lab-header", {}, this.title, this.revealButton);
    if (presenting) header.append(button("Notes", toggleNotes), button("?", () => toggleList(player), "Keys"));
    header.append(this.previous, this.place, this.next);
    if (presenting && canLeave) header.append(button("✕", () => this.leave(), "Stop presenting"));
    player.element.prepend(header, this.text, this.findings, this.ask, this.notes);
    player.element.classList.add("lab-deck", ...(presenting ? ["lab-full", "lab-pinned"] : []));
    player.advance = (direction) => (direction > 0 ? this.forward() : this.back());
    player.isDeck = true;
    if (presenting) {
      player.extraKeys = [
        [["a", "A"], "A", "Show the answer", () => this.reveal()],
        [["n", "N"], "N", "Speaker notes", toggleNotes],
        [["]"], "]", "Skip to the next scene", () => this.turn(1)],
        [["["], "[", "Skip to the previous scene", () => this.turn(-1)],
      ];
    }
    player.addEventListener("rest", () => {
      const finished = player.step >= player.scene.nSteps;
      this.findings.style.visibility = finished ? "" : "hidden"; // the numbers belong to the whole run
      if (this.revealAtRest) this.reveal();
    });
  }

  /** @param {any} slide @param {any} scene the decoded scene, or null if it could not be run */
  show(slide, scene) {
    const isNew = ["lesson", "index", "title"].some((key) => slide[key] !== this.slide?.[key]);
    const cameBack = isNew && this.goingBack;
    Object.assign(this, { slide, goingBack: false });
    if (isNew) Object.assign(this, { phase: slide.question ? (cameBack ? "told" : "ask") : "run", guess: null, revealAtRest: false });
    if (isNew) this.player.element.classList.toggle("lab-with-controls", Boolean(slide.hasControls));
    if (slide.hasControls && innerWidth >= 768) document.querySelector("[data-testid=stExpandSidebarButton]")?.click();
    setText(this.title, slide.title);
    setText(this.place, `${slide.index + 1} / ${slide.count}`);
    this.previous.disabled = slide.index === 0;
    this.next.disabled = slide.index === slide.count - 1;
    this.notes.replaceChildren(...paragraphs(slide.notes || "This scene has no notes."));
    this.findings.replaceChildren(...(slide.numbers ?? []).map((line) => make("span", {}, line)));
    if (slide.doubt) this.findings.append(make("p", {}, `⚠ ${slide.doubt}`));
    this.draw();
    if (scene) this.player.load(scene, isNew ? (cameBack ? Infinity : this.start) : undefined);
    else this.player.layOut();
  }

  get start() {
    return this.slide.step ?? (this.slide.clicks ? 0 : Infinity);
  }

  draw() {
    const { slide, phase, player } = this;
    const { question } = slide;
    player.element.dataset.phase = slide.error ? "error" : phase;
    player.element.dataset.scene = slide.index;
    this.revealButton.hidden = !question || phase === "told" || this.mode === "study";
    if (slide.error) this.ask.replaceChildren(make("p.lab-question", { role: "alert" }, slide.error));
    else if (phase === "ask") this.ask.replaceChildren(make("p.lab-question", {}, question.ask), this.answerForm(question));
    if (slide.error || !question || phase === "ask") this.text.replaceChildren(...paragraphs(slide.text));
    else if (phase === "run") this.text.replaceChildren(make("p", {}, make("b", {}, question.ask)));
    else this.text.replaceChildren(this.verdict(question), ...paragraphs(question.explain));
  }

  /** @param {any} question */
  answerForm(question) {
    if (question.choices) {
      const choose = (choice, index) =>
        make("button", { type: "button", onclick: () => this.commit(choice) }, make("b", {}, "ABCDEF"[index]), choice.text);
      return make("div.lab-choices", {}, ...question.choices.map(choose));
    }
    const input = make("input", { type: "number", step: "any", required: "", "aria-label": "Your prediction" });
    const onsubmit = (event) => {
      event.preventDefault();
      const value = input.valueAsNumber;
      const feedback = value < question.low ? question.tooLow : value > question.high ? question.tooHigh : "";
      this.commit({ text: input.value, right: !feedback, feedback });
    };
    return make("form", { onsubmit }, input, make("button", {}, "Predict"));
  }

  /** @param {any} question */
  verdict(question) {
    const { guess } = this;
    const answer = question.answer.replace(/\.$/, "");
    if (!guess) return make("p", {}, make("b.lab-right", {}, `Answer: ${answer}.`));
    const said = guess.text.replace(/\.$/, "");
    if (guess.right) return make("p", {}, make("b.lab-right", {}, `✓ Right: ${answer}. `), guess.feedback);
    return make("p", {}, make("b.lab-mistaken", {}, `✗ You said: ${said}. `), `${guess.feedback} `, make("b", {}, `Answer: ${answer}.`));
  }

  /** Take a prediction, let the run unfold, and then explain it. @param {any} guess */
  commit(guess) {
    const { player } = this;
    this.guess = guess;
    this.enter("run");
    if (this.mode === "study" && this.start === 0) player.seek(Infinity); // an explanation needs its run in view
    if (player.step < player.scene.nSteps || !player.transport.playQuickly()) this.reveal();
    else this.revealAtRest = true;
    this.next.focus({ preventScroll: true });
  }

  /** @param {string} phase */
  enter(phase) {
    Object.assign(this, { phase, revealAtRest: false });
    this.draw();
    this.player.layOut();
  }

  reveal() {
    if (this.slide.question && !this.slide.error) this.enter("told");
  }

  forward() {
    const { player, phase, slide } = this;
    if (slide.error) return this.turn(1);
    if (phase === "ask") return this.mode === "present" ? this.enter("run") : undefined;
    if (player.step < player.scene.nSteps) {
      const stepping = player.step < this.start + slide.clicks && !player.transport.playing;
      return player.transport.jump(stepping ? player.step + 1 : Infinity);
    }
    return slide.question && phase === "run" ? this.reveal() : this.turn(1);
  }

  back() {
    const { player, phase, slide } = this;
    if (phase === "told" && !slide.error) return this.enter("run");
    if (phase === "run" && !slide.error) {
      if (player.step > this.start) return player.transport.jump(Math.min(player.step - 1, this.start + slide.clicks));
      if (slide.question) return this.enter("ask");
    }
    this.goingBack = this.mode === "present";
    return this.turn(-1);
  }

  /** @param {1 | -1} direction */
  turn(direction) {
    const index = this.slide.index + direction;
    if (index >= 0 && index < this.slide.count) this.go(index);
    else this.goingBack = false;
  }

  leave() {
    if (document.fullscreenElement) document.exitFullscreen();
    this.slide = null;
    this.go(null);
  }
}
