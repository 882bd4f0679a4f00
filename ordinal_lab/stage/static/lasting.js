// What outlasts the tab: a deck, answers and homework. Each kind of part is an entry of its own in localStorage.

const PREFIX = "ordinal-lab:";

/** @returns {string[]} */
const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

export class Lasting {
  /** @type {Record<string, string> | null} What this tab had last. */
  known = null;

  /** All of it as one piece of kept work, for a new tab to start from; null if there is none. */
  get state() {
    try {
      const documents = keys().map((key) => JSON.parse(localStorage[key]));
      return documents.length
        ? JSON.stringify({ ...documents[0], parts: documents.flatMap(({ parts }) => parts) })
        : null;
    } catch {
      return null; // the browser's settings forbid storage
    }
  }

  /**
   * Only what this tab has changed is written, so that an idle or reloaded tab never undoes the work of another.
   * @param {Record<string, string>} entries
   * @param {boolean} isNewTab then its first entries are the stored ones, with what its address has changed
   * @returns {boolean} whether the browser took it
   */
  keep(entries, isNewTab) {
    const { known } = this;
    this.known = entries;
    try {
      for (const [name, text] of Object.entries(entries)) {
        const isChanged = known ? known[name] !== text : isNewTab || !localStorage[PREFIX + name];
        if (isChanged) localStorage[PREFIX + name] = text;
      }
      return true;
    } catch {
      return false;
    }
  }

  clear() {
    try {
      for (const key of keys()) localStorage.removeItem(key);
    } catch {
      // Then nothing was stored.
    }
  }
}
