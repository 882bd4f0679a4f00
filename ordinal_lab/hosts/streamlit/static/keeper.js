// The browser's copy of the work. The state stays with the tab, and its files in a database, under their digests.

const KEY = "ordinal-lab";
const FILES = "files";
const WEEK_MS = 7 * 24 * 3600 * 1000;

/** @typedef {{token: string, state: string, files: string[]}} Kept */

/**
 * @template Value
 * @param {IDBRequest<Value>} request
 * @returns {Promise<Value>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Ends only when the change has been written.
 * @template Value
 * @param {(store: IDBObjectStore) => IDBRequest<Value>} ask
 * @returns {Promise<Value>}
 */
async function withFiles(ask) {
  const opening = indexedDB.open(KEY, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(FILES, { keyPath: "digest" });
  const database = await answer(opening);
  const transaction = database.transaction(FILES, "readwrite");
  const request = ask(transaction.objectStore(FILES));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @returns {Kept | null} */
function readKept() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    return null; // the browser's settings forbid storage
  }
}

export class Keeper {
  kept = readKept();
  /** The token of this tab before it was reloaded. */
  earlier = this.kept?.token;
  /** @type {Set<string>} */
  stored = new Set();
  writing = Promise.resolve();
  unwritten = 0;
  hasFailed = false;
  /** All tabs share the database, so when one clears it the others store their own files again. */
  clearings = new BroadcastChannel(KEY);

  /**
   * @param {string} token
   * @param {() => void} onChange
   */
  constructor(token, onChange) {
    this.token = token;
    this.onChange = onChange;
    this.clearings.onmessage = () => {
      this.stored.clear();
      if (this.kept) this.keep(this.kept);
    };
    this.deleteUnused().catch(() => {});
  }

  /** @param {string} name */
  url(name) {
    return new URL(`api/kept/${this.token}/${name}`, document.baseURI);
  }

  async deleteUnused() {
    for (const { digest, used } of await withFiles((store) => store.getAll())) {
      const isUnused = Date.now() - used > WEEK_MS && !this.kept?.files.includes(digest);
      if (isUnused) await withFiles((store) => store.delete(digest));
    }
  }

  /** @param {() => Promise<unknown>} write */
  enqueue(write) {
    this.unwritten++;
    this.writing = this.writing.then(async () => {
      await write().catch(() => {
        this.hasFailed = true;
      });
      this.unwritten--;
      this.onChange();
    });
  }

  /** @param {{state: string, files: string[]}} work */
  keep({ state, files }) {
    this.kept = { token: this.token, state, files };
    this.hasFailed = false;
    try {
      sessionStorage.setItem(KEY, JSON.stringify(this.kept));
    } catch {
      this.hasFailed = true;
    }
    for (const digest of files.filter((each) => !this.stored.has(each))) {
      this.stored.add(digest);
      this.enqueue(() => this.store(digest));
    }
  }

  /** @param {string} digest */
  async store(digest) {
    let blob = (await withFiles((store) => store.get(digest)))?.blob;
    if (!blob) {
      const response = await fetch(this.url(digest)).catch(() => null);
      // It has left the work already, or the connection broke. If it is named again, it is fetched again.
      if (!response?.ok) return this.stored.delete(digest);
      blob = await response.blob();
    }
    return withFiles((store) => store.put({ digest, blob, used: Date.now() }));
  }

  /**
   * The server names any file that is missing, so only a broken connection is a failure.
   * @param {string | null} lasting what a new tab starts from
   */
  async handBack(lasting) {
    await this.writing;
    for (const digest of this.kept?.files ?? []) {
      const found = await withFiles((store) => store.get(digest)).catch(() => null);
      if (found) await fetch(this.url(digest), { method: "PUT", body: found.blob });
    }
    await fetch(this.url("state"), { method: "PUT", body: this.kept?.state ?? lasting });
  }

  clear() {
    this.stored.clear();
    this.enqueue(() => withFiles((store) => store.clear()).then(() => this.clearings.postMessage("cleared")));
  }
}
