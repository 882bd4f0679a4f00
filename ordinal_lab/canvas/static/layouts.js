// Other arrangements of a picture than the server's, for screens of other shapes.

const NARROW_PIXELS = 620;
const WIDE_PIXELS = 1000;

// Changes `layout`, and returns the height that it needs, if it has one of its own.
export function arrange(layout, width, large) {
  if (!layout.meta?.planes) return null;
  if (large && width >= WIDE_PIXELS) legendBeside(layout);
  if (width >= NARROW_PIXELS || !layout.xaxis2) return null;
  stack(layout);
  return "840px";
}

// A projector has width to spare, and no height.
function legendBeside(layout) {
  Object.assign(layout.margin, { r: 205, b: 56 });
  Object.assign(layout.legend, { orientation: "v", x: 1.005, xref: "paper", y: 1, yref: "paper", yanchor: "top", maxheight: 1 });
  if (layout.xaxis2?.fixedrange) layout.xaxis2.domain[0] += 0.02; // the larger names of the rows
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
