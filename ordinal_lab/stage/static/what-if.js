// The menu of what-ifs, as features/plane/what_if.py describes it.
import { button, element } from "./assets.js";
import { Follower } from "./follower.js";
import { keepingFocus } from "./toolbar.js";

const EDGE_PIXELS = 8;

export class WhatIf extends Follower {
  /** @type {HTMLElement} */
  menu = element("div", { className: "ol-what-if-menu", popover: "auto", role: "dialog", ariaLabel: "What if" });
  /** @type {HTMLButtonElement} */
  opener = button("What if…", "Change the data in one click, and see what the model does", null);
  shown = "";

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel }) {
    super(parent, channel, element("div", { className: "ol-what-if", hidden: true }));
    this.opener.popoverTargetElement = this.menu;
    this.node.append(this.opener, this.menu);
    this.menu.addEventListener("beforetoggle", (event) => {
      const opens = /** @type {ToggleEvent} */ (event).newState === "open";
      if (opens) this.prepare();
      channel.send({ type: "section", name: "what if", value: opens, isPassing: true });
    });
  }

  /** Put the menu under its button, without the entries that it had for other points. */
  prepare() {
    const { bottom, right } = this.opener.getBoundingClientRect();
    this.menu.style.setProperty("--top", `${bottom + 4}px`);
    this.menu.style.setProperty("--right", `${Math.max(EDGE_PIXELS, innerWidth - right)}px`);
    this.menu.replaceChildren(element("p", {}, "One moment…"));
    this.shown = "";
  }

  /** @param {View | null} view */
  draw(view) {
    if (!view) return;
    this.node.hidden = !view.what_if;
    if (!view.what_if?.isOpen || this.channel.waiting.length) return;
    if (!this.menu.matches(":popover-open")) {
      // After a reload the engine still takes the menu to be open.
      return this.channel.send({ type: "section", name: "what if", value: false, isPassing: true });
    }
    const shown = JSON.stringify(view.what_if);
    if (shown === this.shown) return;
    this.shown = shown;
    const { about = "", rows = [], actions = [] } = view.what_if;
    const made = rows.map(({ title, entries }) =>
      element(
        "div",
        { role: "group", ariaLabel: title },
        element("span", {}, title),
        element("div", {}, ...entries.map((entry) => this.entry(entry, `${title}: ${entry.label}`))),
      ),
    );
    const footer = element("footer", {}, ...actions.map((action) => this.entry(action, action.label)));
    keepingFocus(this.menu, () => this.menu.replaceChildren(element("p", {}, about), ...made, footer));
  }

  /**
   * @param {WhatIfEntry} entry
   * @param {string} title
   */
  entry({ label, event, tone, verdict }, title) {
    const made = button(label, title, () => {
      this.menu.hidePopover();
      this.channel.send(event);
    });
    if (tone) {
      const mark = element("small", {}, verdict);
      mark.dataset.verdict = tone;
      made.append(" ", mark);
    }
    return made;
  }
}
