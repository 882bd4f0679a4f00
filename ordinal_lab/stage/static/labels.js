// The server places a plane's labels for the first view. After a zoom or a pan they are brought back into sight.
import { moveBrackets } from "./brackets.js";
import { holds, planeAxes } from "./figure.js";
import { distance, inside, nearestOn, paths } from "./lines.js";

const EDGE_PIXELS = 12;
const APART_PIXELS = 30;
const INSETS = [22, 52, 82, 112];

const isInside = (point, axes) => holds(axes, ...point, EDGE_PIXELS);
const segments = (path) => path.slice(1).map((end, i) => [path[i], end]);

function nearest(pieces, point) {
  return pieces.map((piece) => nearestOn(piece, point)).reduce((best, found) => (best && distance(best, point) <= distance(found, point) ? best : found), null);
}

// A badge slides along the line that it lies on, to the nearest free place in view.
function slid(home, lines, axes, taken) {
  const gaps = lines.map((line) => distance(nearest(line, home), home));
  const own = lines[gaps.indexOf(Math.min(...gaps))] ?? [];
  const inView = (inset) => own.map((piece) => inside(piece, axes, inset)).filter((ends) => ends.length);
  const places = INSETS.map((inset) => nearest(inView(inset), home)).filter(Boolean);
  return places.find((place) => taken.every((other) => distance(place, other) >= APART_PIXELS)) ?? places[0] ?? home;
}

// The arrow's place and length mean nothing, so it goes to the nearer of the lower corners.
function cornered([from, to], [x, y]) {
  const reach = from.map((start, i) => (32 * (to[i] - start)) / distance(from, to));
  const left = x.start + (from[0] < x.start + x.length / 2 ? 48 : x.length - 48);
  return [-1, 1].map((side) => [left + side * reach[0], y.start + y.length - 48 + side * reach[1]]);
}

function placePanel(traces, axes) {
  const [x, y] = axes;
  const marks = traces.filter((trace) => (trace.mode === "markers+text" && trace.meta.role === "labels") || trace.meta.role === "direction");
  const homes = marks.map((trace) => paths((trace.meta.home ??= { x: trace.x, y: trace.y }), x, y)[0]);
  const taken = homes.flat().filter((home) => isInside(home, axes));
  let lines;
  const place = (home) => {
    if (isInside(home, axes)) return home;
    lines ??= traces.filter(({ mode, meta }) => mode === "lines" && meta.role !== "brackets").flatMap((trace) => paths(trace, x, y).map(segments)).filter((line) => line.length);
    taken.push(slid(home, lines, axes, taken));
    return taken.at(-1);
  };
  return marks.map((trace, i) => {
    const wasMoved = trace.x !== trace.meta.home.x;
    Object.assign(trace, trace.meta.home);
    if (homes[i].every((home) => isInside(home, axes))) return wasMoved;
    const places = trace.meta.role === "direction" ? cornered(homes[i], axes) : homes[i].map(place);
    Object.assign(trace, { x: places.map(([left]) => x.value(left)), y: places.map(([, top]) => y.value(top)) });
    return true;
  });
}

// Changes the figure's traces, and says whether it did.
export function keepInView(plot, { data, layout }) {
  const changes = (layout.meta?.planes ?? []).flatMap((xaxis) => {
    const traces = data.filter((trace) => (trace.xaxis ?? "x") === xaxis);
    const moves = placePanel(traces, planeAxes(plot, xaxis));
    moveBrackets(traces);
    return moves;
  });
  return changes.includes(true);
}
