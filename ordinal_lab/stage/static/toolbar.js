// The buttons that edit and zoom a chart. At rest there are only Edit and Undo. Python never hears which tool is chosen.
import { button, element } from "./assets.js";
import { shape } from "./shapes.js";

/** @typedef {number | "erase" | "probe" | null} Tool A number is the rank that a click adds. */

const ZOOM_STEP = 1.4;

/**
 * Return a drop-down list of the ranks.
 * @param {Editor} editor
 * @param {string} title
 * @param {Tool} chosen
 * @param {(rank: number) => void} choose
 * @returns {HTMLSelectElement}
 */
export function rankList(editor, title, chosen, choose) {
  const options = editor.ranks.map(({ name }, rank) => new Option(name, String(rank), false, rank === chosen));
  const list = element("select", { title, ariaLabel: title, onchange: () => choose(Number(list.value)) }, ...options);
  return list;
}

/**
 * Replace a row's buttons, and give the focus to the one that has the same title as the one that had it.
 * @param {HTMLElement} row
 * @param {() => void} refill
 */
export function keepingFocus(row, refill) {
  const focused = row.contains(document.activeElement) && document.activeElement?.getAttribute("title");
  refill();
  const controls = /** @type {NodeListOf<HTMLElement>} */ (row.querySelectorAll("button, select"));
  [...controls].find(({ title }) => title === focused)?.focus({ preventScroll: true });
}

export class Toolbar {
  /** The buttons that are always there, beside the verdict. */
  atRest = element("div", { className: "ol-group ol-at-rest" });
  /** The row of tools that Edit opens. */
  node = element("div", { className: "ol-toolbar", role: "toolbar", ariaLabel: "Edit and zoom" });
  /** @type {Editor | undefined} */
  editor;
  /** @type {Tool} */
  chosen = null;
  isEditing = false;
  wasOpenedForUser = false;
  shown = "";

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  get isOpen() {
    return this.isEditing || Boolean(this.editor?.isAlwaysOpen);
  }

  /** @returns {Tool} What a click does. While the tools are closed it adds and erases nothing. */
  get tool() {
    const usual = this.editor?.probe ? "probe" : null;
    return this.isOpen ? (this.chosen ?? usual ?? 0) : usual;
  }

  /** @param {Editor | undefined} editor */
  update(editor) {
    this.editor = editor;
    const needsTools = Boolean(editor?.isEmpty || editor?.startsOpen);
    if (needsTools && !this.wasOpenedForUser) this.isEditing = true;
    this.wasOpenedForUser = needsTools;
    if (this.chosen === "erase" && editor?.isEmpty) this.chosen = null;
    const { selected: _, map: __, loss: ___, ...rest } = editor ?? {};
    const shown = JSON.stringify([rest, this.chosen, this.isEditing, this.chart.stage.clientWidth]);
    if (shown === this.shown) return;
    this.shown = shown;
    if (editor && typeof this.chosen === "number") this.chosen = Math.min(this.chosen, editor.ranks.length - 1);
    keepingFocus(this.chart.root, () => this.fill());
  }

  fill() {
    const { editor, node, atRest } = this;
    this.chart.root.classList.toggle("ol-editing", this.isEditing && !editor?.isAlwaysOpen);
    if (!editor) return node.replaceChildren(this.saveButton());
    const { history, isAlwaysOpen } = editor;
    const undo = history ? this.action("Undo", "Undo (Ctrl+Z)", { type: "undo" }, history.undo) : "";
    atRest.replaceChildren(...(isAlwaysOpen ? [] : [this.editButton(editor), undo]));
    if (!this.isOpen) return node.replaceChildren();
    const tools = element("div", { className: "ol-group ol-tools" });
    const others = isAlwaysOpen ? [undo] : [this.historyButtons(editor), this.zoomButtons()];
    node.replaceChildren(tools, ...others, this.saveButton());
    if (!editor.enabled) return tools.append(element("span", { className: "ol-quiet" }, editor.why));
    if (editor.moveOnly) return;
    tools.append(...this.tools(editor, false));
    // The picture must not move, so the tools never wrap. Ranks that do not fit become a list.
    if (tools.scrollWidth > tools.clientWidth) tools.replaceChildren(...this.tools(editor, true));
  }

  /** @param {Editor} editor */
  editButton({ enabled }) {
    const toggle = () => {
      this.isEditing = !this.isEditing;
      this.update(this.editor);
    };
    const about = enabled ? "Add and erase objects, and zoom" : "Zoom, and save the picture";
    return Object.assign(button(enabled ? "Edit" : "Zoom", about, toggle), { ariaPressed: String(this.isEditing) });
  }

  saveButton() {
    const save = button("Save…", "Save this figure as PNG or SVG", () => this.chart.download.open());
    return Object.assign(save, { className: "ol-save" });
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.chosen = tool;
    this.update(this.editor);
  }

  /**
   * @param {string} label
   * @param {string} title
   * @param {StageEvent} event
   */
  action(label, title, event, isEnabled = true) {
    return Object.assign(
      button(label, title, () => this.chart.channel.send(event)),
      { disabled: !isEnabled },
    );
  }

  /**
   * @param {Editor} editor
   * @param {boolean} asList whether the ranks are a drop-down list instead of buttons
   */
  tools(editor, asList) {
    const { ranks, noun, probe } = editor;
    /** @type {(label: string | HTMLElement, title: string, tool: Tool) => HTMLElement} */
    const toolButton = (label, title, tool) => {
      const choose = () => this.choose(tool === "erase" && this.tool === "erase" ? null : tool);
      return Object.assign(button(label, title, choose), { ariaPressed: String(this.tool === tool) });
    };
    const rankButtons = ranks.map(({ name, colour, symbol }, rank) =>
      toolButton(element("span", {}, shape(symbol, colour), name), `A click on empty space adds: ${name}`, rank),
    );
    const list = rankList(editor, `The ${noun} that a click adds`, this.tool, (rank) => this.choose(rank));
    if (typeof this.tool !== "number")
      list.prepend(Object.assign(new Option(`${noun}…`, "", true, true), { disabled: true }));
    const addRank = button(`+ ${noun}`, `Add a new ${noun}`, () => {
      this.chart.channel.send({ type: "new rank" });
      this.chosen = ranks.length;
    });
    return [
      probe ? toolButton(probe, "Click anywhere to see how that point is classified", "probe") : "",
      toolButton("Erase", "Click objects to remove them", "erase"),
      element("span", { className: "ol-quiet" }, this.tool === "probe" ? "or add" : "A click adds"),
      ...(asList ? [list] : rankButtons),
      addRank,
    ];
  }

  /** @param {Editor} editor */
  historyButtons({ history, moveOnly }) {
    if (!history) return "";
    const redo = this.action("Redo", "Redo (Ctrl+Shift+Z)", { type: "redo" }, history.redo);
    const reset = this.action("Reset", "Put every point back as it was loaded", { type: "reset" }, history.reset);
    const blank = this.action("Blank", "Start a drawing of your own", { type: "clear" }, history.clear);
    return element("div", { className: "ol-group" }, redo, ...(moveOnly ? [] : [reset, blank]));
  }

  zoomButtons() {
    /** @type {(label: string, title: string, factor: number | null) => HTMLElement} */
    const zoom = (label, title, factor) =>
      Object.assign(
        button(label, title, () => this.chart.view.zoom(factor)),
        { ariaLabel: title },
      );
    const buttons = [
      zoom("−", "Zoom out", ZOOM_STEP),
      zoom("+", "Zoom in", 1 / ZOOM_STEP),
      zoom("Fit", "Fit all points", null),
    ];
    return element("div", { className: "ol-group" }, ...buttons);
  }

  /**
   * Return the event that this key stands for, if any.
   * @param {KeyboardEvent} event
   * @returns {StageEvent | null}
   */
  shortcut(event) {
    const { selected, enabled, history, moveOnly } = this.editor ?? {};
    const key = event.key.toLowerCase();
    if (history && (event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      return { type: key === "y" || event.shiftKey ? "redo" : "undo" };
    }
    if (!selected) return null;
    if (key === "escape") return { type: "select", index: null };
    const isRemoval = key === "delete" || key === "backspace";
    return isRemoval && enabled && !moveOnly ? { type: "remove", index: selected.index } : null;
  }
}
