// The folded sections under the picture, as engine/details.py describes them. They follow a drag without a rerun.
import { button, element } from "./assets.js";
import { Chart } from "./chart.js";
import { Follower } from "./follower.js";
import { keepingFocus } from "./toolbar.js";

/** @typedef {import("./channel.js").Channel} Channel */

/** @param {string} text */
const cell = (text) => element("td", { className: text.startsWith("✗") ? "ol-fails" : "" }, text);

/**
 * @param {HTMLElement[]} head
 * @param {HTMLElement[]} rows
 */
function scrollingTable(head, rows) {
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows));
  return element("div", { className: "ol-scrolls", tabIndex: 0 }, table);
}

/**
 * Return a table whose rows light and select their objects, and whose headings sort it.
 * @param {DetailBlock} block
 * @param {Channel} channel
 */
function objectTable(block, channel) {
  const { name, head = [], rows = [], objects = [], page = 0, pages = 1 } = block;
  const light = (/** @type {number[]} */ detail) => channel.dispatchEvent(new CustomEvent("point", { detail }));
  const headings = head.map((column) => {
    const order = block.isDescending ? "descending" : "ascending";
    const sort = button(column, `Sort by ${column}`, () => channel.send({ type: "sort table", table: name, column }));
    return element("th", { ariaSort: column === block.sortedBy ? order : null }, sort);
  });
  const lines = rows.map(([first, ...cells], i) => {
    const index = objects[i];
    const properties = {
      className: index === block.selected ? "ol-chosen" : "",
      onpointerenter: () => light([index]),
      onpointerleave: () => light([]),
      onclick: () => channel.send({ type: "select", index: index === block.selected ? null : index }),
    };
    const name = button(first, `Select ${head[0]} ${first}`, null); // for the keyboard; its click reaches the row
    return element("tr", properties, element("td", {}, name), ...cells.map(cell));
  });
  /** @type {(label: string, to: number) => HTMLElement} */
  const turn = (label, to) =>
    Object.assign(
      button(label, `${label} rows`, () => channel.send({ type: "turn table", table: name, value: to })),
      { disabled: to < 0 || to >= pages },
    );
  const pager = element(
    "div",
    { className: "ol-bar" },
    turn("Earlier", page - 1),
    `${page + 1} of ${pages}`,
    turn("Later", page + 1),
  );
  return element("div", { className: "ol-objects" }, scrollingTable(headings, lines), pages > 1 ? pager : "");
}

/** @param {{head?: string[], rows?: string[][]}} table */
export function textTable({ head = [], rows = [] }) {
  const titles = head.map((title) => element("th", {}, title));
  const lines = rows.map((row) => element("tr", {}, ...row.map(cell)));
  return scrollingTable(titles, lines);
}

/** @type {Record<string, (block: DetailBlock, channel: Channel) => HTMLElement>} */
const BLOCKS = {
  heading: ({ text }) => element("h2", {}, text),
  paragraph: ({ text, height = "auto" }) => element("p", { style: `min-height: ${height}` }, text),
  offer: ({ label, event }, channel) =>
    element(
      "div",
      { className: "ol-bar" },
      button(label, "", () => event && channel.send(event)),
    ),
  cards: ({ rows = [] }) => {
    const card = (/** @type {string[]} */ [name, value, meaning]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value), element("dd", {}, meaning));
    return element("dl", {}, ...rows.map(card));
  },
  table: textTable,
  objects: objectTable,
};

class Section {
  summary = element("summary");
  body = element("div");
  /** @type {HTMLDetailsElement} */
  node = element("details", {}, this.summary, this.body);
  /** @type {{node: HTMLElement, text: string}[]} Each block is drawn again only if it has changed. */
  drawn = [];
  /** @type {Map<number, Chart>} By their places among the blocks. */
  charts = new Map();
  /** @type {number | null | undefined} */
  selected;

  /**
   * @param {string} name
   * @param {import("./stage.js").Stage} stage
   */
  constructor(name, stage) {
    this.stage = stage;
    this.node.dataset.name = name;
    this.summary.onclick = () => stage.channel.send({ type: "section", name, value: !this.node.open });
  }

  /**
   * @param {DetailSection} section
   * @param {Float64Array | undefined} numbers
   */
  show({ title, isOpen, blocks }, numbers) {
    this.summary.textContent = title;
    this.node.open = isOpen;
    keepingFocus(this.body, () => {
      for (const { node } of this.drawn.splice(blocks.length)) node.remove();
      for (const [place, block] of blocks.entries()) this.showBlock(place, block, numbers);
    });
  }

  /**
   * @param {number} place
   * @param {DetailBlock} block
   * @param {Float64Array | undefined} numbers
   */
  showBlock(place, block, numbers) {
    const old = this.drawn[place];
    const text = JSON.stringify(block);
    if (block.kind !== "chart" && text === old?.text) return;
    const scrolled = old?.node.querySelector(".ol-scrolls");
    const position = { top: scrolled?.scrollTop, left: scrolled?.scrollLeft };
    const node = block.kind === "chart" ? this.chartAt(place).root : BLOCKS[block.kind](block, this.stage.channel);
    if (!old) this.body.append(node);
    else if (node !== old.node) old.node.replaceWith(node);
    this.drawn[place] = { node, text };
    if (block.figure) this.chartAt(place).showOwn({ piece: "chart", ...block }, { figure: block.figure, numbers });
    if (block.kind === "objects") this.scrollTable(node, position, block.selected);
  }

  /** @param {number} place */
  chartAt(place) {
    const chart = this.charts.get(place) ?? new Chart(element("div"), this.stage);
    this.charts.set(place, chart);
    return chart;
  }

  /**
   * Keep a table where it was scrolled to, unless another object has been selected and is out of sight.
   * @param {HTMLElement} node
   * @param {ScrollToOptions} position
   * @param {number | null | undefined} selected
   */
  scrollTable(node, position, selected) {
    const scroller = /** @type {HTMLElement} */ (node.querySelector(".ol-scrolls"));
    const row = /** @type {HTMLElement | null} */ (node.querySelector(".ol-chosen"));
    scroller.scrollTo(position);
    const top = row ? row.offsetTop - scroller.scrollTop : 0;
    const isHidden = row && (top < row.offsetHeight || top > scroller.clientHeight - row.offsetHeight);
    if (isHidden && selected !== this.selected) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
    this.selected = selected;
  }
}

export class Details extends Follower {
  /** @type {Map<string, Section>} */
  sections = new Map();
  /** @type {View | null} */
  shown = null;

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, stage) {
    super(parent, stage.channel, element("div", { className: "ol-details" }));
    this.stage = stage;
  }

  /** @param {View | null} view */
  draw(view) {
    if (!view || view === this.shown || this.channel.waiting.length) return;
    this.shown = view;
    const wanted = view.details ?? [];
    for (const [name, section] of this.sections) section.node.hidden = !wanted.some((each) => each.name === name);
    for (const [place, each] of wanted.entries()) {
      const section = this.sections.get(each.name) ?? new Section(each.name, this.stage);
      if (!this.sections.has(each.name)) this.node.insertBefore(section.node, this.node.children[place] ?? null);
      this.sections.set(each.name, section);
      section.show(each, view.numbers);
    }
  }

  destroy() {
    super.destroy();
    for (const section of this.sections.values()) {
      for (const chart of section.charts.values()) chart.destroy();
    }
  }
}
