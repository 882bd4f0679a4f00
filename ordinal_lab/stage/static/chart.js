// One figure on the page: Plotly draws it at rest, and the painter during a preview.
import { element } from "./assets.js";
import { Banner } from "./banner.js";
import { Caption } from "./caption.js";
import { ControlRow } from "./controls.js";
import { Download } from "./download.js";
import { Errors } from "./errors.js";
import { axesOf, prepare } from "./figure.js";
import { keyEvent } from "./keys.js";
import { keepInView } from "./labels.js";
import { arrange } from "./layouts.js";
import { between, glide, prefersStill } from "./motion.js";
import { Orbit } from "./orbit.js";
import { paint } from "./painter.js";
import { Pinch } from "./pinch.js";
import { drawnXAxes, hideHoverText, isDrawn } from "./plotly-internals.js";
import { Pointer } from "./pointer.js";
import { Toolbar } from "./toolbar.js";
import { View as Zoom } from "./view.js";

/**
 * With a `route` the chart shows that page's view. Otherwise the host gives its figure as `json`, and the rest of a
 * view beside it; such a chart sends clicks only if it is `listening`. One that `isCompact` shares a phone's screen with a text.
 * @typedef {PieceOptions & Partial<View> & {
 *   json?: string, listening?: boolean, leastWidth?: number, isCompact?: boolean
 * }} ChartOptions
 */

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  scrollZoom: true,
  doubleClick: false,
  showTips: false,
  showAxisRangeEntryBoxes: false,
};
const PAUSE_MS = 200;
const GLIDE_MS = 650;
const LARGE_SCALE = 1.3;
const LAPTOP_PIXELS = 1366;

export class Chart {
  plot = element("div", { className: "ol-plot" });
  overlay = element("canvas", { className: "ol-overlay" });
  handle = element("div", { className: "ol-handle", hidden: true });
  lights = element("div");
  stage = element("div", { className: "ol-stage" }, this.plot, this.overlay, this.handle, this.lights);
  view = new Zoom(this.plot, () => this.draw());
  toolbar = new Toolbar(this);
  download = new Download(this);
  errors = new Errors();
  listeners = new AbortController();
  /** @type {ChartOptions} */
  options = { piece: "chart" };
  /** @type {ChartOptions} The options and the view together. */
  data = this.options;
  /** @type {View | null} */
  shown = null;
  /** @type {Figure} As it is drawn. */
  figure = { data: [], layout: /** @type {Layout} */ ({}) };
  isBehind = false;
  drawnFor = "";
  words = "";
  pause = 0;
  /** Kept, since measuring it during a drag would have the page laid out. */
  size = { width: 0, height: 0 };
  /** @type {string | undefined} That of the figure in sight. */
  transitionKey;
  /** @type {string | undefined} */
  zoomKey;
  /** @type {Animation | null} */
  gliding = null;

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel, host }) {
    const { signal } = this.listeners;
    this.channel = channel;
    this.host = host;
    this.banner = new Banner(channel);
    this.caption = new Caption(channel);
    const scroller = element("div", { className: "ol-scroller" }, this.stage);
    this.tools = new ControlRow(channel, "ol-own-tools");
    const bar = element("div", { className: "ol-bar" }, this.tools.node, this.toolbar.node);
    this.root = element(
      "div",
      { className: "ol-chart", hidden: true },
      element("div", { className: "ol-head" }, this.banner.node, this.errors.node, this.toolbar.atRest),
      bar,
      scroller,
      this.caption.node,
      this.download.node,
    );
    parent.append(this.root);
    this.pointer = new Pointer(this, signal);
    this.orbit = new Orbit(this, signal);
    this.pinch = new Pinch(this, signal);
    this.root.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => this.keyPressed(event));
    channel.addEventListener("update", () => this.catchUp(), { signal });
    channel.addEventListener("preview", (event) => this.drawPreview(/** @type {CustomEvent} */ (event).detail), {
      signal,
    });
    channel.addEventListener("point", (event) => this.light(/** @type {CustomEvent} */ (event).detail), { signal });
    channel.addEventListener("save", () => this.options.route && this.download.open(), { signal });
    host.onThemeChange(() => this.refresh(), signal);
    this.resizer = new ResizeObserver(() => this.refresh());
    this.resizer.observe(this.stage);
  }

  get planes() {
    return this.figure.layout.meta?.planes ?? [];
  }

  get pick() {
    return this.figure.layout.meta?.pick;
  }

  get isCompact() {
    return Boolean(this.options.isCompact) && matchMedia("(max-width: 640px)").matches;
  }

  get isOnLine() {
    return this.figure.layout.yaxis?.visible === false;
  }

  get canEdit() {
    return Boolean(this.data.editor?.enabled);
  }

  get colours() {
    return this.host.assets.themes[this.host.theme()];
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (event.key === "Escape" && this.pointer.isDragging) return this.pointer.abandon();
    const found = this.toolbar.shortcut(event) ?? keyEvent(this, event) ?? this.orbit.keyEvent(event);
    if (!found) return;
    event.preventDefault();
    this.channel.send(found);
  }

  /** @param {ChartOptions} options */
  update(options) {
    if (JSON.stringify(options) === JSON.stringify(this.options)) return;
    this.options = options;
    this.isBehind = true;
    if (options.json) this.show({ figure: JSON.parse(options.json) });
    else this.catchUp();
  }

  /**
   * Show a figure that is not the page's own picture.
   * @param {ChartOptions} options
   * @param {View} view
   */
  showOwn(options, view) {
    this.options = options;
    this.show(view);
  }

  catchUp() {
    if (!this.options.route) return;
    const view = this.channel.viewOf(this.options.route);
    if (view && (view !== this.shown || this.isBehind)) this.show(view);
  }

  /** @param {View} view */
  show(view) {
    const { options, stage, root } = this;
    const hasSameFigure = !this.isBehind && this.shown !== null && drawsAlike(this.shown, view);
    this.shown = view;
    this.data = { listening: Boolean(options.route), ...options, ...view };
    const keys = this.data.editor ? " N selects the next object, and the arrow keys move it." : "";
    Object.assign(stage, {
      ariaLabel: options.description + keys,
      tabIndex: keys ? 0 : -1,
      role: keys ? "application" : "img",
    });
    root.hidden = false;
    stage.style.minWidth = `${options.leastWidth ?? 0}px`;
    /** @type {HTMLElement} */ (stage.parentElement).tabIndex = options.leastWidth ? 0 : -1;
    stage.classList.toggle("ol-editable", this.canEdit);
    root.classList.toggle("ol-with-details", Boolean(view.details?.some(({ isOpen }) => isOpen)));
    root.classList.toggle("ol-large", Boolean(view.large));
    this.draw(hasSameFigure);
  }

  surroundings() {
    return [this.stage.clientWidth, this.stage.clientHeight, this.host.theme()].join();
  }

  refresh() {
    if (this.shown && this.surroundings() !== this.drawnFor) this.draw();
  }

  /**
   * @param {Figure | undefined} source
   * @param {Float64Array | undefined} numbers
   */
  arranged(source, numbers) {
    const { data } = this;
    /** @type {Figure} */
    const figure = prepare(source, this.colours, numbers);
    const scale = data.large ? LARGE_SCALE * Math.min(2, Math.max(1, this.size.width / LAPTOP_PIXELS)) : 1;
    return { figure, height: arrange(figure, { ...this.size, scale, isCompact: this.isCompact }) };
  }

  /** @param {boolean} hasSameFigure as when only a job has ended. Plotly is then spared its work. */
  async draw(hasSameFigure = false) {
    const { data, plot, stage, channel } = this;
    // The view from before a drop would make the point, or the lines, jump back for a moment.
    const isAhead = stage.classList.contains("ol-live") || channel.waiting.some(({ type }) => type === "move");
    this.isBehind = Boolean(data.route) && (channel.isPreviewing || (isAhead && channel.waiting.length > 0));
    if (this.isBehind || !stage.clientWidth) return;
    clearTimeout(this.pause);
    this.banner.offer(data.offers ?? []);
    const opensTools = Boolean(data.tools?.length && isDrawn(plot)) && !this.tools.made.length;
    this.tools.show(data.tools ?? []);
    this.toolbar.update(data.editor);
    this.caption.show(data);
    this.root.classList.toggle("ol-compact", this.isCompact);
    if (!stage.style.height) stage.style.height = data.height;
    this.size = { width: stage.clientWidth, height: stage.clientHeight };
    if (hasSameFigure && this.surroundings() === this.drawnFor && !stage.classList.contains("ol-live")) {
      this.banner.say(data.verdict);
      return this.errors.show(data.errors);
    }
    const { figure, height } = this.arranged(data.figure, data.numbers);
    stage.style.height = height ? `${height}px` : data.height;
    // Stacked, the tools and their picture fit on the screen only with the verdict at its top.
    if (opensTools && height && !this.options.isCompact) this.root.scrollIntoView({ block: "start" });
    const isSameFrame = this.zoomKey === data.zoom_key && this.hasAxesOf(figure);
    this.zoomKey = data.zoom_key;
    this.view.applyTo(figure.layout, data.zoom_key ?? "");
    if (isSameFrame && this.transitionKey !== data.transition_key && !prefersStill()) return this.glideTo(figure);
    if (this.gliding && isSameFrame) return; // its end draws whatever is then the latest
    this.stopGliding();
    this.light([]);
    this.transitionKey = data.transition_key;
    this.banner.say(data.verdict);
    this.errors.show(data.errors);
    this.figure = figure;
    this.drawnFor = this.surroundings();
    this.words = wordsOf(figure);
    const isFirst = !isDrawn(plot);
    const size = { width: stage.clientWidth, height: stage.clientHeight };
    await Plotly.react(plot, figure.data, { ...figure.layout, ...size }, CONFIG);
    if (isFirst) plot.on("plotly_relayout", () => this.panned());
    this.placeLabels();
    stage.classList.remove("ol-live");
    this.announce(figure, false);
  }

  /**
   * The painter can draw only on the axes that Plotly has.
   * @param {Figure} figure
   */
  hasAxesOf({ layout }) {
    const wanted = Object.keys(layout).filter((name) => name.startsWith("xaxis"));
    return wanted.sort().join() === drawnXAxes(this.plot).sort().join();
  }

  /** @param {Figure} figure */
  glideTo(figure) {
    const { plot, stage, root, overlay } = this;
    keepInView(plot, figure);
    const frameAt = between(this.figure, figure);
    this.stopGliding();
    this.figure = figure;
    this.transitionKey = this.data.transition_key;
    this.gliding = glide(stage, GLIDE_MS, (share) => paint(overlay, plot, frameAt(share)));
    this.gliding.onfinish = () => {
      this.stopGliding();
      this.draw();
    };
    stage.classList.add("ol-live");
    root.classList.add("ol-gliding");
  }

  stopGliding() {
    this.gliding?.cancel();
    this.gliding = null;
    this.root.classList.remove("ol-gliding");
  }

  /** @param {View} view */
  drawPreview({ figure: source, verdict, errors, numbers, transition_key }) {
    if (this.options.route !== this.channel.route || !isDrawn(this.plot)) return;
    const { figure } = this.arranged(source, numbers);
    this.isBehind = true;
    this.stopGliding();
    this.banner.say(verdict);
    this.errors.show(errors);
    if (!this.hasAxesOf(figure)) return;
    // The object can be grabbed again where it was dropped, even before the drop is answered.
    this.figure = figure;
    this.transitionKey = transition_key;
    keepInView(this.plot, figure);
    paint(this.overlay, this.plot, figure);
    this.stage.classList.add("ol-live");
    clearTimeout(this.pause);
    this.pause = window.setTimeout(() => this.drawWords(figure), PAUSE_MS);
    this.announce(figure, true);
  }

  /**
   * The legend and the notes are Plotly's, which is too slow for every move. They catch up when the pointer pauses.
   * @param {Figure} figure
   */
  drawWords(figure) {
    if (!this.channel.isPreviewing || wordsOf(figure) === this.words) return;
    this.words = wordsOf(figure);
    const entries = figure.data.map((trace) => ({ ...trace, x: [null], y: [null] }));
    Plotly.react(this.plot, entries, { ...this.plot.layout, annotations: figure.layout.annotations }, CONFIG);
  }

  /**
   * @param {Figure} figure
   * @param {boolean} preview
   */
  announce(figure, preview) {
    this.stage.dispatchEvent(new CustomEvent("ordinal-lab-drawn", { bubbles: true, detail: { figure, preview } }));
  }

  /** @param {number[]} objects */
  light(objects) {
    const shown = isDrawn(this.plot) && this.options.route ? this.figure.data : [];
    const rings = shown
      .filter(({ meta }) => meta.role === "objects")
      .flatMap((trace) => {
        const [x, y] = axesOf(this.plot, trace);
        const own = objects.map((index) => Array.from(trace.customdata ?? []).indexOf(index)).filter((at) => at >= 0);
        return own.map((at) =>
          element("div", {
            className: "ol-handle ol-light",
            style: `translate: ${x.pixel(trace.x[at])}px ${y.pixel(trace.y[at])}px`,
          }),
        );
      });
    this.lights.replaceChildren(...rings);
  }

  panned() {
    if (!this.planes.length) return;
    this.view.keep(this.view.shown);
    this.light([]);
    this.placeLabels();
  }

  placeLabels() {
    if (keepInView(this.plot, this.figure)) Plotly.react(this.plot, this.figure.data, this.plot.layout, CONFIG);
  }

  /**
   * A ring that keeps up with the pointer while the engine refits. Without a place it is hidden.
   * @param {number} [left]
   * @param {number} [top]
   */
  follow(left, top) {
    if (this.handle.hidden && left !== undefined) hideHoverText(this.plot);
    this.handle.hidden = left === undefined;
    this.handle.style.transform = `translate(${left}px, ${top}px)`;
  }

  destroy() {
    this.listeners.abort();
    this.resizer.disconnect();
    clearTimeout(this.pause);
    this.stopGliding();
    if (this.pointer.isDragging) this.channel.endPreview();
    Plotly.purge(this.plot);
  }
}

/**
 * Say whether two views have the same figure, at the same zoom and size.
 * @param {View} one
 * @param {View} other
 */
function drawsAlike(one, other) {
  const [first, second] = [one, other].map(({ figure, zoom_key, transition_key, large }) =>
    JSON.stringify([figure, zoom_key, transition_key, large]),
  );
  const numbers = other.numbers ?? [];
  if (first !== second || (one.numbers?.length ?? 0) !== numbers.length) return false;
  return one.numbers?.every((number, place) => Object.is(number, numbers[place])) ?? true;
}

/** @param {Figure} figure */
function wordsOf({ data, layout }) {
  const listed = data.filter(({ showlegend }) => showlegend).map(({ name }) => name);
  return JSON.stringify([listed, layout.annotations?.map(({ text }) => text)]);
}
