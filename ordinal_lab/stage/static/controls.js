// A row of controls, made from what engine/controls.py describes.
import { button, element } from "./assets.js";
import { Follower } from "./follower.js";
import { Player, Slider, Spring } from "./sliders.js";

/** @typedef {import("./channel.js").Channel} Channel */

class Switch {
  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label, options = [] }, channel) {
    this.buttons = options.map(({ value, label: text, help }) =>
      button(text, help ?? "", () => channel.send({ type: name, value })),
    );
    this.node = element("div", { className: "ol-group", role: "group", ariaLabel: label }, ...this.buttons);
  }

  /** @param {Control} control */
  show({ value, options = [] }) {
    options.forEach((option, i) => {
      this.buttons[i].ariaPressed = String(option.value === value);
    });
  }
}

class List {
  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label, details, is_titled, options = [] }, channel) {
    const choices = options.map((option) => element("option", {}, option.label));
    const onchange = () => channel.send({ type: name, ...details, value: options[this.select.selectedIndex].value });
    /** @type {HTMLSelectElement} */
    this.select = element("select", { ariaLabel: label, onchange }, ...choices);
    this.title = element("span");
    this.node = is_titled ? element("label", {}, this.title, this.select) : this.select;
  }

  /** @param {Control} control */
  show({ label, value, options = [] }) {
    this.title.textContent = label;
    this.select.selectedIndex = options.findIndex((option) => option.value === value);
  }
}

class Action {
  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label, value, details, help = "" }, channel) {
    this.value = value;
    this.node = button(label, help, () => channel.send({ type: name, value: this.value, ...details }));
  }

  /** @param {Control} control */
  show({ label, value, isDisabled = false }) {
    this.value = value;
    this.node.textContent = label;
    this.node.disabled = isDisabled;
  }
}

/** A box to tick, or one to type in. */
export class Field {
  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, kind, label, details, hidesLabel, placeholder = "" }, channel) {
    const onchange = () =>
      channel.send({ type: name, ...details, value: kind === "check" ? this.input.checked : this.input.value });
    /** @type {HTMLInputElement} */
    this.input = element("input", { type: kind === "check" ? "checkbox" : "text", placeholder, onchange });
    if (hidesLabel) this.input.ariaLabel = label;
    this.node = element("label", { className: `ol-${kind}` }, hidesLabel ? "" : label, this.input);
  }

  /** @param {Control} control */
  show({ value }) {
    this.input.checked = Boolean(value);
    if (document.activeElement !== this.input) this.input.value = String(value ?? "");
  }
}

/** @typedef {(control: Control, channel: Channel) => {node: HTMLElement, show(control: Control): void}} Maker */

/** @type {Record<string, Maker>} */
export const KINDS = {
  check: (control, channel) => new Field(control, channel),
  text: (control, channel) => new Field(control, channel),
  switch: (control, channel) => new Switch(control, channel),
  list: (control, channel) => new List(control, channel),
  button: (control, channel) => new Action(control, channel),
  slider: (control, channel) => new Slider(control, channel),
  spring: (control, channel) => new Spring(control, channel),
  player: (control, channel) => new Player(control, channel),
};

/** Its controls are kept while they stay of the same kinds, so that none loses the focus or the pointer. */
export class ControlRow {
  /** @type {{node: HTMLElement, show(control: Control): void}[]} */
  made = [];
  madeFor = "";

  /**
   * @param {Channel} channel
   * @param {string} className
   * @param {Record<string, Maker>} [kinds]
   */
  constructor(channel, className, kinds = KINDS) {
    this.kinds = kinds;
    this.channel = channel;
    this.node = element("div", { className });
  }

  /** @param {Control[]} controls */
  show(controls) {
    const { channel } = this;
    const shapes = controls.map(({ name, kind, options, details }) => [
      name,
      JSON.stringify(details),
      kind,
      kind === "slider" || options?.map(({ value }) => value),
    ]);
    const shape = [channel.route, ...shapes].join();
    if (shape !== this.madeFor) {
      this.madeFor = shape;
      this.made = controls.map((control) => this.kinds[control.kind](control, channel));
      this.node.replaceChildren(...this.made.map(({ node }) => node));
    } else if (channel.isPreviewing || channel.waiting.length) {
      return; // the view is older than what the user's hand has set
    }
    for (const [i, control] of controls.entries()) this.made[i].show(control);
  }
}

export class Controls extends Follower {
  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel }) {
    const row = new ControlRow(channel, "ol-controls");
    super(parent, channel, row.node);
    this.row = row;
  }

  /** @param {View | null} view */
  draw(view) {
    // A lesson that is being read has its controls among its text.
    if (view?.controls) this.row.show(view.story && !view.story.isPresented ? [] : view.controls);
  }
}
