// Which ranks each threshold listens to, under TFM and under FFM. A row chooses its threshold.
import { button, element } from "./assets.js";
import { Follower } from "./follower.js";
import { shape } from "./shapes.js";

/** @type {Record<number, [string, string]>} */
const PUSHES = { 1: ["→", "can push it up"], 0: ["", "is ignored"], [-1]: ["←", "can push it down"] };

const MOST_SIDE_BY_SIDE = 5;

export class Grid extends Follower {
  shown = "";

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel }) {
    super(parent, channel, element("div", { className: "ol-grid" }));
  }

  /** @param {View | null} view */
  draw(view) {
    const grid = view?.grid;
    this.node.hidden = !grid;
    if (!grid || JSON.stringify(grid) === this.shown) return;
    this.shown = JSON.stringify(grid);
    const buttons = () => [...this.node.querySelectorAll("button")];
    const focused = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    this.node.classList.toggle("ol-many", grid.ranks.length > MOST_SIDE_BY_SIDE);
    this.node.replaceChildren(
      ...grid.methods.map((method) => this.method(grid, method)),
      element("p", {}, grid.explanation),
    );
    buttons()[focused]?.focus();
  }

  /**
   * @param {RankGrid} grid
   * @param {RankGrid["methods"][number]} method
   */
  method({ ranks, names, chosen }, { strategy, caption, isShown, pushes }) {
    const name = strategy.toUpperCase();
    const heads = ranks.map((rank) =>
      element("th", { title: rank.name, ariaLabel: rank.name }, shape(rank.symbol, rank.colour)),
    );
    const rows = pushes.map((row, i) => {
      const choose = () => this.channel.send({ type: "threshold", value: i + 1, strategy });
      const picker = button(names[i], `Show what pushes ${names[i]} under ${name}`, (/** @type {Event} */ event) => {
        event.stopPropagation();
        choose();
      });
      picker.ariaPressed = String(isShown && chosen === i + 1);
      const cells = row.map((push, rank) => {
        const [arrow, meaning] = PUSHES[push];
        const cell = element("td", { title: `${ranks[rank].name} ${meaning}` }, arrow);
        if (push) cell.style.setProperty("--rank", ranks[rank].colour);
        return cell;
      });
      return element("tr", { onclick: choose }, element("th", {}, picker), ...cells);
    });
    const table = rows.length
      ? element(
          "table",
          { ariaLabel: `The ranks that each threshold listens to under ${name}` },
          element("tr", {}, element("td"), ...heads),
          ...rows,
        )
      : "";
    const words = element("p", {}, element("b", {}, `${name}.`), " ", caption);
    return element("div", { className: isShown ? "ol-current" : "" }, words, table);
  }
}
