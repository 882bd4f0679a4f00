// The list of stories with what is done, and the hand-in file of a student who was set homework.
import { button, element } from "./assets.js";
import { saveFile } from "./download.js";

const PRACTICE =
  "Send the file to your teacher. It holds your name, and your attempts and hints with their times. This is for " +
  "practice, not for exams.";
const STORAGE =
  "Your answers are stored only in this browser. Safari erases them after a week without a visit, or when it quits " +
  "if this page is inside another site. To go on after that, or on another computer, open your hand-in file here.";
const UNREACHABLE =
  "The app cannot be reached, so the file would lack what you did last. Keep this tab open: the download starts as " +
  "soon as the app is back.";
const WAITING = "Waiting for the app to add what you did last. The download starts then.";
// One byte more than a hand-in may have is enough for the engine to refuse a larger file.
const MOST_BYTES = 2_000_001;

export class Contents {
  list = element("div");
  name = element("input", { type: "text", maxLength: 100, autocomplete: "name" });
  save = button("Download my hand-in", "", () => this.download());
  saveStatus = element("p", { role: "status", hidden: true });
  practice = element("p", {}, PRACTICE);
  handIn = element(
    "div",
    { className: "ol-hand-in" },
    element("label", {}, "Your name", this.name),
    this.save,
    this.saveStatus,
    this.practice,
  );
  /** @type {HTMLInputElement} */
  file = element("input", { type: "file", hidden: true, onchange: () => this.reopen() });
  storage = element(
    "div",
    { className: "ol-hand-in" },
    element("p", {}, STORAGE),
    button("Open my hand-in", "", () => this.file.click()),
    this.file,
  );
  /** @type {HTMLDialogElement} */
  node = element(
    "dialog",
    { className: "ol-download ol-contents", ariaLabel: "Contents" },
    element("form", { method: "dialog" }, this.handIn, this.storage, this.list, element("button", {}, "Close")),
  );
  /** @type {StoryContents | undefined} */
  contents;
  listed = "";
  isSaveWanted = false;

  /** @param {import("./channel.js").Channel} channel */
  constructor(channel) {
    this.channel = channel;
    this.saveStatus.dataset.tone = "warning";
    this.node.addEventListener("click", ({ target }) => target === this.node && this.node.close());
    this.name.addEventListener("input", () => {
      this.save.disabled = !this.name.value.trim();
      channel.send({ type: "student", value: this.name.value.trim() });
    });
    this.name.addEventListener(
      "keydown",
      (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && event.preventDefault(),
    );
  }

  async reopen() {
    const [file] = this.file.files ?? [];
    if (!file) return;
    this.channel.send({ type: "hand-in file", value: await file.slice(0, MOST_BYTES).text() });
    this.file.value = "";
    this.node.close();
  }

  /** Save the hand-in. It must hold the latest name and answers, so it waits until the engine has all events. */
  download() {
    const file = this.contents?.handIn;
    this.isSaveWanted = this.channel.waiting.length > 0;
    this.saveStatus.hidden = !this.isSaveWanted;
    const status = this.channel.post ? WAITING : UNREACHABLE;
    if (this.saveStatus.textContent !== status) this.saveStatus.textContent = status;
    if (file && !this.isSaveWanted) saveFile(new Blob([file.content], { type: "application/json" }), file.name);
  }

  /**
   * @param {StoryContents} contents
   * @param {string} current
   */
  show(contents, current) {
    this.contents = contents;
    // The name decides whose hand-in may be added to these answers, so it is needed without homework too.
    this.handIn.hidden = !contents.handIn && !contents.hasAnswers;
    this.save.hidden = !contents.handIn;
    this.practice.hidden = !contents.handIn;
    this.node.classList.toggle("ol-no-homework", !contents.handIn);
    if (document.activeElement !== this.name && !this.channel.waiting.length) this.name.value = contents.student;
    this.save.disabled = !this.name.value.trim();
    if (this.isSaveWanted) this.download();
    const listed = JSON.stringify([contents.stories, contents.otherHomework, current]);
    if (listed === this.listed) return;
    this.listed = listed;
    const rows = contents.stories.flatMap((story, i) => [
      story.group === contents.stories[i - 1]?.group ? "" : element("h2", {}, story.group),
      this.row(story, current),
    ]);
    const others = contents.otherHomework.map((homework) => this.homeworkRow(homework));
    const heading = others.length ? element("h2", {}, "Other homework that you have begun") : "";
    this.list.replaceChildren(heading, ...others, ...rows);
  }

  /** @param {StoryContents["otherHomework"][number]} homework */
  homeworkRow({ title, query }) {
    const open = button(title, "", () => {
      this.channel.send({ type: "open homework", value: query });
      this.node.close();
    });
    return element("div", { className: "ol-entry" }, open);
  }

  /**
   * @param {StoryContents["stories"][number]} story
   * @param {string} current
   */
  row({ name, title, progress, isBegun }, current) {
    const send = (/** @type {string} */ type) => {
      this.channel.send({ type, lesson: name });
      this.node.close();
    };
    const open = Object.assign(
      button(title, "", () => send("place")),
      { ariaCurrent: name === current ? "true" : null },
    );
    const again = button("Start again", "", () => {
      if (again.textContent === "Ask every task anew?") send("start again");
      again.textContent = again.textContent === "Start again" ? "Ask every task anew?" : "Start again";
    });
    return element("div", { className: "ol-entry" }, open, element("span", {}, progress), isBegun ? again : "");
  }
}
