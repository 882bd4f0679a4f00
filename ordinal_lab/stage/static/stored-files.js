// The files of the work, in a database that all tabs share, under their digests. Only store.js uses it.

const DATABASE = "ordinal-lab";
const FILES = "files";
const WEEK_MS = 7 * 24 * 3600 * 1000;

/**
 * Make one request of the database, and wait until its transaction has been written.
 * @template Value
 * @param {(store: IDBObjectStore) => IDBRequest<Value>} ask
 * @returns {Promise<Value>}
 */
async function withFiles(ask) {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(FILES, { keyPath: "digest" });
  await new Promise((resolve, reject) => {
    opening.onsuccess = resolve;
    opening.onerror = () => reject(opening.error);
  });
  const transaction = opening.result.transaction(FILES, "readwrite");
  opening.result.close(); // once the transaction is over
  const request = ask(transaction.objectStore(FILES));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} text in Base64 */
export const blobOf = (text) => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);

export class FileStore {
  /** @type {string[]} The files that this tab's work names. */
  wanted = [];
  /** @type {Set<string>} Those that are stored, or on their way. */
  handled = new Set();
  /** @type {Map<string, Blob>} Those that the database refused. They stay in memory, and are tried again. */
  failed = new Map();
  queue = Promise.resolve();
  queued = 0;
  /** When one tab clears the database, the others store their own files again. */
  clearings = new BroadcastChannel(DATABASE);

  /**
   * @param {(digest: string) => Promise<Blob | undefined>} fetchFile gives a file of the engine's, if it can
   * @param {() => void} onChange
   */
  constructor(fetchFile, onChange) {
    this.fetchFile = fetchFile;
    this.onChange = onChange;
    this.clearings.onmessage = () => {
      this.handled.clear();
      this.keep(this.wanted);
    };
  }

  /** @param {() => Promise<unknown>} work */
  enqueue(work) {
    this.queued++;
    this.queue = this.queue.then(async () => {
      await work().catch(() => {}); // a browser that forbids storage has nothing to delete
      this.queued--;
      this.onChange();
    });
  }

  /** @param {string[]} digests all files of the tab's work */
  keep(digests) {
    this.wanted = digests;
    for (const digest of this.failed.keys()) {
      if (digests.includes(digest)) continue;
      this.failed.delete(digest);
      this.handled.delete(digest);
    }
    for (const digest of digests.filter((each) => !this.handled.has(each))) {
      this.handled.add(digest);
      this.enqueue(() => this.fetchAndStore(digest));
    }
  }

  /** @param {string} digest */
  async fetchAndStore(digest) {
    const blob = (await this.read(digest)) ?? (await this.fetchFile(digest).catch(() => undefined));
    // Without a blob, the file has left the work or the connection broke. It is fetched again if it is named again.
    if (blob) await this.store(digest, blob);
    else this.handled.delete(digest);
  }

  /**
   * @param {string} digest
   * @param {Blob} blob
   */
  async store(digest, blob) {
    const put = (/** @type {Blob | ArrayBuffer} */ blob) =>
      withFiles((store) => store.put({ digest, blob, used: Date.now() }));
    try {
      // A private window of Safari stores no Blob, but does store its bytes.
      await put(blob).catch(async () => put(await blob.arrayBuffer()));
      this.failed.delete(digest);
    } catch {
      if (this.wanted.includes(digest)) this.failed.set(digest, blob);
      else this.handled.delete(digest);
    }
  }

  retry() {
    if (this.queued > 0) return;
    for (const [digest, blob] of this.failed) this.enqueue(() => this.store(digest, blob));
  }

  /**
   * @param {string} digest
   * @returns {Promise<Blob | undefined>}
   */
  async read(digest) {
    const found = this.failed.get(digest) ?? (await withFiles((store) => store.get(digest)).catch(() => null))?.blob;
    return found instanceof ArrayBuffer ? new Blob([found]) : found;
  }

  /**
   * Return those of these files that the browser has.
   * @param {string[]} digests
   */
  async readAll(digests) {
    await this.queue;
    /** @type {Map<string, Blob>} */
    const found = new Map();
    for (const digest of digests) {
      const blob = await this.read(digest);
      if (blob) found.set(digest, blob);
    }
    return found;
  }

  /**
   * Store the files that a static site of format 1 held inside the tab's work, and return their digests.
   * @param {Record<string, string>} texts in Base64
   */
  takeFromFormat1(texts) {
    this.wanted = Object.keys(texts);
    for (const [digest, text] of Object.entries(texts)) this.enqueue(() => this.store(digest, blobOf(text)));
    return this.wanted;
  }

  /** @param {string[]} spared */
  deleteUnused(spared) {
    this.enqueue(async () => {
      for (const { digest, used } of await withFiles((store) => store.getAll())) {
        if (Date.now() - used > WEEK_MS && !spared.includes(digest)) await withFiles((store) => store.delete(digest));
      }
    });
  }

  clear() {
    this.handled.clear();
    this.failed.clear();
    this.enqueue(() => withFiles((store) => store.clear()).then(() => this.clearings.postMessage("cleared")));
  }
}
