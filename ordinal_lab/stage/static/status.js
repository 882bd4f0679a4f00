// The one bar for a job's progress, for trouble with the connection or the storage, and for work that was lost.
import { button, element } from "./assets.js";

const NOT_STORED =
  "This browser is not storing all of your work: it is full, or forbids it. Before you leave the page, save your " +
  "scene, deck or hand-in as a file.";

export class Status {
  warning = element("span");
  dismiss = button("Dismiss", "", () => this.channel.send({ type: "dismiss" }));
  text = element("span");
  bar = element("progress", { max: 1, ariaLabel: "Progress" });
  action = button("", "", () => this.channel.send({ type: this.channel.job?.isStopped ? "go on" : "stop" }));
  node = element(
    "div",
    { className: "ol-status", role: "status", hidden: true },
    this.warning,
    this.dismiss,
    this.text,
    this.bar,
    this.action,
  );
  trouble = "";
  hasStorageFailed = false;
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

  /** @param {boolean} hasFailed */
  reportStorage(hasFailed) {
    this.hasStorageFailed = hasFailed;
    this.draw();
  }

  draw() {
    const { node, bar, action, trouble } = this;
    const job = trouble ? null : this.channel.job;
    const { losses } = this.channel;
    const warning = (this.hasStorageFailed ? [...losses, NOT_STORED] : losses).join(" ");
    const shown = JSON.stringify([trouble, job, warning]);
    if (shown === this.shown) return;
    this.shown = shown;
    node.hidden = !(trouble || job || warning);
    node.dataset.tone = trouble || warning || job?.isStopped ? "warning" : "";
    this.warning.textContent = warning;
    this.warning.hidden = !warning;
    this.dismiss.hidden = losses.length === 0;
    this.text.textContent = job ? `${job.title}${job.text ? `: ${job.text}` : "…"}` : trouble;
    this.text.hidden = !(job || trouble);
    bar.hidden = !job || job.isStopped;
    action.hidden = !job;
    const label = job?.isStopped ? "Go on" : "Stop";
    if (action.textContent !== label) action.textContent = label;
    if (typeof job?.share === "number") bar.value = job.share;
    else bar.removeAttribute("value");
  }
}
