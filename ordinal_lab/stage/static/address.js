// The address bar. The engine says what it should hold, and hears of Back and Forward.

export class Address {
  /** @type {string[]} The first is that of the bare address. */
  routes = [];
  changes = -1;

  get route() {
    const last =
      location.pathname
        .replace(/\/(index\.html)?$/, "")
        .split("/")
        .at(-1) ?? "";
    return this.routes.includes(last) ? last : this.routes[0];
  }

  /** The link's parameters. A long link has them after "#". */
  get query() {
    const fragment = location.hash.includes("=") ? location.hash.slice(1) : "";
    // No link is this long, and the server refuses a longer message.
    return new URLSearchParams(`${location.search}&${fragment}`).toString().slice(0, 150_000);
  }

  /**
   * A change by the user gets an entry in the history. Filling in a page's bare address does not, or Back would stop
   * there and seem to do nothing.
   * @param {{route: string, address: string, separator: string, changes: number}} update
   */
  write({ route, address, separator, changes }) {
    if (route !== this.route) return;
    const isChange = changes !== this.changes && this.changes >= 0 && this.query !== "";
    this.changes = changes;
    const isInPlace = separator === "?" || location.search === "";
    if (isInPlace && new URLSearchParams(address).toString() === this.query) return;
    try {
      history[isChange ? "pushState" : "replaceState"](history.state, "", `${location.pathname}${separator}${address}`);
    } catch {
      // Browsers refuse more than a few changes a second. The next update writes it.
    }
  }
}
