// A trace's lines in pixels.

const isGap = (value) => value === null || Number.isNaN(value);

// The paths between a trace's gaps, each as a list of [left, top].
export function paths(trace, x, y) {
  const found = [[]];
  for (let i = 0; i < trace.x.length; i++) {
    if (isGap(trace.x[i])) found.push([]);
    else found.at(-1).push([x.pixel(trace.x[i]), y.pixel(trace.y[i])]);
  }
  return found;
}

// The two ends of the part of a segment that lies at least `inset` inside a panel; none if no part does.
export function inside([from, to], axes, inset) {
  let [first, last] = [0, 1];
  axes.forEach(({ start, length }, i) => {
    const shares = [start + inset, start + length - inset].map((edge) => (edge - from[i]) / (to[i] - from[i]));
    first = Math.max(first, Math.min(...shares));
    last = Math.min(last, Math.max(...shares));
  });
  return first < last ? [first, last].map((share) => along([from, to], share)) : [];
}

export function along([from, to], share) {
  return from.map((start, i) => start + share * (to[i] - start));
}

export function distance([left, top], [otherLeft, otherTop]) {
  return Math.hypot(left - otherLeft, top - otherTop);
}

export function nearestOn([from, to], point) {
  const projection = from.reduce((sum, start, i) => sum + (point[i] - start) * (to[i] - start), 0);
  return along([from, to], Math.min(1, Math.max(0, projection / distance(from, to) ** 2 || 0)));
}
