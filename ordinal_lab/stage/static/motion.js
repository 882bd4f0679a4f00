// The frames between two figures. They are not fits, so they show no numbers.

const MOVING = new Set([
  "objects",
  "selected",
  "hyperplanes",
  "margins",
  "brackets",
  "chosen",
  "labels",
  "rows",
  "loss-edge",
  "held",
  "stem",
  "knot",
  "middle",
  "loss",
]);

/** @param {Trace} trace */
const keyOf = ({ meta, name, xaxis }) => `${meta.role} ${name} ${xaxis}`;

/**
 * @param {ArrayLike<number>} from
 * @param {ArrayLike<number>} to
 * @param {number} share
 */
const mixed = (from, to, share) => Float64Array.from(to, (end, i) => from[i] + share * (end - from[i]));

/**
 * Where each point of a trace comes from, or null if it has no counterpart.
 * @param {Trace} trace
 * @param {Trace[]} earlier those with its key
 */
function origins(trace, earlier) {
  const { role } = trace.meta;
  if (!MOVING.has(role)) return null;
  if (role === "labels") {
    const places = new Map(earlier.flatMap(({ text = [], x, y }) => text.map((name, i) => [name, [x[i], y[i]]])));
    const found = trace.text?.map((name, i) => places.get(name) ?? [trace.x[i], trace.y[i]]) ?? [];
    return { x: found.map(([x]) => x), y: found.map(([, y]) => y) };
  }
  const twin = earlier.find(({ x }) => x.length === trace.x.length);
  if (!twin) return null;
  const [x, y] = [Array.from(twin.x), Array.from(twin.y)];
  // The two ends of a straight line may be listed the other way round.
  for (let i = 0; trace.mode === "lines" && i + 1 < x.length && !Number.isFinite(x[i + 2]); i += 3) {
    const alignment =
      (x[i + 1] - x[i]) * (trace.x[i + 1] - trace.x[i]) + (y[i + 1] - y[i]) * (trace.y[i + 1] - trace.y[i]);
    if (alignment < 0) for (const each of [x, y]) [each[i], each[i + 1]] = [each[i + 1], each[i]];
  }
  return { x, y };
}

/**
 * Lines and objects move. Other marks fade out as they leave, and in as they arrive.
 * @param {Figure} from
 * @param {Figure} to
 * @returns {(share: number) => Figure}
 */
export function between(from, to) {
  const hasNoNumbers = (/** @type {Trace} */ { meta }) => !["values", "totals", "sums"].includes(meta.role);
  const [before, after] = [from.data.filter(hasNoNumbers), to.data.filter(hasNoNumbers)];
  const starts = after.map((trace) =>
    origins(
      trace,
      before.filter((each) => keyOf(each) === keyOf(trace)),
    ),
  );
  const moved = new Set(after.filter((_, i) => starts[i]).map(keyOf));
  const leaving = before.filter((trace) => !moved.has(keyOf(trace)));
  /** @type {(trace: Trace, share: number) => Trace} */
  const faded = (trace, share) => {
    const visible = ["regions", "bands"].includes(trace.meta.role) ? share : Math.max(0, 4 * share - 3);
    return { ...trace, opacity: (trace.opacity ?? 1) * visible };
  };
  const [first, last] = [from.layout.xaxis2, to.layout.xaxis2];
  return (share) => {
    const arriving = after.map((trace, i) => {
      const start = starts[i];
      return start
        ? { ...trace, x: mixed(start.x, trace.x, share), y: mixed(start.y, trace.y, share) }
        : faded(trace, share);
    });
    const range = first?.range && last?.range && Array.from(mixed(first.range, last.range, share));
    const data = [...leaving.map((trace) => faded(trace, 1 - share)), ...arriving].filter(
      ({ opacity }) => opacity !== 0,
    );
    return { data, layout: { ...to.layout, xaxis2: last && { ...last, range } } };
  };
}

/**
 * Calls `show` with a share from 0 to 1 in each frame. The animation's end, or its cancelling, stops that.
 * @param {HTMLElement} node
 * @param {number} duration
 * @param {(share: number) => void} show
 */
export function glide(node, duration, show) {
  const animation = node.animate([], { duration, easing: "ease-in-out" });
  const step = () => {
    if (animation.playState !== "running") return;
    show(animation.effect?.getComputedTiming().progress ?? 0);
    requestAnimationFrame(step);
  };
  step();
  return animation;
}

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
