// Finding the threshold under the pointer: its name, to choose it, or the chosen one's line, to pull it.
import { axesOf, holds } from "./figure.js";
import { distance, nearestOn, paths } from "./lines.js";

const BADGE_PIXELS = 13;

/**
 * @param {import("./chart.js").Chart} chart
 * @param {number[]} place in pixels
 * @param {number} reach how far from a line it may be; 0 to find only names
 */
export function thresholdAt({ figure, plot }, place, reach) {
  const offered = figure.layout.meta?.thresholds;
  if (!offered) return null;
  const names = figure.data.filter(({ meta, customdata }) => meta.role === "labels" && customdata);
  const lines = figure.data.filter(({ meta }) => meta.role === "chosen" && offered.pulled !== null && reach);
  for (const trace of [...names, ...lines]) {
    const [x, y] = axesOf(plot, trace);
    if (!holds([x, y], ...place)) continue;
    /** @type {number[][][]} */
    const pieces = paths(trace, x, y);
    const isNear = (/** @type {number[][]} */ path) =>
      path.slice(1).some((end, i) => distance(nearestOn([path[i], end], place), place) <= reach);
    const threshold = trace.customdata
      ? trace.customdata[pieces[0].findIndex((spot) => distance(spot, place) <= BADGE_PIXELS)]
      : pieces.some(isNear)
        ? offered.pulled
        : undefined;
    if (threshold !== undefined && threshold !== null && (threshold === offered.pulled || !offered.isFixed)) {
      return { threshold, isPulled: threshold === offered.pulled, panel: Number(trace.xaxis === "x2"), x, y };
    }
  }
  return null;
}
