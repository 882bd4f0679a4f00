// The verdict above a chart. It is here, and not a Streamlit element, so that it can follow a drag.
import { button, element } from "./assets.js";

export class Banner {
  headline = element("strong");
  reason = element("span");
  message = element("div", { className: "ol-message", role: "status" }, element("p", {}, this.headline, " ", this.reason));

  constructor(channel) {
    this.offer = button("", "", () => channel.send(this.event));
    this.node = element("div", { className: "ol-verdict" }, this.message, this.offer);
  }

  update(verdict, offer) {
    // Writing even the same text has the page laid out again, which slows a drag.
    const shown = JSON.stringify([verdict, offer]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.node.hidden = !verdict;
    if (!verdict) return;
    this.node.dataset.tone = verdict.tone;
    this.headline.textContent = `${verdict.headline}:`;
    this.reason.textContent = verdict.reason;
    this.offer.hidden = !offer;
    this.offer.textContent = offer?.label;
    this.event = offer?.event;
  }
}
