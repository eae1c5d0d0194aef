/** The theme's colours (see theme.py), for the light or dark page that an element is on. */

import { reader } from "./wire.js";

/** Whether an element's text is light, which means that its page is dark. @param {Element} element */
export function isDark(element) {
  return Number(getComputedStyle(element).color.match(/[\d.]+/)?.[0]) > 128;
}

export class Palette {
  /** @param {Record<string, [string, string]>} colors @param {boolean} dark */
  constructor(colors, dark) {
    /** @type {Record<string, string>} */
    this.css = Object.fromEntries(Object.entries(colors).map(([role, pair]) => [role, pair[Number(dark)]]));
    this.tables = new WeakMap();
  }

  /** @param {string} role */
  rgb(role) {
    return [1, 3, 5].map((at) => parseInt(this.css[role].slice(at, at + 2), 16));
  }

  /** @param {string} role @param {number} opacity */
  rgba(role, opacity) {
    return `rgba(${this.rgb(role)},${opacity})`;
  }

  /**
   * The colour of each index of a Pick or a Ramp.
   * @param {any} color
   * @returns {{rgb: number[][], css: string[]}}
   */
  table(color) {
    if (!this.tables.has(color)) {
      const stops = (color.ramp ?? color.options).map((role) => this.rgb(role));
      const rgb = color.ramp ? Array.from({ length: 255 }, (_, level) => blend(stops, level / 254)) : stops;
      this.tables.set(color, { rgb, css: rgb.map((channels) => `rgb(${channels})`) });
    }
    return this.tables.get(color);
  }

  /**
   * @param {any} color a role, a Pick, a Ramp or null
   * @param {number} step
   * @returns {(item: number) => string | undefined}
   */
  reader(color, step) {
    if (color?.index === undefined) return () => this.css[color];
    const { css } = this.table(color);
    const index = reader(color.index, step);
    return (item) => css[Number(index(item))];
  }
}

/** @param {number[][]} stops @param {number} share */
function blend(stops, share) {
  const position = share * (stops.length - 1);
  const below = Math.min(Math.floor(position), stops.length - 2);
  return stops[below].map((low, channel) => Math.round(low + (position - below) * (stops[below + 1][channel] - low)));
}
