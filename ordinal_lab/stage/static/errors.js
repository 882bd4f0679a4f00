// The small table of errors beside the verdict. It follows a drag.
import { element } from "./assets.js";

export class Errors {
  node = element("div", { className: "ol-errors", hidden: true });
  /** @type {HTMLElement[]} */
  cells = [];
  shape = "";

  /**
   * Only the cells that have changed are written, since each write has the table laid out again.
   * @param {ErrorTable | null | undefined} errors
   */
  show(errors) {
    if (this.node.hidden !== !errors) this.node.hidden = !errors;
    if (!errors) return;
    const { columns, rows, alert, help } = errors;
    if (columns.join() !== this.shape) this.build(errors);
    const texts = [alert, ...columns, ...rows.flat()];
    for (const [place, cell] of this.cells.entries()) {
      if (cell.textContent !== texts[place]) cell.textContent = texts[place];
    }
    if (help && this.node.title !== help) this.node.title = help;
  }

  /** @param {ErrorTable} errors */
  build({ columns, rows }) {
    this.shape = columns.join();
    const head = element("tr", {}, element("td"), ...columns.map(() => element("th", { scope: "col" })));
    const lines = rows.map(() =>
      element("tr", {}, element("th", { scope: "row" }), ...columns.map(() => element("td"))),
    );
    const table = element("table", { ariaLabel: "Errors" }, head, ...lines);
    this.cells = [...table.querySelectorAll("td, th")];
    this.node.style.setProperty("--columns", String(columns.length));
    this.node.replaceChildren(table);
  }
}
