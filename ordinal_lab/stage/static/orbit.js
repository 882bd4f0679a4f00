// Turning the lift: a drag on its background, or the arrow keys while no object is selected.

const DEGREES_PER_PIXEL = 0.4;
const DEGREES_PER_KEY = 6;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {{tilt: number, angle: number}} Angles */

/**
 * Return the event that turns the lift so that its front follows a move to the right and down, in degrees.
 * @param {Angles} from
 * @param {number} right
 * @param {number} down
 * @returns {StageEvent}
 */
function turned({ tilt, angle }, right, down) {
  return { type: "orbit", tilt: Math.min(90, Math.max(0, tilt - down)), angle: angle + right };
}

export class Orbit {
  /** @type {{id: number, left: number, top: number, from: Angles, event?: StageEvent} | null} */
  held = null;

  /**
   * @param {import("./chart.js").Chart} chart
   * @param {AbortSignal} signal
   */
  constructor(chart, signal) {
    this.chart = chart;
    // These come after the listeners of pointer.js, which finds out whether an object was hit.
    const capture = { capture: true, passive: false, signal };
    chart.stage.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => this.down(event), capture);
    chart.stage.addEventListener(
      "touchstart",
      (/** @type {TouchEvent} */ event) => this.held && event.preventDefault(),
      capture,
    );
    window.addEventListener("pointermove", (event) => this.move(event), { signal });
    window.addEventListener("pointerup", (event) => this.up(event), { signal });
    window.addEventListener("pointercancel", (event) => this.up(event), { signal });
  }

  /** @returns {Angles | undefined} The view, with any turn that is still on its way to the engine. */
  get angles() {
    const shown = this.chart.figure.layout.meta?.orbit;
    const waiting = /** @type {Angles | undefined} */ (
      /** @type {unknown} */ (this.chart.channel.waiting.findLast(({ type }) => type === "orbit"))
    );
    return shown && (waiting ?? shown);
  }

  /** @param {PointerEvent} event */
  down({ pointerId, clientX, clientY }) {
    const { press } = this.chart.pointer;
    const from = this.angles;
    const isOnBackground = press?.id === pointerId && !press.hit;
    if (from && isOnBackground) this.held = { id: pointerId, left: clientX, top: clientY, from };
  }

  /** @param {PointerEvent} event */
  move({ pointerId, clientX, clientY }) {
    const { held, chart } = this;
    if (held?.id !== pointerId || !chart.pointer.press?.moved) return;
    held.event = turned(held.from, (clientX - held.left) * DEGREES_PER_PIXEL, (clientY - held.top) * DEGREES_PER_PIXEL);
    chart.channel.preview(held.event);
  }

  /** @param {PointerEvent} event */
  up({ pointerId }) {
    if (this.held?.id !== pointerId) return;
    if (this.held.event) this.chart.channel.send(this.held.event);
    this.held = null;
  }

  /**
   * Return the event that this key stands for, if any.
   * @param {KeyboardEvent} event
   */
  keyEvent({ key, target, ctrlKey, metaKey, altKey }) {
    const from = this.angles;
    if (!from || !ARROWS[key] || target !== this.chart.stage || ctrlKey || metaKey || altKey) return null;
    return turned(from, ARROWS[key][0] * DEGREES_PER_KEY, ARROWS[key][1] * DEGREES_PER_KEY);
  }
}
