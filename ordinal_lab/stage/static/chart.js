// One figure on the page: Plotly draws it at rest, and the painter during a drag.
import { element } from "./assets.js";
import { Banner } from "./banner.js";
import { Channel } from "./channel.js";
import { fromBytes, prepare, themeName } from "./figure.js";
import { keyEvent } from "./keys.js";
import { keepInView } from "./labels.js";
import { arrange } from "./layouts.js";
import { paint } from "./painter.js";
import { Pinch } from "./pinch.js";
import { Pointer } from "./pointer.js";
import { Previews } from "./previews.js";
import { Toolbar } from "./toolbar.js";
import { View } from "./view.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, scrollZoom: true, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
const PAUSE_MS = 200;

export class Chart {
  plot = element("div", { className: "ol-plot" });
  overlay = element("canvas", { className: "ol-overlay" });
  handle = element("div", { className: "ol-handle", hidden: true });
  stage = element("div", { className: "ol-stage" }, this.plot, this.overlay, this.handle);
  view = new View(this.plot, () => this.draw());
  channel = new Channel();
  previews = new Previews((picture) => this.drawPreview(fromBytes(picture)));
  banner = new Banner(this.channel);
  toolbar = new Toolbar(this);
  listeners = new AbortController();

  constructor(parent, assets) {
    this.themes = assets.themes;
    this.root = element("div", { className: "ol-chart" }, this.banner.node, this.toolbar.node, element("div", { className: "ol-scroller" }, this.stage));
    parent.append(this.root);
    this.pointer = new Pointer(this, this.listeners.signal);
    this.pinch = new Pinch(this, this.listeners.signal);
    this.root.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.pointer.isDragging) return this.pointer.abandon();
      const found = this.toolbar.shortcut(event) ?? keyEvent(this, event);
      if (!found) return;
      event.preventDefault();
      this.channel.send(found);
    });
    this.resizer = new ResizeObserver(() => this.refresh());
    this.resizer.observe(this.stage);
    // Streamlit changes theme without a rerun, by swapping the app's class.
    this.themer = new MutationObserver(() => this.refresh());
    this.themer.observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
  }

  get planes() {
    return this.source.layout.meta?.planes ?? [];
  }

  get pick() {
    return this.source.layout.meta?.pick;
  }

  get canEdit() {
    return Boolean(this.data.editor?.enabled);
  }

  update(component) {
    const isNew = component.data !== this.data;
    this.data = component.data;
    this.channel.receive(component);
    if (!isNew) return;
    this.source = JSON.parse(this.data.figure);
    this.stage.style.minWidth = `${this.data.least_width ?? 0}px`;
    const keys = this.data.editor ? " N selects the next object, and the arrow keys move it." : "";
    Object.assign(this.stage, { ariaLabel: this.data.description + keys, tabIndex: keys ? 0 : -1, role: keys ? "application" : "img" });
    this.stage.classList.toggle("ol-editable", this.canEdit);
    this.root.classList.toggle("ol-large", this.data.large);
    this.draw();
  }

  surroundings() {
    return [this.stage.clientWidth, this.stage.clientHeight, themeName(this.root)].join();
  }

  refresh() {
    if (this.data && this.surroundings() !== this.drawnFor) this.draw();
  }

  async draw() {
    const { data, plot, stage } = this;
    // A picture from before a drop would make the point jump back for a moment.
    if (!stage.clientWidth || this.pointer.isDragging || this.channel.waiting.some(({ type }) => type === "move")) return;
    this.previews.cancel();
    clearTimeout(this.pause);
    this.banner.update(data.verdict, data.offer);
    this.toolbar.update(data.editor, stage.clientWidth);
    this.colours = this.themes[themeName(this.root)];
    const figure = (this.figure = prepare(this.source, this.colours));
    stage.style.height = arrange(figure, stage.clientWidth, data.large) ?? data.height;
    this.drawnFor = this.surroundings();
    this.words = wordsOf(figure);
    this.view.applyTo(figure.layout, data.view);
    const isFirst = !plot._fullLayout;
    await Plotly.react(plot, figure.data, { ...figure.layout, width: stage.clientWidth, height: stage.clientHeight }, CONFIG);
    if (isFirst) plot.on("plotly_relayout", () => this.panned());
    this.placeLabels();
    stage.classList.remove("ol-live");
    this.announce(figure, false);
  }

  drawPreview({ figure: source, verdict, numbers }) {
    // The object can be grabbed again where it was dropped, even before the drop is answered.
    const figure = (this.figure = prepare(source, this.colours, numbers));
    arrange(figure, this.plot._fullLayout.width, this.data.large);
    this.banner.update(verdict, this.data.offer);
    keepInView(this.plot, figure);
    paint(this.overlay, this.plot, figure);
    this.stage.classList.add("ol-live");
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.drawWords(figure), PAUSE_MS);
    this.announce(figure, true);
  }

  // The legend and the notes are Plotly's, which is too slow for every move. They catch up when the pointer pauses.
  drawWords(figure) {
    if (!this.pointer.isDragging || wordsOf(figure) === this.words) return;
    this.words = wordsOf(figure);
    const entries = figure.data.map((trace) => ({ ...trace, x: [null], y: [null] }));
    Plotly.react(this.plot, entries, { ...this.plot.layout, annotations: figure.layout.annotations }, CONFIG);
  }

  announce(figure, preview) {
    this.stage.dispatchEvent(new CustomEvent("ordinal-lab-drawn", { bubbles: true, detail: { figure, preview } }));
  }

  panned() {
    if (!this.planes.length) return;
    this.view.keep(this.view.shown);
    this.placeLabels();
  }

  placeLabels() {
    if (keepInView(this.plot, this.figure)) Plotly.react(this.plot, this.figure.data, this.plot.layout, CONFIG);
  }

  // A ring that keeps up with the pointer while the server refits.
  follow(left, top) {
    if (this.handle.hidden && left !== undefined) Plotly.Fx.unhover(this.plot);
    this.handle.hidden = left === undefined;
    this.handle.style.transform = `translate(${left}px, ${top}px)`;
  }

  destroy() {
    this.listeners.abort();
    this.resizer.disconnect();
    this.themer.disconnect();
    this.channel.stop();
    this.previews.close();
    clearTimeout(this.pause);
    Plotly.purge(this.plot);
  }
}

function wordsOf({ data, layout }) {
  const listed = data.filter(({ showlegend }) => showlegend).map(({ name }) => name);
  return JSON.stringify([listed, layout.annotations?.map(({ text }) => text)]);
}
