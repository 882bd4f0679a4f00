// Fits a picture to the screen: the server's layout is for a laptop, and knows nothing of the width it gets.

const NARROW_PIXELS = 620;
const WIDE_PIXELS = 1150;
const MOST_ENTRIES = 15;
const SYMBOL_PIXELS = 46;
const ROW_PIXELS = 20;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

// Changes the figure, and returns the height that it needs, if it has one of its own.
export function arrange({ data, layout }, width, large) {
  if (!layout.meta?.planes) return null;
  const stacked = width < NARROW_PIXELS && layout.xaxis2;
  if (large && width > NARROW_PIXELS) enlarge(data, layout);
  if (stacked) stack(layout);
  else if (large && width >= WIDE_PIXELS) legendBeside(layout);
  else legendBelow(layout, width);
  shortenNames(data, layout, width, stacked);
  return stacked ? "840px" : null;
}

function enlarge(data, { font, margin, legend2, xaxis2 }) {
  for (const trace of data) {
    if (trace.line) trace.line.width *= 1.3;
    if (typeof trace.marker?.size === "number") trace.marker.size *= 1.3;
  }
  font.size *= 1.3;
  legend2.maxheight *= 1.3;
  for (const side of ["l", "t", "b"]) margin[side] *= 1.22;
  if (xaxis2?.fixedrange) xaxis2.domain[0] += 0.02; // for the larger names of the rows
}

// A projector has width to spare, and no height.
function legendBeside({ margin, legend }) {
  Object.assign(margin, { r: 205, b: 56 });
  Object.assign(legend, { orientation: "v", x: 1.005, xref: "paper", y: 1, yref: "paper", yanchor: "top", maxheight: 1 });
  legend.font.size *= 1.2;
}

// Room for the most entries there can be, so that the axes stay put as entries come and go.
function legendBelow({ margin, legend }, width) {
  const rows = Math.ceil(MOST_ENTRIES / Math.max(1, Math.floor(width / (legend.entrywidth + SYMBOL_PIXELS))));
  const more = Math.max(0, rows - 3) * ROW_PIXELS;
  legend.maxheight += more + 8 * Boolean(more);
  margin.b += more + ROW_PIXELS * Boolean(more);
}

// On a phone the second panel goes under the first.
function stack(layout) {
  Object.assign(layout.xaxis, { domain: [0, 1] });
  Object.assign(layout.xaxis2, { domain: [0, 1] });
  Object.assign(layout.yaxis, { domain: [0.57, 1] });
  Object.assign(layout.yaxis2, { domain: [0, 0.42], showticklabels: true });
  Object.assign(layout.margin, { l: 66, b: 170, t: 96 });
  layout.legend.maxheight = 120;
  layout.legend2.maxheight = 76;
  for (const note of layout.annotations.filter(({ xref }) => xref === "paper")) {
    const y = note.x > 0.5 && note.x < 1 ? 0.42 * note.y : 0.57 + 0.43 * note.y;
    Object.assign(note, { y, x: 0.5, xanchor: "center" });
  }
}

// The ranks' names get one row above the plane, and the gap beside the score axis.
function shortenNames(data, layout, width, stacked) {
  const { font, margin, legend2, xaxis, xaxis2, yaxis2 } = layout;
  ruler.font = `${font.size}px ${font.family}`;
  const inner = width - margin.l - margin.r;
  const ranks = data.filter((trace) => trace.legend === "legend2" && trace.showlegend);
  const room = stacked ? 2 * inner : inner - measured(legend2.title.text) - 20;
  const names = fitted(ranks.map(({ name }) => name), (widths) => widths.reduce((sum, each) => sum + each + SYMBOL_PIXELS, 0) <= room);
  ranks.forEach((trace, i) => (trace.name = names[i]));
  if (!yaxis2?.ticktext) return;
  const gap = stacked ? margin.l : inner * (xaxis2.domain[0] - xaxis.domain[1]);
  yaxis2.ticktext = fitted(yaxis2.ticktext, (widths) => Math.max(...widths) <= gap - 2);
}

// Names are escaped for Plotly, so an entity is one letter.
const lettersOf = (name) => name.match(/&#?\w+;|[^]/gu) ?? [];
const measured = (name) => ruler.measureText(name.replace(/&#?\w+;/g, "n")).width;

function fitted(names, fits) {
  for (let most = Math.max(0, ...names.map((name) => lettersOf(name).length)); ; most--) {
    const cut = names.map((name) => (lettersOf(name).length > most ? `${lettersOf(name).slice(0, most - 1).join("")}…` : name));
    if (most <= 4 || fits(cut.map(measured))) return cut;
  }
}
