// Draws a figure's traces on a canvas while a point is dragged. Plotly would take several times
// as long as the refit. It knows only the kinds of trace that figures/traces.py makes.
import { drawCrowds } from "./crowd.js";
import { axesOf } from "./figure.js";
import { inside, paths } from "./lines.js";
import { drawnSize } from "./plotly-internals.js";
import { hatching, sprite } from "./sprites.js";

function follow(pen, path) {
  path.forEach(([left, top], i) => (i ? pen.lineTo(left, top) : pen.moveTo(left, top)));
}

function drawArea(pen, trace, x, y) {
  pen.beginPath();
  for (const path of paths(trace, x, y)) follow(pen, path);
  pen.fillStyle = trace.fillpattern ? hatching(pen, trace.fillpattern) : trace.fillcolor;
  pen.fill();
}

function drawLines(pen, trace, x, y) {
  const { color, width, dash } = trace.line;
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.setLineDash(dash === "solid" ? [] : dash.split(",").map(parseFloat));
  // One path of thousands of crossing segments is far slower to stroke than each on its own.
  for (const path of paths(trace, x, y)) {
    pen.beginPath();
    // Margins run far past the panel, and every unseen dash would take its time.
    follow(pen, path.length === 2 ? inside(path, [x, y], -4) : path);
    pen.stroke();
  }
}

function drawArrowHeads(pen, trace, x, y) {
  const size = trace.marker.size[1];
  pen.beginPath();
  for (const [[left, from], [tip, to]] of paths(trace, x, y)) {
    const angle = Math.atan2(to - from, tip - left);
    pen.moveTo(tip, to);
    for (const side of [-0.32, 0.32]) pen.lineTo(tip - size * Math.cos(angle + side), to - size * Math.sin(angle + side));
  }
  pen.fillStyle = trace.marker.color;
  pen.fill();
}

function drawMarkers(pen, trace, x, y, ratio) {
  const { bitmap, side } = sprite(trace.marker, ratio);
  const half = side / 2;
  pen.resetTransform(); // whole device pixels make each marker a plain copy
  for (let i = 0; i < trace.x.length; i++) {
    pen.drawImage(bitmap, Math.round(x.pixel(trace.x[i]) * ratio - half), Math.round(y.pixel(trace.y[i]) * ratio - half));
  }
  pen.scale(ratio, ratio);
}

function drawText(pen, trace, x, y, { paper_bgcolor: paper, font }) {
  pen.font = `${trace.textfont.size ?? font.size}px ${font.family}`;
  const [vertical, horizontal] = (trace.textposition ?? "middle center").split(" ");
  pen.textAlign = { left: "right", right: "left", center: "center" }[horizontal];
  pen.textBaseline = { top: "bottom", bottom: "top", middle: "middle" }[vertical];
  pen.fillStyle = trace.textfont.color;
  Object.assign(pen, { strokeStyle: paper, lineWidth: 3, lineJoin: "round" }).setLineDash([]);
  trace.text.forEach((text, i) => {
    const place = [x.pixel(trace.x[i]), y.pixel(trace.y[i])];
    if (trace.textfont.shadow) pen.strokeText(text, ...place);
    pen.fillText(text, ...place);
  });
}

// The score axis follows the scores, so its ticks are drawn anew.
function drawTicks(pen, plot, layout) {
  const [x, y] = axesOf(plot, { xaxis: "x2", yaxis: "y2" }, layout);
  const rough = (x.high - x.low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  Object.assign(pen, { textAlign: "center", textBaseline: "top", fillStyle: layout.xaxis2.tickfont.color });
  for (let i = Math.ceil(x.low / step); i * step <= x.high; i++) {
    pen.fillText(String(+(i * step).toPrecision(10)).replace("-", "−"), x.pixel(i * step), y.start + y.length + 8);
  }
}

function drawTrace(pen, trace, x, y, ratio, layout) {
  if (trace.meta.role === "legend-key") return;
  pen.globalAlpha = trace.opacity ?? 1;
  if (trace.fill) drawArea(pen, trace, x, y);
  if (trace.mode.includes("lines")) drawLines(pen, trace, x, y);
  if (trace.marker?.symbol === "arrow") drawArrowHeads(pen, trace, x, y);
  else if (trace.mode.includes("markers")) drawMarkers(pen, trace, x, y, ratio);
  if (trace.mode.includes("text")) drawText(pen, trace, x, y, layout);
}

function cleared(canvas, plot, ratio) {
  const [width, height] = drawnSize(plot).map((length) => Math.round(length * ratio));
  // Setting the size, even to what it is, makes the browser build the page's layers anew.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.scale(ratio, ratio);
  return pen;
}

export function paint(canvas, plot, { data, layout }) {
  const ratio = window.devicePixelRatio;
  const pen = cleared(canvas, plot, ratio);
  pen.font = `${layout.font.size}px ${layout.font.family}`;
  const crowds = data.filter((trace) => trace.meta.crowd);
  if (crowds.length) drawCrowds(pen, plot, crowds, layout, ratio); // as at rest, beneath everything else
  for (const panel of new Set(data.map((trace) => trace.xaxis))) {
    const traces = data.filter((trace) => trace.xaxis === panel);
    const [x, y] = axesOf(plot, traces[0], layout);
    pen.save();
    pen.beginPath();
    pen.rect(...[x.start, y.start, x.length, y.length].map((length) => Math.round(length * ratio) / ratio));
    pen.clip();
    for (const trace of traces) if (!trace.meta.crowd) drawTrace(pen, trace, x, y, ratio, layout);
    pen.restore();
  }
  const ownTicks = Boolean(layout.xaxis2?.fixedrange);
  plot.classList.toggle("ol-own-ticks", ownTicks);
  if (ownTicks) drawTicks(pen, plot, layout);
}
