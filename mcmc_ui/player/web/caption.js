/** The current step's formula, with its numbers filled in, and its outcome in words. */

import { make, setText } from "./dom.js";
import { fill, slotText } from "./slots.js";
import { reader } from "./wire.js";

export class CaptionBox {
  constructor() {
    this.formula = make("div.lab-formula");
    this.words = make("p.lab-words");
    this.content = make("div", {}, this.formula, this.words);
    this.element = make("div.lab-caption", {}, this.content);
  }

  /** @param {any} scene @param {import("./palette.js").Palette} palette */
  load(scene, palette) {
    Object.assign(this, { scene, palette, formulas: new Map(), current: null });
    this.element.hidden = !scene.captions.length;
    this.element.classList.toggle("lab-brief", scene.captions.every((caption) => !caption.formula.length));
  }

  /** @param {number} step @param {boolean} racing whether steps are passing too fast to read */
  draw(step, racing) {
    const { captions, slots } = this.scene;
    const caption = captions[Number(reader(this.scene.caption, step)(0))];
    if (!caption) return;
    if (!this.formulas.has(caption)) {
      // The markup comes from the product's own templates; users' text arrives only through slots.
      const pieces = caption.formula.map((markup) => Object.assign(make("span"), { innerHTML: markup }));
      this.formulas.set(caption, { pieces, slots: pieces.flatMap((piece) => [...piece.querySelectorAll("[data-slot]")]) });
    }
    const formula = this.formulas.get(caption);
    for (const node of formula.slots) setText(node, slotText(slots, ...node.dataset.slot.split(":"), step));
    if (this.current !== caption) {
      this.current = caption;
      this.formula.replaceChildren(...formula.pieces);
      this.element.style.borderLeftColor = this.palette.css[caption.color];
    }
    this.words.setAttribute("aria-live", racing ? "off" : "polite");
    setText(this.words, fill(caption.words, slots, step));
    if (!racing || !formula.size) formula.size = this.fit();
    this.content.style.fontSize = formula.size;
  }

  /** The largest type at which the caption fits its box, whose size is fixed so that the page never jumps. */
  fit() {
    const { content, element } = this;
    for (let percent = 115; ; percent -= 5) {
      content.style.fontSize = `${percent}%`;
      const fits = content.offsetHeight <= 0.95 * element.clientHeight && content.scrollWidth <= content.clientWidth + 1;
      if (fits || percent <= 50) return content.style.fontSize;
    }
  }
}
