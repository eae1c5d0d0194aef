/**
 * Fitting the panels to the stage, as a Plotly figure, and reading back where Plotly put them.
 *
 * @typedef {import("./marks.js").Pen} Pen
 */

import { flowHeading } from "./legend.js";

const FAR = 1e5; // pixels; canvases mishandle coordinates much larger than this

/** The room that an axis's ticks and title take beside the plot. @param {Pen} pen @param {any} axis @param {boolean} upright */
function gutter({ ctx, unit, font }, axis, upright) {
  if (!axis.visible) return 4 * unit;
  ctx.font = `${14 * unit}px ${font}`;
  let ticks = 19 * unit;
  if (axis.ticktext?.length === 0) ticks = 4 * unit;
  else if (upright) {
    const [low, high] = axis.range;
    const decimals = Math.max(0, 1 - Math.floor(Math.log10(Math.abs(high - low) / 1.5)));
    const digits = Math.max(...axis.range.map((limit) => limit.toFixed(Math.min(decimals, 9)).length));
    const tiny = Math.max(Math.abs(low), Math.abs(high)) < 1e-3;
    const texts = axis.ticktext ?? ["0".repeat(axis.type === "log" ? 6 : tiny ? 8 : Math.min(Math.max(digits, 4), 11))];
    ticks = Math.max(...texts.map((text) => ctx.measureText(text).width)) + 6 * unit;
  }
  return ticks + (axis.title.text ? 22 : 2) * unit;
}

/**
 * @param {Pen} pen
 * @param {any} scene
 * @param {number} width
 * @param {number} height
 * @param {boolean} narrow
 * @returns {{figure: any, headings: any[]}}
 */
export function arrange(pen, scene, width, height, narrow) {
  const { unit, palette, font } = pen;
  const places = scene.places[narrow ? "narrow" : "wide"];
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    font: { family: font, size: 14 * unit, color: palette.css.ink },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    hovermode: false,
  };
  // Panels that share an edge of the grid take the same margin there, so that their axes line up.
  const shared = (edge, sizes) => {
    const alike = (a, b) => places[a][edge] === places[b][edge] && scene.panels[a].xaxis.visible === scene.panels[b].xaxis.visible;
    return sizes.map((_, index) => Math.max(...sizes.filter((__, other) => alike(index, other))));
  };
  const lefts = shared(0, scene.panels.map((panel) => gutter(pen, panel.yaxis, true)));
  const bottoms = shared(3, scene.panels.map((panel) => gutter(pen, panel.xaxis, false)));
  const headings = scene.panels.map((panel, index) => {
    const [start, end] = [places[index][0] * width + 4 * unit, places[index][2] * width - 4 * unit];
    return { ...flowHeading(pen, panel, end - start), start, end };
  });
  const tops = shared(1, headings.map((heading) => heading.height + 5 * unit));
  const data = [];
  scene.panels.forEach((panel, index) => {
    const [left, top, right, bottom] = places[index];
    const suffix = index ? index + 1 : "";
    const share = (low, high) => [low, Math.max(high, low + 0.01)].map((limit) => Math.min(Math.max(limit, 0), 1));
    const domains = {
      x: share(left + lefts[index] / width, right - ((panel.xaxis.visible ? 16 : 4) * unit) / width),
      y: share(1 - bottom + (bottoms[index] + 2 * unit) / height, 1 - top - tops[index] / height),
    };
    for (const [letter, other] of ["xy", "yx"]) {
      const axis = panel[`${letter}axis`];
      const pixels = (domains[letter][1] - domains[letter][0]) * (letter === "x" ? width / 70 : height / 34);
      layout[`${letter}axis${suffix}`] = {
        ...axis,
        range: [...axis.range],
        domain: domains[letter],
        anchor: `${other}${suffix}`,
        title: { text: axis.title.text, standoff: 4 * unit, font: { size: 15 * unit } },
        nticks: Math.min(Math.max(4, Math.round(pixels / unit) + 1), 9),
        fixedrange: Boolean(panel.pointer) || !axis.visible,
        constrain: panel.xaxis.visible && !panel.layers.some(({ kind }) => ["Contours", "Raster"].includes(kind)) ? "range" : "domain",
        gridcolor: palette.rgba("faint", 0.7),
        linecolor: palette.css.muted,
        showline: true,
        zeroline: false,
        tickangle: 0,
        exponentformat: "power",
        minexponent: axis.type === "log" ? 3 : 5,
        minorloglabels: "complete",
        separatethousands: true,
        ...(panel.equal && letter === "y" && { scaleanchor: `x${suffix}` }),
      };
    }
    data.push({ x: [], y: [], xaxis: `x${suffix}`, yaxis: `y${suffix}` }); // Plotly drops axes that have no trace
    for (const layer of panel.layers.filter(({ kind }) => kind === "Contours")) {
      const { data: heights, shape } = layer.trace.z;
      data.push({
        ...layer.trace,
        z: Array.from({ length: shape[0] }, (_, row) => Array.from(heights.subarray(row * shape[1], (row + 1) * shape[1]))),
        xaxis: `x${suffix}`,
        yaxis: `y${suffix}`,
        colorscale: [[0, palette.rgba(layer.color, 0)], [1, palette.rgba(layer.color, layer.fill / 2.5)]],
        line: { color: palette.rgba(layer.color, 0.6), width: unit },
        autocontour: false,
        showscale: false,
        hoverinfo: "skip",
      });
    }
  });
  return { figure: { data, layout }, headings };
}

/**
 * Where a drawn panel is, and its maps between data and pixels. This reads Plotly's private
 * `_offset` and `_length`; a browser test checks that marks land on the axes' own ticks.
 * @param {any} plot
 * @param {number} index
 */
export function locate(plot, index) {
  const [x, y] = ["xaxis", "yaxis"].map((name) => plot._fullLayout[name + (index ? index + 1 : "")]);
  const [across, down] = [scale(x, x._offset, x._length), scale(y, y._offset + y._length, -y._length)];
  return {
    box: { left: x._offset, top: y._offset, width: x._length, height: y._length },
    px: across.toPixels,
    py: down.toPixels,
    xUnit: Math.abs(across.slope),
    toData: (left, top) => [across.toData(left), down.toData(top)],
  };
}

/** @param {any} axis @param {number} origin the pixel of the range's start @param {number} length */
function scale(axis, origin, length) {
  const [low, high] = axis.range;
  const slope = length / (high - low);
  const log = axis.type === "log";
  const beyond = (direction) => origin + length / 2 + direction * (Math.abs(length) / 2 + 4);
  return {
    slope,
    toPixels(value) {
      const pixel = origin + slope * ((log ? Math.log10(Math.max(value, 0)) : value) - low);
      if (!(Math.abs(pixel) > FAR)) return pixel;
      return Number.isFinite(pixel) ? Math.sign(pixel) * FAR : beyond(Math.sign(pixel));
    },
    toData(pixel) {
      const value = low + (pixel - origin) / slope;
      return log ? 10 ** value : value;
    },
  };
}
