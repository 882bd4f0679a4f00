// The stage's line to the engine. Events wait until they are acknowledged, and so outlast a lost connection.
import { fromBytes } from "./figure.js";

/** Dispatches "update" when anything that it holds has changed, and "preview" with a view as its detail. */
export class Channel extends EventTarget {
  /** @type {(StageEvent & {number: number})[]} */
  waiting = [];
  count = 0;
  route = "";
  /** @type {View | null} */
  view = null;
  /** @type {JobStatus | null} */
  job = null;
  /** @type {string[]} Notices of work that could not be restored. */
  losses = [];
  /** @type {((message: object) => void) | null} */
  post = null;
  isPreviewing = false;
  isPreviewInFlight = false;
  /** @type {StageEvent | null} */
  nextPreview = null;

  /** @param {((message: object) => void) | null} post null while there is no connection */
  connect(post) {
    this.post = post;
    this.isPreviewInFlight = false;
    for (const event of this.waiting) post?.({ event });
    this.announce();
  }

  /** @param {StageEvent} event */
  send(event) {
    // The number comes first, so that a server can read it from an event that it refuses to parse.
    const numbered = { number: ++this.count, route: this.route, ...event };
    this.waiting.push(numbered);
    this.post?.({ event: numbered });
    this.endPreview();
  }

  /**
   * Ask what an event would give. One is in flight, and of those that queue up only the last is asked.
   * @param {StageEvent} event
   */
  preview(event) {
    this.isPreviewing = true;
    this.nextPreview = event;
    if (!this.isPreviewInFlight) this.askNext();
  }

  askNext() {
    this.isPreviewInFlight = Boolean(this.nextPreview && this.post);
    if (this.nextPreview) this.post?.({ preview: this.nextPreview });
    this.nextPreview = null;
  }

  endPreview() {
    this.isPreviewing = false;
    this.nextPreview = null;
    this.announce();
  }

  /**
   * Returns the message, of which the host reads its own parts.
   * @param {ArrayBuffer} bytes
   */
  receive(bytes) {
    const message = fromBytes(bytes);
    const view = message.view && { ...message.view, numbers: message.numbers };
    if (message.type === "preview") {
      this.askNext(); // the engine works on the next move while this one is painted
      if (view && this.isPreviewing) this.dispatchEvent(new CustomEvent("preview", { detail: view }));
    } else if (message.type === "update") {
      this.waiting = this.waiting.filter(({ number }) => number > message.acknowledged);
      this.route = message.route;
      this.job = message.job;
      this.losses = message.losses ?? [];
      if (view !== undefined) this.view = view;
      this.announce();
    }
    return message;
  }

  /** @param {string | undefined} route */
  viewOf(route) {
    return route === this.route ? this.view : null;
  }

  announce() {
    this.dispatchEvent(new Event("update"));
  }
}
