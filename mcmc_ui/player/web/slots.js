/** Writing a step's numbers into the slots of a template. The formats are listed in scene.py. */

import { reader } from "./wire.js";

const SLOT = /<<(\w+)(?::([^<>]+))?>>/g;
const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

/** @param {number} mantissa @param {number} exponent */
function scientific(mantissa, exponent) {
  const raised = [...BigInt(exponent).toString()].map((c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(c)]));
  return `${mantissa}×10${raised.join("")}`;
}

/** @param {number} value @param {number} digits */
function significant(value, digits) {
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e").map(Number);
  if (exponent < -4 || exponent > 8) return scientific(mantissa, exponent);
  return GROUPED.format(exponent >= digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** e to a power that may be far outside the range of a double. @param {number} power */
function exponential(power) {
  if (Math.abs(power) < 700 || !Number.isFinite(power)) return format(Math.exp(power), "");
  if (Math.abs(power) > 1e6) return `exp(${significant(power, 3)})`;
  const exponent = Math.floor(power / Math.LN10);
  const mantissa = Number((10 ** (power / Math.LN10 - exponent)).toPrecision(3));
  return mantissa === 10 ? scientific(1, exponent + 1) : scientific(mantissa, exponent);
}

/**
 * @param {number | string | undefined} value
 * @param {string} style
 * @param {boolean} [whole]
 * @returns {string}
 */
export function format(value, style, whole = false) {
  if (typeof value === "string") return value;
  if (value === undefined || Number.isNaN(value)) return "–";
  let text;
  if (style === "exp") text = exponential(value);
  else if (!Number.isFinite(value)) text = value > 0 ? "∞" : "-∞";
  else if (style === "%") text = `${significant(100 * value, value > 0.99 ? 4 : 3)}%`;
  else if (style.startsWith(".")) text = value.toFixed(Number(style.slice(1))).replace(/^-(?=[0.]*$)/, "");
  else text = whole ? GROUPED.format(value) : significant(value + 0, Number(style) || 3);
  if (style === "+" && value >= 0) text = `+${text}`;
  if (style === "()" && value < 0) text = `(${text})`;
  return text.replaceAll("-", "−");
}

/**
 * One slot's text, or undefined if there is no such slot.
 * @param {Record<string, any>} slots
 * @param {string} name
 * @param {string} style
 * @param {number} step
 * @param {number} [item]
 */
export function slotText(slots, name, style, step, item = 0) {
  if (!Object.hasOwn(slots, name)) return name === "step" ? format(step, style, true) : undefined;
  return format(reader(slots[name].content, step)(item), style, slots[name].whole);
}

/** @param {string} template @param {Record<string, any>} slots @param {number} step @param {number} [item] */
export function fill(template, slots, step, item = 0) {
  return template.replace(SLOT, (all, name, style) => slotText(slots, name, style ?? "", step, item) ?? all);
}
