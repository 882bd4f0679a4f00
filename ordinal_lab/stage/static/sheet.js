// A worked solution. Pointing at a term lights its objects in the picture, and the selected object marks its terms.
import { element } from "./assets.js";
import { Follower } from "./follower.js";

/** @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {SheetTerm} term */
function drawn({ math, text = "", objects = [] }) {
  /** @type {HTMLElement} */
  const node = element("span", { className: math ? "" : `ol-words ${text === "fails" ? "ol-fails" : ""}` }, text);
  if (math) node.innerHTML = math; // made by the engine from numbers and symbols alone
  if (objects.length) node.dataset.objects = objects.join(" ");
  return node;
}

/** @param {SheetBlock} block */
function blockOf({ kind, rows }) {
  if (kind === "text") return element("p", {}, ...rows[0].map((term) => (term.math ? drawn(term) : term.text)));
  const lines = rows.map((row, i) =>
    kind === "table"
      ? element("tr", {}, ...row.map((term, k) => element(i && k ? "td" : "th", {}, drawn(term))))
      : element("div", { className: "ol-line" }, ...row.map(drawn)),
  );
  if (kind !== "table") return element("div", { className: `ol-lines ol-${kind}` }, ...lines);
  return element("div", { className: "ol-table", tabIndex: 0 }, element("table", {}, ...lines));
}

export class Sheet extends Follower {
  shown = "";
  /** @type {HTMLElement | null} */
  pointed = null;

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel }) {
    super(parent, channel, element("div", { className: "ol-sheet" }));
    const { node } = this;
    for (const type of ["pointerover", "click"]) {
      node.addEventListener(type, ({ target }) =>
        this.point(/** @type {Element} */ (target).closest("[data-objects]")),
      );
    }
    node.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.point(null));
    node.addEventListener("keydown", (event) => this.step(event));
    channel.addEventListener("preview", () => node.classList.add("ol-outdated"), { signal: this.listeners.signal });
  }

  /** @param {HTMLElement | null} term */
  point(term) {
    this.pointed?.classList.remove("ol-pointed");
    term?.classList.add("ol-pointed");
    this.pointed = term;
    const detail = term?.dataset.objects?.split(" ").map(Number) ?? [];
    this.channel.dispatchEvent(new CustomEvent("point", { detail }));
  }

  /**
   * Each step is one stop of the Tab key, and the arrow keys go through its terms.
   * @param {KeyboardEvent} event
   */
  step(event) {
    const section = /** @type {HTMLElement} */ (event.target);
    if (!MOVES[event.key] || section.tagName !== "SECTION") return;
    event.preventDefault();
    const terms = /** @type {HTMLElement[]} */ ([...section.querySelectorAll("[data-objects]")]);
    const place = this.pointed ? terms.indexOf(this.pointed) : -1;
    this.point(terms.at(place < 0 ? 0 : (place + MOVES[event.key]) % terms.length) ?? null);
    this.pointed?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {View | null} view */
  draw(view) {
    if (!view || this.channel.isPreviewing || this.channel.waiting.length) return;
    const steps = view.sheet ?? [];
    const shown = JSON.stringify(steps);
    this.node.classList.remove("ol-outdated");
    if (shown !== this.shown) {
      this.shown = shown;
      this.point(null);
      const sections = steps.map(({ title, blocks }, i) => {
        const properties = { tabIndex: 0, ariaLabel: `${title}. The left and right arrows point at its terms.` };
        return element("section", properties, element("h2", {}, i ? `${i}. ${title}` : title), ...blocks.map(blockOf));
      });
      this.node.replaceChildren(...sections);
    }
    for (const term of this.node.querySelectorAll(".ol-chosen")) term.classList.remove("ol-chosen");
    const own = this.node.querySelectorAll(`[data-objects~="${view.editor?.selected?.index}"]`);
    for (const term of own) term.classList.add("ol-chosen");
  }
}
