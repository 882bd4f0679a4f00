// The verdict above a chart. It is here, and not a Streamlit element, so that it can follow a drag.
import { button, element } from "./assets.js";
import { write } from "./write.js";

const LONG_LETTERS = 215;

export class Banner {
  headline = element("strong");
  reason = element("span");
  message = element(
    "div",
    { className: "ol-message", role: "status", tabIndex: 0 },
    element("p", {}, this.headline, " ", this.reason),
  );
  buttons = element("div", { className: "ol-offers" });
  node = element("div", { className: "ol-verdict" }, this.message, this.buttons);
  shownVerdict = "";
  shownOffers = "";

  /** @param {import("./channel.js").Channel} channel */
  constructor(channel) {
    this.channel = channel;
  }

  /**
   * Writing even the same text has the page laid out again, which slows a drag.
   * @param {Verdict | undefined} verdict
   */
  say(verdict) {
    const shown = JSON.stringify(verdict ?? null);
    if (shown === this.shownVerdict) return;
    this.shownVerdict = shown;
    if (this.node.hidden !== !verdict) this.node.hidden = !verdict;
    if (!verdict) return;
    if (this.node.dataset.tone !== verdict.tone) this.node.dataset.tone = verdict.tone;
    write(this.headline, `${verdict.headline}:`);
    write(this.reason, verdict.reason);
    this.message.classList.toggle("ol-long", verdict.reason.length > LONG_LETTERS);
  }

  /** @param {Offer[]} offers */
  offer(offers) {
    if (JSON.stringify(offers) === this.shownOffers) return;
    this.shownOffers = JSON.stringify(offers);
    const focused = [...this.buttons.children].indexOf(document.activeElement);
    this.buttons.replaceChildren(
      ...offers.map(({ label, event }) => button(label, "", () => this.channel.send(event))),
    );
    this.buttons.hidden = !offers.length;
    if (focused >= 0) (this.buttons.children[focused] ?? this.message).focus({ preventScroll: true });
  }
}
