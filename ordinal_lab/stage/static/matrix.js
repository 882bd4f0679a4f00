// A coding matrix to edit, with one point's code word over it and that word's distance from each row.
// The server sends `rows` ({name, colour, symbol, entries, faulty, distances}), `columns` ({faulty, output, sign}),
// `decodings` ({name, value, winners}), the `chosen` decoding and `column`, the `subject`, and flags for `undo` and `locked`.
import { button, element } from "./assets.js";
import { shape } from "./shapes.js";

const ENTRIES = { 1: "+1", 0: "0", "-1": "−1" };

export class Matrix {
  node = element("div", { className: "ol-matrix" });

  constructor(parent, { channel }) {
    this.channel = channel;
    parent.append(this.node);
  }

  update(data) {
    this.data = data;
    const focused = [...this.node.querySelectorAll("button")].indexOf(document.activeElement);
    const rows = [this.head(), this.word(), ...data.rows.map((row, index) => this.row(row, index)), this.foot()];
    this.node.replaceChildren(element("table", {}, ...rows.map((cells) => element("tr", {}, ...cells))));
    this.node.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }

  action(label, title, event, more = {}) {
    return Object.assign(button(label, title, () => this.channel.send(event)), { ariaLabel: title, disabled: this.data.locked }, more);
  }

  head() {
    const { columns, decodings, chosen, column: shown } = this.data;
    const numbers = columns.map(({ faulty }, column) => {
      const isShown = shown === column;
      const title = isShown ? "Show all columns" : `Show column ${column + 1} alone`;
      const show = this.action(`${column + 1}`, title, { type: "show", column: isShown ? null : column }, { ariaPressed: String(isShown), disabled: false });
      return element("th", { className: faulty ? "ol-faulty" : "" }, show);
    });
    const names = decodings.map(({ name, value }) =>
      element("th", {}, this.action(name, `Decode by ${name}`, { type: "decoding", value }, { ariaPressed: String(value === chosen) })),
    );
    const add = element("th", { className: "ol-gap" }, this.action("+", "Add a column", { type: "add column" }));
    const undo = this.action("Undo", "Undo the last change", { type: "undo" }, { className: "ol-undo", disabled: !this.data.undo });
    return [element("th", {}, undo, " column"), ...numbers, add, ...names];
  }

  row({ name, colour, symbol, entries, faulty, distances }, row) {
    const cells = entries.map((entry, column) => {
      const { sign, faulty: badColumn } = this.data.columns[column];
      const cell = this.action(ENTRIES[entry], `${name}, column ${column + 1}: ${ENTRIES[entry]}`, { type: "cell", row, column });
      Object.assign(cell.dataset, { entry, disagrees: entry * sign < 0 });
      return element("td", { className: faulty || badColumn ? "ol-faulty" : "" }, cell);
    });
    const sums = this.data.decodings.map(({ value, winners }, i) => {
      const className = `ol-sum${winners.includes(row) ? " ol-wins" : ""}${value === this.data.chosen ? " ol-chosen" : ""}`;
      return element("td", { className }, distances[i]);
    });
    return [element("th", { scope: "row" }, shape(symbol, colour), name), ...cells, element("td"), ...sums];
  }

  word() {
    const { columns, subject = "code word" } = this.data;
    const outputs = columns.map(({ output }) => element("td", { className: "ol-output" }, output));
    return [element("th", { scope: "row", className: "ol-output" }, subject), ...outputs];
  }

  foot() {
    const { columns } = this.data;
    const removers = columns.map((_, column) =>
      element("td", {}, columns.length > 1 ? this.action("×", `Remove column ${column + 1}`, { type: "remove column", column }, { className: "ol-remove" }) : ""),
    );
    return [element("td"), ...removers];
  }
}
