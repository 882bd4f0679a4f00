// The controls that the picture follows while they are held, and that can be played.
import { button, element } from "./assets.js";

/** @typedef {import("./channel.js").Channel} Channel */

const STEP_MS = 900;
const SWEEP_MS = 380;
const SPRING_STEPS = 40;
const LEAST_NAMED_SHARE = 0.22;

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

/** A button that sends one value after another, each once the last has been shown. */
class PlayButton {
  timer = 0;

  /**
   * @param {Channel} channel
   * @param {{name: string, label: string, interval: number}} control
   * @param {(isFirst: boolean) => number | undefined} next
   */
  constructor(channel, { name, label, interval }, next) {
    this.label = label;
    const advance = (isFirst = false) => {
      if (channel.waiting.length || channel.isPreviewing) return;
      const value = this.node.isConnected ? next(isFirst) : undefined;
      if (value === undefined) this.pause();
      else channel.send({ type: name, value, isPassing: !isFirst }); // Back need not retrace every step
    };
    this.node = button("", "", () => {
      if (this.timer) return this.pause();
      this.node.textContent = "Pause";
      this.timer = window.setInterval(() => channel.job?.isNeeded || advance(), interval);
      advance(true);
    });
    this.pause();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.node.textContent = this.label;
  }
}

/** Its value can be typed too. A track whose steps have a `tone` is coloured by it. */
export class Slider {
  /** @type {Option[]} */
  options = [];
  /** @type {number[]} */
  played = [];
  value = 0;
  isTyping = false;
  bands = element("div", { className: "ol-bands", ariaHidden: "true" });

  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label, played }, channel) {
    this.input = rangeInput(channel, label, (place) => ({ type: name, value: this.options[place].value }));
    this.box = element("input", { type: "text", inputMode: "decimal", ariaLabel: `${label}: type a value` });
    const next = (/** @type {boolean} */ isFirst) =>
      this.played.find((value) => value > this.value) ?? (isFirst ? this.played[0] : undefined);
    this.play = played && new PlayButton(channel, { name, label: "Play", interval: SWEEP_MS }, next);
    this.input.addEventListener("input", () => {
      this.play?.pause();
      this.write();
    });
    this.box.addEventListener("focus", () => this.play?.pause());
    this.box.addEventListener("input", () => {
      this.isTyping = true;
    });
    this.box.addEventListener("change", () => channel.send({ type: name, value: this.box.value }));
    for (const type of ["change", "blur"]) {
      this.box.addEventListener(type, () => {
        this.isTyping = false;
      });
    }
    const track = element("div", { className: "ol-track" }, element("small", {}, label), this.bands, this.input);
    this.node = element("div", { className: "ol-group ol-slider" }, track, this.box, this.play?.node ?? "");
  }

  /** @param {Control} control */
  show({ value, options = [], played = [], help = "", isAwaited = false }) {
    Object.assign(this, { options, played, value });
    this.node.title = help;
    this.input.max = String(options.length - 1);
    this.input.valueAsNumber = options.findIndex((option) => option.value === value);
    this.bands.classList.toggle("ol-outdated", isAwaited);
    if (!isAwaited) this.colour();
    this.write();
  }

  /** Each step has the part of the track in which a click lands on it. */
  colour() {
    const { options } = this;
    const starts = options.flatMap(({ tone }, i) => (tone && tone !== options[i - 1]?.tone ? [i] : []));
    const bands = starts.map((start, i) => {
      const end = starts[i + 1] ?? options.length;
      const steps = end - start - (Number(start === 0) + Number(end === options.length)) / 2;
      const band = element("span", {}, steps > LEAST_NAMED_SHARE * options.length ? options[start].help : "");
      band.style.flexGrow = String(steps);
      band.dataset.verdict = options[start].tone;
      return band;
    });
    this.bands.replaceChildren(...bands);
  }

  write() {
    const { value, label, help } = this.options[this.input.valueAsNumber];
    if (!this.isTyping) this.box.value = String(value);
    this.box.style.setProperty("--characters", String(this.box.value.length));
    this.input.ariaValueText = help ? `${label}: ${help}` : label;
  }
}

/** It only previews, and springs back to the middle. Its control's `value` is that of its upper end. */
export class Spring {
  reach = 1;
  title = element("span");

  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name }, channel) {
    /** @type {HTMLInputElement} */
    const input = element("input", { type: "range", min: -SPRING_STEPS, max: SPRING_STEPS, step: 2, value: 0 });
    const release = () => {
      input.valueAsNumber = 0;
      if (channel.isPreviewing) channel.endPreview();
    };
    input.addEventListener("input", () =>
      channel.preview({ type: name, value: (this.reach * input.valueAsNumber) / SPRING_STEPS }),
    );
    for (const type of ["pointerup", "touchend", "touchcancel"])
      input.addEventListener(type, () => setTimeout(release));
    input.addEventListener("blur", release);
    input.addEventListener("keydown", ({ key }) => ["Escape", "Enter", " "].includes(key) && release());
    const help = "Pull the threshold off its optimum. With the keyboard: the arrows pull, and Esc lets go.";
    this.node = element("label", { className: "ol-group ol-spring", title: help }, this.title, input);
  }

  /** @param {Control} control */
  show({ label, value }) {
    this.title.textContent = label;
    this.reach = Number(value);
  }
}

export class Player {
  step = 0;
  last = 0;

  /**
   * @param {Control} control
   * @param {Channel} channel
   */
  constructor({ name, label }, channel) {
    const following = (/** @type {boolean} */ isFirst) =>
      isFirst ? this.step % this.last : this.step < this.last ? this.step + 1 : undefined;
    const play = new PlayButton(channel, { name, label: `Play ${label}`, interval: STEP_MS }, following);
    const go = (/** @type {number} */ value) => {
      play.pause();
      channel.send({ type: name, value });
    };
    this.back = button("Back", "The step before", () => go(this.step - 1));
    this.next = button("Next", "The next step", () => go(this.step + 1));
    this.input = rangeInput(channel, `Steps of ${label}`, (value) => ({ type: name, value }));
    this.input.addEventListener("input", () => play.pause());
    this.node = element("div", { className: "ol-group ol-slider" }, this.back, play.node, this.next, this.input);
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
