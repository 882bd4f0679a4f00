// The browser's copy of the work, for every host. docs/formats.md says where each part of it lies.
import { FileStore } from "./stored-files.js";

/** @typedef {{state: string, files: string[], token?: string}} TabWork */
/** @typedef {{text: string | null, basedOn: string | null}} Write */
/** @typedef {{timesCleared: number, writes: Record<string, Write>, tab?: TabWork}} StoreUpdate */
/**
 * `folder` is the path of the app or site, and keeps two courses on one host name apart. A page that `isEmbedded`
 * shares its tab with others, so it stores only what lasts. `token` names the tab to a server.
 * @typedef {{folder: string, isEmbedded?: boolean, token?: string, post(message: object): void,
 *   fetchFile(digest: string): Promise<Blob | undefined>, onChange(): void}} StoreHost
 */

// Format 1 had one key for the tab's work, and one for each kind of lasting part, whatever the folder.
const FORMAT_1_TAB = "ordinal-lab";
const FORMAT_1_PREFIX = "ordinal-lab:";
const RETRY_MS = 5000;

/**
 * Return the entries of localStorage whose keys have this prefix, by the rest of their keys.
 * @param {string} prefix
 * @returns {Record<string, string>}
 */
function entriesUnder(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return Object.fromEntries(keys.map((key) => [key.slice(prefix.length), localStorage[key]]));
  } catch {
    return {}; // the browser's settings forbid storage
  }
}

/**
 * Set a key, or remove it if the text is null. Return whether the browser allowed that.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {string | null} text
 */
function tryWriting(storage, key, text) {
  try {
    if (text === null) window[storage].removeItem(key);
    else window[storage].setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

export class Store {
  /** @type {TabWork | null} */
  tab = null;
  isTabUnwritten = false;
  /** @type {Record<string, string>} The lasting entries as the engine was last told of them. */
  reported = {};
  /** @type {Map<string, string | null>} What this tab last wrote to each entry. */
  written = new Map();
  /** @type {Map<string, string | null>} Those writes that the browser has refused so far. */
  unwritten = new Map();
  timesCleared = Number.POSITIVE_INFINITY;
  hasAskedToPersist = false;

  /** @param {StoreHost} host */
  constructor(host) {
    this.host = host;
    this.tabKey = `ordinal-lab ${host.folder}`;
    this.prefix = `${this.tabKey} `;
    this.files = new FileStore(host.fetchFile, host.onChange);
    if (!host.isEmbedded) this.readTab();
    /** The token of this tab before it was reloaded. */
    this.earlierToken = this.tab?.token;
    this.files.deleteUnused(this.tab?.files ?? []);
    // A tab that was frozen in the background has missed the storage events.
    for (const type of ["storage", "pageshow", "visibilitychange"]) window.addEventListener(type, () => this.report());
    setInterval(() => this.hasFailed && this.retry(), RETRY_MS);
  }

  readTab() {
    try {
      const text = sessionStorage.getItem(this.tabKey) ?? sessionStorage.getItem(FORMAT_1_TAB);
      const tab = JSON.parse(text ?? "null");
      if (tab && !Array.isArray(tab.files)) tab.files = this.files.takeFromFormat1(tab.files);
      this.tab = tab;
    } catch {
      // The browser's settings forbid storage.
    }
  }

  /** Whether any of the work is not stored, because the browser is full or forbids it. */
  get hasFailed() {
    return this.isTabUnwritten || this.unwritten.size > 0 || this.files.failed.size > 0;
  }

  get isWriting() {
    return this.files.queued > 0;
  }

  /** The lasting entries, by name. One that could not be written counts as if it had been. */
  get entries() {
    const entries = entriesUnder(this.prefix);
    for (const [name, text] of this.unwritten) {
      if (text === null) delete entries[name];
      else entries[name] = text;
    }
    return entries;
  }

  /** Return all that is stored but the files, for the greeting that begins a connection. */
  greeting() {
    this.reported = this.entries;
    const isFirstVisit = Object.keys(this.reported).length === 0;
    return { tab: this.tab?.state, entries: this.reported, format1: isFirstVisit ? entriesUnder(FORMAT_1_PREFIX) : {} };
  }

  /** Tell the engine of the entries that have changed, in this tab or in another. */
  report() {
    const { entries, reported } = this;
    const changed = Object.keys({ ...reported, ...entries }).filter((name) => entries[name] !== reported[name]);
    if (changed.length === 0) return;
    this.reported = entries;
    this.host.post({ entries: Object.fromEntries(changed.map((name) => [name, entries[name] ?? null])) });
  }

  /** @param {StoreUpdate} update */
  update({ timesCleared, writes, tab }) {
    if (timesCleared > this.timesCleared) this.clear();
    this.timesCleared = timesCleared;
    if (tab && !this.host.isEmbedded) {
      this.tab = { ...tab, token: this.host.token };
      this.writeTab();
      this.files.keep(tab.files);
    }
    if (Object.keys(writes).length > 0) this.writeEntries(writes);
    this.host.onChange();
  }

  writeTab() {
    tryWriting("sessionStorage", FORMAT_1_TAB, null);
    this.isTabUnwritten = !tryWriting("sessionStorage", this.tabKey, JSON.stringify(this.tab));
  }

  /**
   * An entry that another tab has changed meanwhile is left alone. The engine hears of it, merges, and writes again.
   * @param {Record<string, Write>} writes
   */
  writeEntries(writes) {
    const { entries } = this;
    for (const [name, { text, basedOn }] of Object.entries(writes)) {
      const current = entries[name] ?? null;
      if (current === basedOn || current === this.written.get(name)) this.writeEntry(name, text);
    }
    this.report();
    if (!this.hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    this.hasAskedToPersist = true;
  }

  /**
   * @param {string} name
   * @param {string | null} text
   */
  writeEntry(name, text) {
    this.written.set(name, text);
    if (tryWriting("localStorage", this.prefix + name, text)) this.unwritten.delete(name);
    else this.unwritten.set(name, text);
  }

  retry() {
    if (this.isTabUnwritten) this.writeTab();
    for (const [name, text] of this.unwritten) this.writeEntry(name, text);
    this.files.retry();
    this.host.onChange();
  }

  clear() {
    for (const prefix of [this.prefix, FORMAT_1_PREFIX]) {
      for (const name of Object.keys(entriesUnder(prefix))) tryWriting("localStorage", prefix + name, null);
    }
    this.written.clear();
    this.unwritten.clear();
    this.files.clear();
    this.report();
  }
}
