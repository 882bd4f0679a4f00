// A margin's bracket runs through its threshold's name, so it follows when a zoom or a pan moves that name.

/**
 * Return how far each threshold's name has moved from its first place.
 * @param {Trace[]} traces
 * @returns {Map<number, number[]>}
 */
function movesOfNames(traces) {
  const moves = new Map();
  for (const { meta, customdata, x, y } of traces) {
    if (meta.role !== "labels" || !meta.home || !customdata) continue;
    for (let i = 0; i < customdata.length; i++) {
      moves.set(customdata[i], [x[i] - meta.home.x[i], y[i] - meta.home.y[i]]);
    }
  }
  return moves;
}

/**
 * Move each bracket as far as its name has moved. A curved band has no one width, so its bracket stays.
 * @param {Trace[]} traces those of one plane
 */
export function moveBrackets(traces) {
  const brackets = traces.find(({ meta }) => meta.role === "brackets" && meta.isStraight);
  if (!brackets) return;
  const { meta } = brackets;
  meta.home ??= { x: brackets.x, y: brackets.y };
  const moves = movesOfNames(traces);
  const x = Float64Array.from(meta.home.x, (value) => value ?? Number.NaN);
  const y = Float64Array.from(meta.home.y, (value) => value ?? Number.NaN);
  let bracket = 0;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i])) bracket++; // a gap lies between each two
    const [right, up] = moves.get(meta.thresholds?.[bracket] ?? -1) ?? [0, 0];
    x[i] += right;
    y[i] += up;
  }
  Object.assign(brackets, { x, y });
}
