// The story player: a step's text and task beside the picture for a reader, or as a caption above it for a room.
import { button, element } from "./assets.js";
import { listenToClicker, toggleFullScreen } from "./clicker.js";
import { Contents } from "./contents.js";
import { ControlRow } from "./controls.js";
import { Follower } from "./follower.js";
import { actionRow, written } from "./prose.js";

const LEAST_FIT = 0.55;

export class StoryPlayer extends Follower {
  /** @type {Story | undefined} */
  story;
  shown = "";
  place = element("span", { className: "ol-place" });
  steps = element("div", { className: "ol-steps", role: "group", ariaLabel: "Steps" });
  body = element("div", { className: "ol-body", tabIndex: 0 });
  after = element("div", { role: "status" });
  notes = element("aside", { className: "ol-notes", ariaLabel: "Notes" });
  hint = element("p", { className: "ol-prose" });
  entry = element("input", { type: "text", maxLength: 60, autocomplete: "off", ariaLabel: "Your answer" });

  /**
   * @param {HTMLElement} parent
   * @param {import("./stage.js").Stage} stage
   */
  constructor(parent, { channel }) {
    super(parent, channel, element("div", { className: "ol-story" }));
    this.contents = new Contents(channel);
    this.controls = new ControlRow(channel, "ol-controls");
    this.list = button("Contents", "", () => this.contents.node.showModal());
    this.back = button("Back", "", () => this.turn(-1));
    this.next = button("Next", "", () => this.turn(1));
    this.extras = element(
      "span",
      { className: "ol-group ol-extras" },
      button("Notes", "N", () => this.toggleNotes()),
      button("Full screen", "F", toggleFullScreen),
    );
    const bar = element(
      "nav",
      { className: "ol-turning", ariaLabel: "This story" },
      this.list,
      this.extras,
      this.place,
      this.back,
      this.next,
    );
    this.node.append(
      bar,
      this.steps,
      this.body,
      this.controls.node,
      this.hint,
      this.after,
      this.notes,
      this.contents.node,
    );
    listenToClicker(this, this.listeners.signal);
    window.addEventListener("resize", () => this.fit(), { signal: this.listeners.signal });
    const resizer = new ResizeObserver(() => this.shareHeight());
    resizer.observe(this.body);
    this.listeners.signal.addEventListener("abort", () => resizer.disconnect());
  }

  isPresented() {
    return Boolean(this.story?.isPresented) && this.node.isConnected;
  }

  /** @param {number} value */
  turn(value) {
    this.channel.send({ type: "turn", value, isPassing: this.isPresented() });
  }

  toggleNotes() {
    this.node.classList.toggle("ol-with-notes");
  }

  /** @param {View | null} view */
  draw(view) {
    const story = view?.story;
    if (!story) return;
    const isNewStep = story.name !== this.story?.name || story.part !== this.story?.part;
    const wasShown = Boolean(this.story);
    this.story = story;
    this.controls.show(story.isPresented ? [] : (view.controls ?? []));
    this.hint.textContent = story.isPresented ? "" : (view.hint ?? "");
    if (story.contents) this.contents.show(story.contents, story.name);
    const shown = JSON.stringify({ ...story, contents: Boolean(story.contents?.handIn) });
    if (shown === this.shown) return;
    this.shown = shown;
    if (isNewStep) this.entry.value = "";
    this.fill(story);
    if (isNewStep && wasShown) this.node.dispatchEvent(new Event("ordinal-lab-turned", { bubbles: true }));
    else if (!isNewStep && !story.isPresented)
      this.body.querySelector(".ol-task [data-tone]:not(button *)")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Story} story */
  fill(story) {
    const { channel, body, steps } = this;
    const focused =
      [body, this.after, steps].find((each) => each.contains(document.activeElement)) && document.activeElement;
    this.node.classList.toggle("ol-presented", story.isPresented);
    this.list.textContent = story.contents?.handIn ? "Homework" : "Contents";
    this.place.textContent = `${story.part} of ${story.count}`;
    this.next.textContent = story.next ?? "Next";
    this.next.disabled = !story.next;
    this.back.disabled = !story.hasBack;
    this.next.classList.toggle("ol-primary", ["solved", "no task"].includes(story.states?.[story.part - 1] ?? ""));
    const marks = (story.states ?? []).map((state, i) => {
      const mark = button(state === "solved" ? "✓" : String(i + 1), "", () =>
        channel.send({ type: "place", lesson: story.name, part: i + 1 }),
      );
      mark.dataset.state = state;
      return Object.assign(mark, {
        ariaLabel: `Step ${i + 1}: ${state}`,
        ariaCurrent: i + 1 === story.part ? "step" : null,
      });
    });
    steps.replaceChildren(element("span", {}, story.story), ...marks);
    body.replaceChildren(
      story.title && element("h2", {}, story.title),
      written(story.text),
      ...story.tasks.map((task) => this.task(task)),
    );
    this.after.replaceChildren(...story.remarks.map((each) => written(each)), actionRow(story.actions, channel));
    this.notes.replaceChildren(...(story.notes ? [element("b", {}, "Notes"), written(story.notes)] : []));
    if (focused) (focused === this.entry && this.entry.isConnected ? this.entry : body).focus({ preventScroll: true });
    this.fit();
  }

  /** @param {StoryTask} task */
  task({ ask, options = [], entry, isOpen, remarks, actions }) {
    const { channel } = this;
    const choices = options.map((option, i) => {
      const choice = button(written({ ...option, tone: "" }, "span"), "", () =>
        channel.send({ type: "answer", value: String(i + 1) }),
      );
      choice.dataset.answer = option.tone;
      return Object.assign(choice, { disabled: !isOpen });
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      channel.send({ type: "answer", value: this.entry.value });
    };
    this.entry.placeholder = entry === "objects" ? "such as 2, 5" : "a number";
    const form =
      entry && !this.isPresented()
        ? element("form", { className: "ol-actions", onsubmit }, this.entry, element("button", {}, "Check"))
        : "";
    const row = choices.length ? element("div", { className: "ol-actions ol-options" }, ...choices) : "";
    const said = element("div", { role: "status" }, ...remarks.map((each) => written(each)));
    return element(
      "div",
      { className: "ol-task" },
      written(ask),
      row,
      form,
      said,
      this.isPresented() ? "" : actionRow(actions, channel),
    );
  }

  /** Tell the page's style how high the caption is, so that the picture gets the rest of the window. */
  shareHeight() {
    if (!this.isPresented()) return;
    document.documentElement.style.setProperty("--ol-caption-height", `${this.body.offsetHeight}px`);
  }

  /** Shrink a long caption's type until it fits. One with a task has a fixed height, so an answer moves nothing. */
  fit() {
    const { body } = this;
    body.style.removeProperty("--fit");
    for (
      let fit = 0.95;
      this.isPresented() && fit >= LEAST_FIT && body.scrollHeight > body.clientHeight + 1;
      fit -= 0.05
    ) {
      body.style.setProperty("--fit", String(fit));
    }
    this.shareHeight();
  }
}
