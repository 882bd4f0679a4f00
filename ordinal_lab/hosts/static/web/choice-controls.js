// The controls with which several options are chosen. Their value lists them in the order of choosing.
import { button, element } from "./stage/assets.js";

/** @typedef {import("../../../stage/static/channel.js").Channel} Channel */

/** @type {(control: Control) => unknown[]} */
const chosenOf = ({ value }) => (Array.isArray(value) ? value : []);

/** A box to tick for each option. */
export class Toggles {
  /** @type {unknown[]} */
  chosen = [];

  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label, details, options = [] }, channel) {
    /** @type {HTMLInputElement[]} */
    this.boxes = options.map(({ value }) => {
      const onchange = () => {
        const others = this.chosen.filter((each) => each !== value);
        this.chosen = box.checked ? [...others, value] : others;
        channel.send({ type: name, ...details, value: this.chosen });
      };
      const box = element("input", { type: "checkbox", value, onchange });
      return box;
    });
    const labels = options.map((option, i) => element("label", {}, this.boxes[i], option.label));
    this.node = element("fieldset", { className: "site-row" }, element("legend", {}, label), ...labels);
  }

  /** @param {Control} control */
  show(control) {
    this.chosen = chosenOf(control);
    for (const box of this.boxes) box.checked = this.chosen.includes(box.value);
  }
}

/** A list to pick from. What was picked stands before it, and a click takes it out again. */
export class Picks {
  node = element("fieldset", { className: "site-row site-picks" });
  drawn = "";

  /** @param {Channel} channel */
  constructor(channel) {
    this.channel = channel;
  }

  /** @param {Control} control */
  show(control) {
    const { name, label, details, placeholder, options = [] } = control;
    const chosen = chosenOf(control);
    const text = JSON.stringify(control);
    if (text === this.drawn) return;
    this.drawn = text;
    const send = (/** @type {unknown[]} */ value) => {
      this.drawn = "";
      this.channel.send({ type: name, ...details, value });
    };
    const takeOut = (/** @type {unknown} */ value) => send(chosen.filter((each) => each !== value));
    const picked = chosen.map((value) => button(`${value} ×`, `Take ${value} out`, () => takeOut(value)));
    const left = options.filter(({ value }) => !chosen.includes(value));
    const entries = [chosen.length ? "Add…" : placeholder, ...left.map((option) => option.label)];
    const onchange = () => send([...chosen, left[list.selectedIndex - 1].value]);
    const list = element(
      "select",
      { ariaLabel: label, onchange },
      ...entries.map((each) => element("option", {}, each)),
    );
    const hadFocus = this.node.contains(document.activeElement);
    this.node.replaceChildren(element("legend", {}, label), ...picked, left.length ? list : "");
    if (hadFocus) (left.length ? list : picked.at(-1))?.focus();
  }
}
