// What part of the plane is shown: its first frame, or the user's zoom, until the server names a new view.
import { drawnAxis } from "./plotly-internals.js";

// By page, since a chart is mounted anew after a visit to another page or a change to presenting.
const zooms = new Map();

export class View {
  constructor(plot, redraw) {
    this.plot = plot;
    this.redraw = redraw;
  }

  get shown() {
    return [drawnAxis(this.plot, "xaxis").range, drawnAxis(this.plot, "yaxis").range];
  }

  applyTo(layout, name) {
    if (!layout.meta?.planes?.length) return;
    if (this.name !== name) {
      this.name = name;
      this.keep(zooms.get(location.pathname)?.[name]); // which forgets another view's zoom, since names can recur
    }
    this.ranges ??= [layout.xaxis.range.slice(), layout.yaxis.range.slice()];
    for (const plane of layout.meta.planes) {
      layout[`xaxis${plane.slice(1)}`].range = this.ranges[0].slice();
      if (!layout.yaxis.fixedrange) layout[`yaxis${plane.slice(1)}`].range = this.ranges[1].slice();
    }
  }

  keep(ranges) {
    this.ranges = ranges;
    zooms.set(location.pathname, { [this.name]: ranges });
  }

  // With null, at all points.
  lookAt(ranges) {
    this.keep(ranges);
    this.redraw();
  }

  zoom(factor) {
    const scaled = ([low, high]) => [-1, 1].map((side) => (low + high + side * factor * (high - low)) / 2);
    this.lookAt(factor && this.shown.map(scaled));
  }

  // The view moves no further than it must.
  include({ x, y }) {
    const shifts = this.shown.map(([low, high], i) => {
      const [value, edge] = [i ? y : x, 0.03 * (high - low)];
      return Math.min(0, value - low - edge) + Math.max(0, value - high + edge);
    });
    if (shifts.some(Boolean)) this.lookAt(this.shown.map((range, i) => range.map((end) => end + shifts[i])));
  }
}
