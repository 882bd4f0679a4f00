// The keyboard on a focused chart: N selects the next object, and the arrow keys move the selected one.
import { axesOf } from "./figure.js";
import { roundedAt } from "./pointer.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_PIXELS = 5;
const LONG_STEP_PIXELS = 25;

export function keyEvent(chart, { key, shiftKey, ctrlKey, metaKey, altKey, target }) {
  if (target !== chart.stage || !chart.data.editor || ctrlKey || metaKey || altKey) return null;
  const places = new Map(
    chart.figure.data
      .filter((trace) => trace.meta?.role === "objects" && (trace.xaxis ?? "x") === "x")
      .flatMap((trace) => Array.from(trace.customdata, (index, i) => [index, { x: trace.x[i], y: trace.y[i] }])),
  );
  // Keys can outrun the server, so what is still on its way there counts.
  const pending = chart.channel.waiting.filter(({ type }) => type === "select" || type === "move");
  const index = pending.length ? pending.at(-1).index : chart.data.editor.selected?.index;

  if (key.toLowerCase() === "n" && places.size) {
    const order = [...places.keys()].sort((one, other) => (shiftKey ? other - one : one - other));
    const next = order[(order.indexOf(index) + 1) % order.length];
    chart.view.include(places.get(next));
    return { type: "select", index: next };
  }
  if (!ARROWS[key] || !chart.canEdit || !places.has(index) || (chart.isOnLine && ARROWS[key][1])) return null;
  const from = pending.findLast((event) => event.type === "move" && event.index === index) ?? places.get(index);
  const length = shiftKey ? LONG_STEP_PIXELS : STEP_PIXELS;
  const [x, y] = axesOf(chart.plot, {}).map((axis, i) => {
    const value = i ? from.y : from.x;
    return ARROWS[key][i] ? roundedAt(axis, axis.pixel(value) + length * ARROWS[key][i]) : value;
  });
  chart.view.include({ x, y });
  return { type: "move", index, x, y };
}
