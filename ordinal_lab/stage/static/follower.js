// A piece that shows part of one page's view, and is drawn again at each update.

export class Follower {
  listeners = new AbortController();
  /** @type {string | undefined} */
  route;

  /**
   * @param {HTMLElement} parent
   * @param {import("./channel.js").Channel} channel
   * @param {HTMLElement} node
   */
  constructor(parent, channel, node) {
    this.channel = channel;
    this.node = node;
    parent.append(node);
    channel.addEventListener("update", () => this.draw(channel.viewOf(this.route)), { signal: this.listeners.signal });
  }

  /** @param {PieceOptions} options */
  update({ route }) {
    this.route = route;
    this.draw(this.channel.viewOf(route));
  }

  /** @param {View | null} _view */
  draw(_view) {}

  destroy() {
    this.listeners.abort();
  }
}
