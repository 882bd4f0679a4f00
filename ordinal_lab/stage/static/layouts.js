// Fits a picture to a size: the server's layout is for a laptop, and knows nothing of the room that it gets.
import { columnsFor, shortened, widthOf, wrapped } from "./names.js";

const NARROW_PIXELS = 620;
const WIDE_PIXELS = 1150;
// The legend has room for this many, so that the axes stay put as entries come and go.
const RESERVED_ENTRIES = Array(14).fill("support, on margin");
const COMPACT_SCALE = 0.8;
const MOST_RANK_ROWS = 6;
// For the ticks and the name of an axis, in heights of the type.
const BENEATH_AXES = 3.9;
// The width of the lift's drawing over its height, and how far that may change from a tilt of so many degrees on.
const LIFT_SHAPE = 1.63;
const MOST_STRETCH = 1.45;
const FULL_STRETCH_TILT = 40;

/** @typedef {{width: number, height: number, scale?: number, isFixed?: boolean, isCompact?: boolean}} Room */
/** @typedef {[number, number]} Span */

/**
 * Changes the figure. Its type grows by the `scale`. Unless the room `isFixed`, a narrow picture chooses its own height.
 * @param {Figure} figure
 * @param {Room} room
 * @returns {number | null} the height that it chose
 */
export function arrange(figure, { width, height, scale = 1, isFixed = false, isCompact = false }) {
  const { layout } = figure;
  if (layout.meta?.only) isolate(figure, layout.meta.only);
  const isNarrow = width < NARROW_PIXELS;
  if (isCompact) enlarge(figure, COMPACT_SCALE);
  else if (scale !== 1 && (isFixed || !isNarrow)) enlarge(figure, scale);
  if (!layout.meta?.planes) return null;
  if (isNarrow) layout.margin.l = 50;
  legendOfRanks(
    figure,
    width - layout.margin.r - (isNarrow && !isCompact && layout.yaxis2?.ticktext ? 0.24 * width : layout.margin.l),
  );
  if (scale > 1 && width >= WIDE_PIXELS && !isFixed) legendBeside(layout);
  else legendBelow(figure, width, !isFixed);
  if (layout.meta.orbit) return fillWithLift(figure, layout.meta.orbit.tilt, { width, height, isFixed, isCompact });
  const panels = panelsOf(layout);
  const isLoneLine = panels.length === 1 && layout.yaxis?.visible === false;
  const chosen = isCompact ? squeeze(figure) : isNarrow ? stack(layout, panels, width, isFixed ? height : null) : null;
  // The legend of marks hangs from the axes' names, and leaves its reserve beneath it.
  const top = (layout.margin.b - BENEATH_AXES * layout.font.size + 4) / (chosen ?? height);
  if (layout.legend.yref === "container") Object.assign(layout.legend, { y: Math.max(0, top), yanchor: "top" });
  const inner = (chosen ?? height) - layout.margin.t - layout.margin.b;
  for (const panel of panels)
    place(layout, panel, null, isLoneLine && !chosen ? [0.55, 0.9] : extent(layout, panel), inner);
  nameRows(layout, width, inner);
  return chosen;
}

/**
 * The lift has no axes, so it takes their room. Once it is tilted, it may be stretched towards the room's shape.
 * @param {Figure} figure
 * @param {number} tilt
 * @param {Room} room
 */
function fillWithLift({ data, layout }, tilt, { width, height, isFixed, isCompact }) {
  const { margin, font } = layout;
  Object.assign(margin, { l: 6, b: Math.max(6, margin.b - BENEATH_AXES * font.size) });
  let chosen = width < NARROW_PIXELS && !isFixed ? Math.round(margin.t + 0.9 * width + margin.b) : null;
  if (isCompact) {
    for (const trace of data) trace.showlegend &&= trace.legend === "legend2";
    margin.b = 6;
    chosen = Math.round(margin.t + 0.35 * innerHeight);
  }
  const shape = (width - margin.l - margin.r) / ((chosen ?? height) - margin.t - margin.b);
  const stretch = Math.min(MOST_STRETCH, Math.max(1 / MOST_STRETCH, shape / LIFT_SHAPE));
  Object.assign(layout.yaxis ?? {}, { scaleratio: stretch ** -Math.min(1, tilt / FULL_STRETCH_TILT) });
  return chosen;
}

/**
 * Leaves only that panel, from 1, in all the room.
 * @param {Figure} figure
 * @param {number} panel
 */
function isolate(figure, panel) {
  const { layout } = figure;
  const other = 3 - panel;
  const isOwn = (/** @type {string} */ axis) => ![other, other + 2].includes(Number(/\d/.exec(axis)?.[0] ?? 1));
  const drawn = figure.data.filter(({ xaxis = "x", meta }) => isOwn(xaxis) && meta.role !== "legend-key");
  // A key gives a legend entry its symbol, and serves both panels.
  const keys = figure.data
    .filter(({ meta, name }) => meta.role === "legend-key" && drawn.some((trace) => trace.name === name))
    .map((key) => ({ ...key, xaxis: panel === 1 ? undefined : "x2", yaxis: panel === 1 ? undefined : "y2" }));
  figure.data = [...keys, ...drawn];
  layout.annotations = layout.annotations?.filter(({ xref = "x" }) => isOwn(xref));
  const listed = new Set();
  for (const trace of figure.data) {
    const entry = `${trace.legend} ${trace.name}`;
    trace.showlegend = Boolean(trace.name) && !listed.has(entry);
    listed.add(entry);
  }
  for (const letter of "xy") {
    const [own, gone] = [axisOf(layout, letter, panel), axisOf(layout, letter, other)];
    if (own.matches)
      Object.assign(
        own,
        gone,
        { anchor: own.anchor, matches: undefined, showticklabels: true },
        gone.scaleanchor && { scaleanchor: "x2" },
      );
    for (const number of [other, other + 2]) delete layout[`${letter}axis${number === 1 ? "" : number}`];
  }
  place(layout, panel, [0, 1], [0, 1], 400);
  layout.meta = { ...layout.meta, only: 0, panels: [], planes: panel === 1 ? ["x"] : [] };
  if (panel === 2) layout.dragmode = false;
}

/**
 * @param {Layout} layout
 * @param {string} letter
 * @param {number} number
 * @returns {Axis}
 */
const axisOf = (layout, letter, number) => layout[`${letter}axis${number === 1 ? "" : number}`];

/** @param {Layout} layout */
const panelsOf = (layout) => [1, 2].filter((panel) => axisOf(layout, "x", panel));

/**
 * From the bottom of a panel to the top of its strip.
 * @param {Layout} layout
 * @param {number} panel
 * @returns {Span}
 */
function extent(layout, panel) {
  const [bottom, top] = axisOf(layout, "y", panel).domain ?? [0, 1];
  return [bottom, axisOf(layout, "y", panel + 2)?.domain?.[1] ?? top];
}

/** @param {Layout} layout */
const stripPixels = ({ font }) => 4.9 * font.size;

/**
 * @param {Layout} layout
 * @param {number} panel
 * @param {Span | null} across
 * @param {Span} up
 * @param {number} inner the pixels between the margins
 */
function place(layout, panel, across, [bottom, top], inner) {
  const strip = axisOf(layout, "y", panel + 2);
  const border = strip ? Math.max((bottom + top) / 2, top - stripPixels(layout) / inner) : top;
  axisOf(layout, "y", panel).domain = [bottom, border];
  if (strip) strip.domain = [border, top];
  for (const axis of [axisOf(layout, "x", panel), axisOf(layout, "x", panel + 2)]) {
    if (axis && across) axis.domain = [...across];
  }
}

/**
 * In a third of a phone's screen the panels stay side by side, with no legend of marks. The ranks are named once.
 * @param {Figure} figure
 */
function squeeze({ data, layout }) {
  const { xaxis, xaxis2, yaxis2, margin, font } = layout;
  const isBeside = Boolean(xaxis && xaxis2?.domain?.[0]);
  const namesRows = Boolean(yaxis2?.ticktext) && !isBeside;
  for (const trace of data) trace.showlegend &&= trace.legend === "legend2" && !namesRows;
  if (isBeside && yaxis2?.ticktext) yaxis2.ticktext = yaxis2.ticktext.map(() => "");
  if (xaxis && xaxis2 && !isBeside) layout.xaxis = { ...xaxis, title: undefined };
  Object.assign(margin, { l: 3.4 * font.size, b: 3.4 * font.size }, namesRows && !xaxis && { t: 4 });
  return Math.round(margin.t + (layout.xaxis4 ? 0.42 : 0.35) * innerHeight);
}

/**
 * One panel under the other. A score axis with a strip comes first, since it is the subject then.
 * @param {Layout} layout
 * @param {number[]} panels
 * @param {number} width
 * @param {number | null} height
 */
function stack(layout, panels, width, height) {
  const { margin, font, annotations = [] } = layout;
  const gap = font.size * (annotations.some(({ name }) => name === "heading") ? 5.4 : 4.4);
  const order = layout.xaxis4 && !layout.xaxis3 ? panels.toReversed() : panels;
  const natural = order.map((panel) => {
    const { visible, ticktext } = axisOf(layout, "y", panel);
    const own = visible === false ? 80 : ticktext ? Math.min(420, 70 + 42 * ticktext.length) : 0.76 * width;
    return own + (axisOf(layout, "y", panel + 2) ? stripPixels(layout) : 0);
  });
  const [sum, gaps] = [natural.reduce((total, each) => total + each), gap * (order.length - 1)];
  const inner = height ? height - margin.t - margin.b : sum + gaps;
  const wanted = natural.map((each) => (each * (inner - gaps)) / sum);
  let top = inner;
  order.forEach((panel, i) => {
    place(layout, panel, [0, 1], [Math.max(0, top - wanted[i]) / inner, top / inner], inner);
    axisOf(layout, "y", panel).showticklabels = true;
    top -= wanted[i] + gap;
  });
  return height ?? Math.round(inner + margin.t + margin.b);
}

/**
 * @param {Figure} figure
 * @param {number} scale
 */
function enlarge({ data, layout }, scale) {
  for (const { line, marker, textfont } of data) {
    if (line?.width) line.width *= scale;
    if (textfont?.size) textfont.size *= scale;
    if (Array.isArray(marker?.size)) marker.size = marker.size.map((size) => size * scale);
    else if (marker?.size) marker.size *= scale;
  }
  for (const font of [layout.font, layout.legend?.font, layout.legend2?.title?.font]) if (font) font.size *= scale;
  for (const side of /** @type {const} */ (["l", "t", "b"])) layout.margin[side] *= scale;
}

/**
 * A projector has width to spare, and no height.
 * @param {Layout} layout
 */
function legendBeside({ margin, legend, font }) {
  Object.assign(margin, { r: 13.5 * legend.font.size, b: 3.4 * font.size });
  const corner = { x: 1.005, xref: "paper", y: 1, yref: "paper", yanchor: "top" };
  Object.assign(legend, { orientation: "v", maxheight: 1, ...corner });
}

/**
 * @param {Figure} figure
 * @param {boolean} isRank
 */
const entries = ({ data }, isRank) => data.filter((each) => each.showlegend && (each.legend === "legend2") === isRank);

/** @param {Font} font */
const rowPixels = ({ size }) => Math.max(16, 1.3 * size) + 3;

/**
 * @param {Figure} figure
 * @param {number} width
 * @param {boolean} hasReserve
 */
function legendBelow(figure, width, hasReserve) {
  const { margin, legend, font } = figure.layout;
  const own = { ...font, ...legend.font };
  const rowsOf = (/** @type {string[]} */ names) => Math.ceil(names.length / columnsFor(names, own, width));
  const rows = Math.max(
    rowsOf(entries(figure, false).map(({ name }) => name)),
    hasReserve ? rowsOf(RESERVED_ENTRIES) : 0,
  );
  legend.maxheight = rows * rowPixels(own) + 24;
  margin.b = rows * rowPixels(own) + BENEATH_AXES * font.size + 8;
}

/**
 * The names are shortened only if they would take more than a few rows, and never so that two become the same.
 * @param {Figure} figure
 * @param {number} width
 */
function legendOfRanks(figure, width) {
  const { margin, legend2, font } = figure.layout;
  const ranks = entries(figure, true);
  const rowsOf = (/** @type {string[]} */ names) =>
    Math.ceil(names.length / columnsFor(names, font, width - widthOf(legend2.title.text, font) - 16));
  const whole = ranks.map(({ name }) => name);
  if (rowsOf(whole) > 1 && width < NARROW_PIXELS) legend2.title.text = "";
  let names = whole;
  for (let most = 40; most >= 4 && rowsOf(names) > MOST_RANK_ROWS; most--) {
    const cut = whole.map((name) => shortened(name, most));
    if (new Set(cut).size === new Set(whole).size) names = cut;
  }
  ranks.forEach((trace, i) => {
    trace.name = names[i];
  });
  const rows = Math.min(MOST_RANK_ROWS, Math.max(1, rowsOf(names)));
  Object.assign(legend2, { maxheight: rows * rowPixels(font) + 16, itemwidth: 30 });
  margin.t += (rows - 1) * rowPixels(font);
}

/**
 * The names of the score axis's rows are wrapped, and get the room that they then need.
 * @param {Layout} layout
 * @param {number} width
 * @param {number} inner
 */
function nameRows(layout, width, inner) {
  const { font, margin, xaxis2, yaxis2 } = layout;
  if (!yaxis2?.ticktext?.length || !xaxis2?.domain || !yaxis2.domain) return;
  const rowHeight = (inner * (yaxis2.domain[1] - yaxis2.domain[0])) / yaxis2.ticktext.length;
  const most = Math.min(3, Math.max(1, Math.floor(rowHeight / (1.25 * font.size))));
  const room = Math.min(7.5 * font.size, 0.22 * width);
  const lines = yaxis2.ticktext.map((name) => wrapped(name, font, room, most));
  yaxis2.ticktext = lines.map((each) => each.join("<br>"));
  const needed = Math.max(...lines.flat().map((line) => widthOf(line, font))) + 8;
  if (xaxis2.domain[0] === 0) {
    margin.l = Math.max(margin.l, needed);
    return;
  }
  const start = (layout.xaxis?.domain?.[1] ?? 0) + (needed + 10) / (width - margin.l - margin.r);
  for (const axis of [xaxis2, layout.xaxis4]) if (axis?.domain) axis.domain[0] = start;
}
