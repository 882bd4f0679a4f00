// The buttons above an editable chart. Which tool is chosen is the browser's business alone.
import { button, element } from "./assets.js";

const SHAPES = { circle: "●", square: "■", "triangle-up": "▲", diamond: "◆", cross: "✚", "triangle-down": "▼", x: "✖", pentagon: "⬟" };
const SQUEEZES = ["none", "brief", "list"];

export function shape(symbol, colour) {
  const made = element("span", { ariaHidden: "true" });
  made.dataset.shape = `${SHAPES[symbol]}\ufe0e `;
  made.style.color = colour;
  return made;
}

export class Toolbar {
  tool = null; // the rank that a click adds, "erase" or "probe"
  node = element("div", { className: "ol-toolbar", role: "toolbar", ariaLabel: "Edit and zoom" });

  constructor(chart) {
    this.chart = chart;
  }

  update(editor, width = this.width) {
    if (this.tool === "erase" && editor?.isEmpty) this.tool = null;
    if (editor && (this.tool === null || (this.tool === "probe" && !editor.probe))) this.tool = editor.probe ? "probe" : 0;
    const state = JSON.stringify([editor, this.tool, width]);
    if (state === this.state) return;
    Object.assign(this, { state, editor, width });
    if (!editor) return this.node.replaceChildren(this.save());
    if (this.tool >= editor.ranks.length) this.tool = editor.ranks.length - 1;
    const focused = this.node.contains(document.activeElement) && document.activeElement.title;
    // The picture must not move, so the tools never wrap. They are squeezed until they fit.
    for (const squeeze of SQUEEZES) {
      this.fill(squeeze);
      const tools = this.node.firstChild;
      if (tools.scrollWidth <= tools.clientWidth) break;
    }
    [...this.node.querySelectorAll("button, select")].find((control) => control.title === focused)?.focus();
  }

  fill(squeeze) {
    const { editor } = this;
    const full = editor.enabled && !editor.moveOnly;
    const tools = full ? this.tools(squeeze) : element("span", { className: "ol-quiet" }, editor.enabled ? "" : editor.why);
    this.node.replaceChildren(
      element("div", { className: "ol-group ol-tools" }, tools),
      ...(full && editor.selected ? [this.selection(editor.selected)] : []),
      ...(editor.history ? [this.history(editor.history)] : []),
      editor.hasZoom === false ? "" : this.zoom(),
      this.save(),
    );
  }

  save() {
    return Object.assign(button("Save…", "Save this figure as PNG or SVG", () => this.chart.download.open()), { className: "ol-save" });
  }

  choose(tool) {
    this.tool = tool;
    this.update(this.editor);
  }

  action(label, title, event, enabled = true) {
    return Object.assign(button(label, title, () => this.chart.channel.send(event)), { disabled: !enabled });
  }

  rankList(title, chosen, onchange) {
    const options = this.editor.ranks.map(({ name }, rank) => new Option(name, rank, false, rank === chosen));
    return element("select", { title, ariaLabel: title, onchange: (event) => onchange(+event.target.value) }, ...options);
  }

  tools(squeeze) {
    const { ranks, selected, noun, probe } = this.editor;
    const chip = (label, title, tool) => Object.assign(button(label, title, () => this.choose(tool)), { ariaPressed: String(this.tool === tool) });
    const chips = ranks.map(({ name, colour, symbol }, rank) => {
      return chip(element("span", {}, shape(symbol, colour), name), `A click on empty space adds: ${name}`, rank);
    });
    const list = this.rankList(`The ${noun} that a click adds`, this.tool, (rank) => this.choose(rank));
    if (this.tool === "probe") list.prepend(Object.assign(new Option(`${noun}…`, "", true, true), { disabled: true }));
    const erase = chip("Erase", "Click objects to remove them", "erase");
    erase.onclick = () => this.choose(this.tool !== "erase" ? "erase" : probe ? "probe" : +list.value);
    const more = button(`+ ${noun}`, `Add a new ${noun}`, () => {
      this.chart.channel.send({ type: "new rank" });
      this.tool = ranks.length;
    });
    const label = element("span", { className: "ol-quiet" }, this.tool === "probe" ? "or add" : "A click adds");
    const probing = probe ? [chip(probe, "Click anywhere to see how that point is classified", "probe")] : [];
    return element("div", { className: "ol-group" }, ...probing, erase, squeeze === "brief" && selected ? "" : label, ...(squeeze === "list" ? [list] : chips), squeeze === "brief" && selected ? "" : more);
  }

  selection({ index, name, rank }) {
    return element(
      "div",
      { className: "ol-group ol-selection" },
      element("span", {}, name),
      this.rankList(`Change its ${this.editor.noun}`, rank, (chosen) => this.chart.channel.send({ type: "rank", index, rank: chosen })),
      this.editor.map === undefined ? "" : Object.assign(this.action("What if?", "Shade the plane by the verdict that TFM would get if it stood there", { type: "map", value: !this.editor.map }), { ariaPressed: String(this.editor.map) }),
      this.action("Remove", "Remove it (Delete)", { type: "remove", index }),
      this.action("✕", "Deselect (Esc)", { type: "select", index: null }),
    );
  }

  history({ undo, redo, reset, clear }) {
    return element(
      "div",
      { className: "ol-group" },
      this.action("Undo", "Undo (Ctrl+Z)", { type: "undo" }, undo),
      redo === undefined ? "" : this.action("Redo", "Redo (Ctrl+Shift+Z)", { type: "redo" }, redo),
      reset === undefined || this.chart.data.tools?.length ? "" : this.action("Reset", "Put every point back as it was loaded", { type: "reset" }, reset),
      clear === undefined || this.editor.moveOnly ? "" : this.action("Blank", "Start a drawing of your own", { type: "clear" }, clear),
    );
  }

  zoom() {
    const labelled = (label, title, factor) => Object.assign(button(label, title, () => this.chart.view.zoom(factor)), { ariaLabel: title });
    return element("div", { className: "ol-group" }, labelled("−", "Zoom out", 1.4), labelled("+", "Zoom in", 1 / 1.4), labelled("Fit", "Fit all points", null));
  }

  shortcut(event) {
    const { selected, enabled, history } = this.editor ?? {};
    const key = event.key.toLowerCase();
    if (history && (event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      return { type: key === "y" || event.shiftKey ? "redo" : "undo" };
    }
    if (selected && key === "escape") return { type: "select", index: null };
    if (selected && enabled && !this.editor.moveOnly && (key === "delete" || key === "backspace")) return { type: "remove", index: selected.index };
    return null;
  }
}
