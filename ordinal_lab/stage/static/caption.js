// The sentences under a chart: any notes, and one about the scene or about the selected object, with its buttons.
import { button, element } from "./assets.js";
import { keepingFocus, rankList } from "./toolbar.js";

export class Caption {
  text = element("p", { className: "ol-hint", tabIndex: 0 });
  buttons = element("div", { className: "ol-bar ol-selection" });
  line = element("div", { className: "ol-caption", hidden: true }, this.text, this.buttons);
  notes = element("div", { role: "status" });
  node = element("div", { className: "ol-under" }, this.notes, this.line);
  shown = "";
  shownNotes = "";

  /** @param {import("./channel.js").Channel} channel */
  constructor(channel) {
    this.channel = channel;
  }

  /** @param {Partial<View>} view */
  show({ hint = "", editor, story, tools = [], notes = [] }) {
    this.showNotes(notes);
    const canChange = Boolean(editor?.enabled && !editor.moveOnly);
    const text = story ? "" : hint; // a story shows the hint among its own text
    const shown = JSON.stringify([text, canChange, editor?.selected, editor?.map, editor?.loss, editor?.ranks]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.text.textContent = text;
    this.line.hidden = !text && !(story && canChange);
    this.line.classList.toggle("ol-explains", Boolean(editor?.selected?.isClicked || editor?.loss) && !tools.length);
    keepingFocus(this.buttons, () => this.buttons.replaceChildren(...(editor ? this.actions(editor, canChange) : [])));
  }

  /** @param {Note[]} notes */
  showNotes(notes) {
    if (JSON.stringify(notes) === this.shownNotes) return;
    this.shownNotes = JSON.stringify(notes);
    const made = notes.map(({ verdict: { tone, headline, reason }, offers }) => {
      const text = element("p", {}, element("strong", {}, `${headline}:`), " ", reason);
      const buttons = offers.map(({ label, event }) => button(label, label, () => this.channel.send(event)));
      const note = element("div", { className: "ol-note ol-bar" }, text, ...buttons);
      note.dataset.tone = tone;
      return note;
    });
    made[0]?.append(this.closeButton());
    this.notes.classList.toggle("ol-unread", made.length > 0);
    keepingFocus(this.notes, () => this.notes.replaceChildren(...made));
  }

  /** Return the button that lets the notes scroll away with the picture. On a phone they cover part of the plane. */
  closeButton() {
    const close = () => this.notes.classList.remove("ol-unread");
    const about = "Move the notes below the picture";
    return Object.assign(button("✕", about, close), { className: "ol-close", ariaLabel: about });
  }

  /**
   * @param {Editor} editor
   * @param {boolean} canChange
   */
  actions(editor, canChange) {
    if (!editor.selected) return [];
    const { index, rank } = editor.selected;
    /** @type {(label: string, title: string, event: StageEvent) => HTMLElement} */
    const action = (label, title, event) => button(label, title, () => this.channel.send(event));
    const actions = [];
    if (editor.loss === false && !editor.moveOnly) {
      const about = "Draw what TFM and FFM would charge this object at each score";
      actions.push(action("Its loss", about, { type: "loss", value: index }));
    }
    if (typeof editor.map === "boolean" && !editor.moveOnly) {
      const about = "Shade the plane by the verdict that TFM would get if this object stood there";
      const map = action("Verdict map", about, { type: "map", value: !editor.map });
      actions.push(Object.assign(map, { ariaPressed: String(editor.map) }));
    }
    if (canChange) {
      const setRank = (/** @type {number} */ chosen) => this.channel.send({ type: "rank", index, rank: chosen });
      actions.push(rankList(editor, `Change its ${editor.noun}`, rank, setRank));
      actions.push(action("Remove", "Remove it (Delete)", { type: "remove", index }));
    }
    return [...actions, action("✕", "Deselect (Esc)", { type: "select", index: null })];
  }
}
