/** Reading a scene's bytes (see wire.py), and looking its values up by step and item. */

const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/**
 * @param {Uint8Array} bytes
 * @returns {any} the scene, with a typed `data` on each of its arrays
 */
export function decode(bytes) {
  const buffer = new Uint8Array(bytes).buffer; // a copy, because the bytes arrive at an odd offset
  const length = new DataView(buffer).getUint32(0, true);
  const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) => {
    if (typeof value?.dtype === "string") {
      return { ...value, data: new ARRAYS[value.dtype](buffer, 4 + length + value.offset, value.length) };
    }
    return typeof value?.number === "string" ? Number(value.number) : value;
  });
  return { ...scene, size: bytes.length };
}

/**
 * The row of a per-step value that a step shows, or -1 for none.
 * @param {any} value
 * @param {number} step
 */
export function rowAt(value, step) {
  const position = step - value.lag;
  return position < 0 || !value.row ? position : value.row.data[position];
}

/**
 * A function from an item's index to its value at this step.
 * @param {any} value a constant, an array, per-step rows, or options picked by one of those
 * @param {number} step
 * @returns {(item: number) => any}
 */
export function reader(value, step) {
  if (value === null || typeof value !== "object") return () => value;
  if (value.data) {
    const { data } = value;
    return (item) => data[item];
  }
  if (value.options) {
    const index = reader(value.index, step);
    return (item) => value.options[Number(index(item))];
  }
  const row = rowAt(value, step);
  const { data, shape } = value.rows;
  if (row < 0) return () => NaN;
  if (shape.length === 1) return () => data[row];
  const start = row * shape[1];
  return (item) => data[start + item];
}

/** Whether a value changes with the step. @param {any} value */
export function varies(value) {
  return Boolean(value?.rows || value?.index?.rows);
}

/**
 * The items of a layer that exist at a step, as [first, past the last].
 * @param {any} layer
 * @param {number} step
 */
export function alive(layer, step) {
  if (!layer.born) return [0, layer.n];
  return [layer.life ? bornBy(layer.born.data, step - layer.life) : 0, bornBy(layer.born.data, step)];
}

/** @param {ArrayLike<number>} born @param {number} step */
function bornBy(born, step) {
  let [low, high] = [0, born.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (born[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What a Streamlit component is sent (see component.py). @param {Uint8Array} bytes */
export function unwrap(bytes) {
  const end = bytes.indexOf(0);
  return { options: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), scene: bytes.subarray(end + 1) };
}
