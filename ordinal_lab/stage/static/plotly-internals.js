// All that the stage takes from Plotly beyond its documented interface. tests/browser/test_plotly_internals.py tests
// each part, and requirements.txt allows only the versions of Plotly that passed.

/** @typedef {{_offset: number, _length: number, range: number[], fixedrange: boolean}} FullAxis */
/** @typedef {HTMLElement & {_fullLayout?: {width: number, height: number} & Record<string, FullAxis>}} Plot */

// Rules for the elements that Plotly makes, by their class names.
const STYLE = `
/* WebGL draws only crowds of markers, and lines and labels belong above them. */
.ol-plot .main-svg { background: transparent !important; z-index: 1; }
.ol-plot .bglayer { display: none; }
/* Without a GPU, Chromium cuts the wrong end off a WebGL canvas that is partly out of sight, unless it has a filter. */
.ol-plot .gl-canvas-context { filter: opacity(0.999); }
/* While the painter draws, Plotly keeps only the axes and the legends. */
.ol-live :is(.cartesianlayer .scatterlayer, .gl-container, .hoverlayer) { display: none; }
.ol-live .ol-own-ticks :is(.x2tick, .x2tick text) { display: none; }
/* The rectangle that takes the pointer over a panel. */
.ol-stage[data-cursor="grab"] .nsewdrag { cursor: grab !important; }
.ol-stage[data-cursor="pointer"] .nsewdrag { cursor: pointer !important; }
.ol-stage[data-cursor="add"] .nsewdrag { cursor: crosshair; }
`;

/** Add the rules for Plotly's elements to the page. */
export function addPlotlyStyle() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

/**
 * Return the paths, such as "marker.size", of the arrays in a trace or in a part of one.
 * @param {object} part
 * @returns {string[]}
 */
function arrayPaths(part) {
  return Object.entries(part).flatMap(([name, value]) => {
    if (name.startsWith("_") || name === "meta") return [];
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return [name];
    return value?.constructor === Object ? arrayPaths(value).map((path) => `${name}.${path}`) : [];
  });
}

/**
 * Have Plotly find the arrays of a scatter trace by going through the trace. By itself it goes through its whole schema
 * for every trace, which takes a third of the time for a picture. A notebook's other charts may share this Plotly.
 */
export function speedUpPlotly() {
  const { PlotSchema } = Plotly;
  const searchSchema = PlotSchema.findArrayAttributes;
  PlotSchema.findArrayAttributes = (trace) => (trace.type === "scatter" ? arrayPaths(trace) : searchSchema(trace));
}

/**
 * Say whether Plotly has laid out a figure in this element.
 * @param {Plot} plot
 */
export function isDrawn(plot) {
  return Boolean(plot._fullLayout);
}

/** @param {Plot} plot */
function fullLayout(plot) {
  if (!plot._fullLayout) throw new Error("Plotly has not drawn this chart yet.");
  return plot._fullLayout;
}

/**
 * Return the width and the height of the whole figure, in pixels.
 * @param {Plot} plot
 */
export function drawnSize(plot) {
  const { width, height } = fullLayout(plot);
  return [width, height];
}

/**
 * Return where an axis starts in the figure and how long it is, in pixels, and the range that it shows.
 * @param {Plot} plot
 * @param {string} name such as "xaxis" or "yaxis2"
 */
export function drawnAxis(plot, name) {
  const axis = fullLayout(plot)[name];
  return { start: axis._offset, length: axis._length, range: [...axis.range], isFixed: axis.fixedrange };
}

/**
 * Return the names of the horizontal axes that are drawn, such as "xaxis2".
 * @param {Plot} plot
 */
export function drawnXAxes(plot) {
  return Object.keys(plot._fullLayout ?? {}).filter((name) => name.startsWith("xaxis"));
}

/**
 * Remove the text that appears on pointing at an object.
 * @param {Plot} plot
 */
export function hideHoverText(plot) {
  Plotly.Fx.unhover(plot);
}
