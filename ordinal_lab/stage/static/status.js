// The one bar for a job's progress, with Stop, and for trouble with the connection.
import { button, element } from "./assets.js";

export class Status {
  text = element("span");
  bar = element("progress", { max: 1, ariaLabel: "Progress" });
  action = button("", "", () => this.channel.send({ type: this.channel.job?.isStopped ? "go on" : "stop" }));
  node = element("div", { className: "ol-status", role: "status", hidden: true }, this.text, this.bar, this.action);
  trouble = "";
  shown = "";

  /** @param {import("./channel.js").Channel} channel */
  constructor(channel) {
    this.channel = channel;
    channel.addEventListener("update", () => this.draw());
  }

  /** @param {string} trouble the host's words, which take the place of the job's; empty once it is over */
  report(trouble) {
    this.trouble = trouble;
    this.draw();
  }

  draw() {
    const { node, bar, action, trouble } = this;
    const job = trouble ? null : this.channel.job;
    const shown = JSON.stringify([trouble, job]);
    if (shown === this.shown) return;
    this.shown = shown;
    node.hidden = !(trouble || job);
    node.dataset.tone = trouble || job?.isStopped ? "warning" : "";
    this.text.textContent = job ? `${job.title}${job.text ? `: ${job.text}` : "…"}` : trouble;
    bar.hidden = !job || job.isStopped;
    action.hidden = !job;
    const label = job?.isStopped ? "Go on" : "Stop";
    if (action.textContent !== label) action.textContent = label;
    if (typeof job?.share === "number") bar.value = job.share;
    else bar.removeAttribute("value");
  }
}
