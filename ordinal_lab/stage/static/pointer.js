// Mouse and touch on a chart: drag or select an object, add or erase one, choose or pull a threshold, or pick a value.
import { axesOf, holds, planeAxes } from "./figure.js";
import { distance } from "./lines.js";
import { isDrawn } from "./plotly-internals.js";
import { thresholdAt } from "./thresholds.js";

const CLICK_PIXELS = 4;
const DOUBLE_CLICK_MS = 400;

// No more digits than a pixel can tell apart, which keeps tables readable and links short.
export function roundedAt(axis, pixel) {
  const decimals = Math.ceil(Math.log10(Math.abs(axis.scale)));
  return +axis.value(pixel).toFixed(Math.min(Math.max(decimals, 0), 20));
}

function valueAt(axis, pixel) {
  return roundedAt(axis, Math.min(Math.max(pixel, axis.start + 2), axis.start + axis.length - 2));
}

export class Pointer {
  constructor(chart, signal) {
    this.chart = chart;
    const capture = { capture: true, passive: false, signal };
    chart.stage.addEventListener("pointerdown", (event) => this.down(event), capture);
    chart.stage.addEventListener("blur", () => chart.stage.classList.remove("ol-pointed"), { signal });
    // Plotly must not start a pan of its own under a grabbed object.
    chart.stage.addEventListener("mousedown", (event) => (this.press?.hit || this.press?.line) && event.stopPropagation(), capture);
    // One finger scrolls the page, unless it starts on something that it can drag.
    chart.stage.addEventListener("touchstart", (event) => {
      event.stopPropagation();
      if ((this.press?.hit?.movable && chart.canEdit) || this.press?.line?.isPulled) event.preventDefault();
    }, capture);
    // A plain wheel scrolls the page; with Ctrl, as in a pinch on a trackpad, it zooms.
    chart.stage.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), capture);
    window.addEventListener("pointermove", (event) => this.move(event), { signal });
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, (event) => this.up(event), { signal });
  }

  get isDragging() {
    return Boolean(this.press?.dragging || this.press?.isPulling);
  }

  place(event) {
    const box = this.chart.plot.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  nearest([left, top], reach) {
    let hit = null;
    for (const trace of this.chart.figure.data) {
      if (trace.meta?.role !== "objects" && !trace.meta?.selects) continue;
      const [x, y] = axesOf(this.chart.plot, trace);
      if (!holds([x, y], left, top)) continue;
      const movable = this.chart.planes.includes(trace.xaxis ?? "x");
      for (let i = 0; i < trace.x.length; i++) {
        const offset = [x.pixel(trace.x[i]) - left, y.pixel(trace.y[i]) - top];
        const gap = Math.hypot(...offset);
        if (gap <= (hit?.gap ?? reach)) hit = { index: trace.customdata[i], gap, offset, x, y, movable };
      }
    }
    return hit;
  }

  // A threshold's name lies above the objects, and its line beneath them. An object that cannot move gives way to the line.
  target(place, reach) {
    const name = thresholdAt(this.chart, place, 0);
    const hit = name ? null : this.nearest(place, reach);
    const line = name ?? (hit?.movable && hit.gap < reach / 2 ? null : thresholdAt(this.chart, place, 0.8 * reach));
    return { hit: line ? null : hit, line };
  }

  down(event) {
    if (event.button !== 0 || !event.isPrimary || !isDrawn(this.chart.plot) || !this.chart.data.listening) return;
    const start = this.place(event);
    const { hit, line } = this.target(start, event.pointerType === "touch" ? 22 : 11);
    this.press = { id: event.pointerId, start, hit, line };
    if (hit || line) this.chart.stage.setPointerCapture(event.pointerId);
    this.chart.stage.classList.add("ol-pointed"); // the keyboard's focus ring is not for the mouse
    this.chart.stage.focus({ preventScroll: true });
  }

  move(event) {
    const { press, chart } = this;
    if (!isDrawn(chart.plot)) return;
    const [left, top] = this.place(event);
    if (!press) {
      if (!chart.data.listening || !chart.stage.contains(event.target)) return;
      const { hit, line } = this.target([left, top], 11);
      const grabs = line?.isPulled || (hit?.movable && chart.canEdit && chart.toolbar.tool !== "erase");
      chart.stage.dataset.cursor = hit || line ? (grabs ? "grab" : "pointer") : chart.canEdit && !chart.data.editor.moveOnly ? "add" : chart.pick ? "pointer" : "";
      return;
    }
    if (event.pointerId !== press.id) return;
    press.moved ||= distance([left, top], press.start) > CLICK_PIXELS;
    if (press.moved && press.line?.isPulled) {
      press.isPulling = true;
      return chart.channel.preview({ type: "pull", panel: press.line.panel, x: press.line.x.value(left), y: press.line.y.value(top) });
    }
    if (!press.moved || !press.hit?.movable || !chart.canEdit) return;
    const { index, offset, x, y } = press.hit;
    press.dragging = { index, x: valueAt(x, left + offset[0]), y: chart.isOnLine ? 0 : valueAt(y, top + offset[1]) };
    chart.follow(x.pixel(press.dragging.x), y.pixel(press.dragging.y));
    chart.channel.preview({ type: "move", ...press.dragging });
  }

  up(event) {
    const { press, chart } = this;
    if (event.pointerId !== press?.id) return;
    this.release();
    if (press.dragging) {
      chart.channel.send({ type: "move", ...press.dragging });
    } else if (press.isPulling) {
      chart.channel.endPreview();
    } else if (press.line) {
      if (!press.line.isPulled && event.type === "pointerup") chart.channel.send({ type: "threshold", value: press.line.threshold + 1 });
    } else if (!press.moved && event.type === "pointerup") {
      const clicked = this.click(press);
      // The second half of a double click would hide a twin beneath the new object.
      if (clicked && !(clicked.type === "add" && this.repeats(press, event))) chart.channel.send(clicked);
      this.last = { start: press.start, timeStamp: event.timeStamp };
    }
  }

  release() {
    this.press = null;
    this.chart.follow();
  }

  abandon() {
    this.release();
    this.chart.channel.endPreview();
  }

  repeats({ start }, { timeStamp }) {
    const { last } = this;
    return last && timeStamp - last.timeStamp < DOUBLE_CLICK_MS && distance(start, last.start) <= CLICK_PIXELS;
  }

  click({ hit, start: [left, top] }) {
    const { chart } = this;
    const tool = chart.canEdit && !chart.data.editor.moveOnly ? chart.toolbar.tool : chart.data.editor?.probe && "probe";
    if (hit) return { type: tool === "erase" ? "remove" : "select", index: hit.index };
    for (const xaxis of chart.pick ? ["x"] : chart.planes) {
      const [x, y] = planeAxes(chart.plot, xaxis);
      const isInUpperPanel = chart.pick && chart.figure.layout.yaxis2 && holds(axesOf(chart.plot, { yaxis: "y2" }), left, top);
      if (!holds([x, y], left, top) && !isInUpperPanel) continue;
      if (chart.pick) return this.picked(x.value(left), y.value(top));
      const place = { x: valueAt(x, left), y: chart.isOnLine ? 0 : valueAt(y, top) };
      if (tool === "probe") return { type: "probe", ...place };
      if (typeof tool === "number") return { type: "add", rank: tool, ...place };
    }
    return chart.data.editor?.selected ? { type: "select", index: null } : null;
  }

  // The place across, and the nearest whole column and row.
  picked(across, up) {
    return { type: this.chart.pick.type, x: across, column: Math.round(across), row: Math.round(up) };
  }
}
