// The settings that must feel live: a row of buttons, a slider that the picture follows, and a player of steps.
import { button, element } from "./assets.js";
import { Follower } from "./follower.js";

/** @typedef {import("./channel.js").Channel} Channel */

const PLAY_MS = 900;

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

/**
 * A range input that asks for previews while it is held, and sends its event when it is let go.
 * @param {Channel} channel
 * @param {string} label
 * @param {(place: number) => StageEvent} eventAt
 */
function rangeInput(channel, label, eventAt) {
  /** @type {HTMLInputElement} */
  const input = element("input", { type: "range", min: 0, step: 1, ariaLabel: label });
  input.addEventListener("input", () => channel.preview(eventAt(input.valueAsNumber)));
  input.addEventListener("change", () => channel.send(eventAt(input.valueAsNumber)));
  // A slider that ends where it began sends no change.
  for (const type of ["pointerup", "pointercancel"]) {
    input.addEventListener(type, () => setTimeout(() => channel.endPreview()));
  }
  return input;
}

class Slider {
  output = element("output");
  /** @type {NonNullable<Control["options"]>} */
  options = [];

  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label, help }, channel) {
    this.input = rangeInput(channel, label, (place) => ({ type: name, value: this.options[place].value }));
    this.input.addEventListener("input", () => this.write());
    this.node = element("label", { className: "ol-group ol-slider", title: help }, label, this.input, this.output);
  }

  /** @param {Control} control */
  show({ value, options = [] }) {
    this.options = options;
    this.input.max = String(options.length - 1);
    this.input.valueAsNumber = options.findIndex((option) => option.value === value);
    this.write();
  }

  write() {
    const { label } = this.options[this.input.valueAsNumber];
    this.output.textContent = label;
    this.input.ariaValueText = label;
  }
}

class Player {
  step = 0;
  last = 0;
  timer = 0;

  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label }, channel) {
    this.channel = channel;
    this.name = name;
    this.label = label;
    this.back = button("Back", "The step before", () => this.go(this.step - 1));
    this.play = button("", "", () => (this.timer ? this.go(this.step) : this.start()));
    this.next = button("Next", "The next step", () => this.go(this.step + 1));
    this.input = rangeInput(channel, `Steps of ${label}`, (value) => ({ type: name, value }));
    this.input.addEventListener("input", () => this.pause());
    this.node = element("div", { className: "ol-group ol-slider" }, this.back, this.play, this.next, this.input);
    this.pause();
  }

  /** @param {number} value */
  go(value) {
    this.pause();
    this.channel.send({ type: this.name, value });
  }

  start() {
    // Back need not retrace every step that was played.
    const show = (/** @type {number} */ value) => this.channel.send({ type: this.name, value, isPassing: true });
    this.play.textContent = "Pause";
    this.timer = window.setInterval(() => {
      if (!this.node.isConnected || this.step >= this.last) this.pause();
      else if (!this.channel.waiting.length && !this.channel.isPreviewing) show(this.step + 1);
    }, PLAY_MS);
    show(this.step % this.last);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.play.textContent = `Play ${this.label}`;
  }

  /** @param {Control} control */
  show({ value, last = 0 }) {
    this.step = Number(value);
    this.last = last;
    this.input.max = String(last);
    this.input.valueAsNumber = this.step;
    this.back.disabled = this.step === 0;
    this.next.disabled = this.step === last;
  }
}

const KINDS = { switch: Switch, slider: Slider, player: Player };

export class Controls extends Follower {
  /** @type {(Switch | Slider | Player)[]} */
  made = [];
  madeFor = "";

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel }) {
    super(parent, channel, element("div", { className: "ol-controls" }));
  }

  /** @param {View | null} view */
  draw(view) {
    const { channel } = this;
    const controls = view?.controls;
    if (!controls) return;
    const names = [this.route, ...controls.map(({ name }) => name)].join();
    if (names !== this.madeFor) {
      this.madeFor = names;
      this.made = controls.map((control) => new KINDS[control.kind](control, channel));
      this.node.replaceChildren(...this.made.map(({ node }) => node));
    } else if (channel.isPreviewing || channel.waiting.length) {
      return; // the view is older than what the user's hand has set
    }
    for (const [i, control] of controls.entries()) this.made[i].show(control);
  }
}
