// Two fingers zoom and move the plane. Plotly itself knows only one, and would take a pinch for a pan.
import { holds, planeAxes } from "./figure.js";
import { along, distance } from "./lines.js";
import { isDrawn } from "./plotly-internals.js";

export class Pinch {
  constructor(chart, signal) {
    this.chart = chart;
    const capture = { capture: true, passive: false, signal };
    chart.stage.addEventListener("touchstart", (event) => this.start(event), capture);
    chart.stage.addEventListener("touchmove", (event) => this.move(event), capture);
    for (const type of ["touchend", "touchcancel"]) window.addEventListener(type, (event) => this.end(event), { signal });
  }

  fingers({ touches }) {
    const places = [...touches].slice(0, 2).map((touch) => this.chart.pointer.place(touch));
    return { middle: along(places, 0.5), spread: Math.max(1, distance(...places)) };
  }

  start(event) {
    const { chart } = this;
    if (event.touches.length !== 2 || !isDrawn(chart.plot) || chart.pointer.isDragging) return;
    const fingers = this.fingers(event);
    const axes = chart.planes.map((xaxis) => planeAxes(chart.plot, xaxis)).find((both) => holds(both, ...fingers.middle));
    if (!axes) return;
    event.stopPropagation();
    chart.pointer.release();
    this.began = { ...fingers, axes };
    this.ranges = null;
  }

  // What lay between the fingers at the start stays between them.
  move(event) {
    if (!this.began) return;
    event.stopPropagation();
    event.preventDefault();
    if (event.touches.length < 2) return;
    const [now, { middle, spread, axes }] = [this.fingers(event), this.began];
    this.ranges = axes.map(({ low, high, value }, i) =>
      [low, high].map((end) => value(middle[i]) + ((end - value(now.middle[i])) * spread) / now.spread),
    );
    this.show();
  }

  // The first finger may have begun a pan, which Plotly applies as it ends.
  end({ touches }) {
    if (!this.began || touches.length) return;
    this.began = null;
    if (this.ranges) this.show();
  }

  show() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.chart.view.lookAt(this.ranges));
  }
}
