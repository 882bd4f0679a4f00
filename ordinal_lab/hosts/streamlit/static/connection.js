// The stage's transport under Streamlit: a WebSocket that reconnects, hands the work back, and asks for reruns.
import { closeConnectionDialogs, isPageLink, isScriptRunning } from "./internals.js";

/** @typedef {{session: string, route: string, routes: string[], run: number}} Mounted */
/**
 * What conversation.py adds to an update for this host.
 * @typedef {{route: string, address: string, separator: string, changes: number, runs: number, isStale: boolean,
 *   store: import("../../../stage/static/store.js").StoreUpdate}} HostUpdate
 */

const ROOT = new URL(".", document.baseURI);
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
const RERUN_RETRY_MS = 1500;
const LEAVING_MS = 5000;
const SILENCE_MS = 30_000;
const LOST = "No connection to the server. Your work is kept, and the page will go on by itself once it is back.";
const NEVER = "Cannot reach the server's live connection yet. A proxy must pass the WebSocket api/drag.";

export class Connection {
  token = Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  /** @type {Mounted | undefined} */
  mounted;
  rerun = () => {};
  /** @type {WebSocket | undefined} */
  socket;
  /** @type {HostUpdate | undefined} */
  latest;
  isLive = false;
  failures = 0;
  rerunTimer = 0;
  silenceTimer = 0;
  leavingUntil = 0;

  /** @param {import("../../../stage/static/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.channel = stage.channel;
    this.address = stage.address;
    this.store = stage.openStore({
      folder: ROOT.pathname,
      token: this.token,
      post: (/** @type {object} */ message) => this.post(message),
      fetchFile: (/** @type {string} */ digest) => this.fetchFile(digest),
      onChange: () => this.showState(),
    });
    closeConnectionDialogs();
    this.channel.addEventListener("update", () => this.showState());
    const leave = () => {
      this.leavingUntil = performance.now() + LEAVING_MS;
    };
    window.addEventListener("click", ({ target }) => isPageLink(target) && leave(), { capture: true });
    window.addEventListener("popstate", () => {
      if (this.address.route !== this.mounted?.route) leave();
      this.channel.send({ type: "address", route: this.address.route, query: this.address.query });
    });
  }

  /**
   * @param {Mounted} mounted
   * @param {() => void} rerun
   */
  update(mounted, rerun) {
    const isNewSession = mounted.session !== this.mounted?.session;
    if (mounted.route !== this.mounted?.route) this.leavingUntil = 0;
    this.mounted = mounted;
    this.rerun = rerun;
    this.address.routes = mounted.routes;
    if (!this.socket) this.connect();
    else if (isNewSession && this.isLive) this.post({ session: mounted.session });
    this.writeAddress();
    this.showState();
  }

  /** @param {object} message */
  post(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  connect() {
    const url = new URL(`api/drag?token=${this.token}`, document.baseURI).href.replace(/^http/, "ws");
    this.socket = Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
    this.socket.onopen = () => this.greet(Boolean(this.store.tab?.files.length));
    this.socket.onmessage = ({ data }) => this.receive(data);
    this.socket.onclose = () => this.reconnect();
  }

  reconnect() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.isLive = false;
    setTimeout(() => this.connect(), Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures++));
    this.channel.connect(null);
  }

  /**
   * Only a page that has just loaded follows its address. Later the address only mirrors the work.
   * @param {boolean} hasFiles whether the server must ask for the stored files, if it no longer has the work
   */
  greet(hasFiles) {
    const { mounted, store, address } = this;
    const place = { root: ROOT.href, route: mounted?.route, query: this.latest ? "" : address.query };
    this.greeted = mounted?.session;
    const stored = store.greeting();
    this.post({ hello: { session: this.greeted, earlier: store.earlierToken, hasFiles, stored, ...place } });
  }

  /** @param {string} digest */
  fileUrl(digest) {
    return new URL(`api/kept/${this.token}/${digest}`, document.baseURI);
  }

  /** @param {string} digest */
  async fetchFile(digest) {
    const response = await fetch(this.fileUrl(digest));
    return response.ok ? response.blob() : undefined;
  }

  /** Send the stored files to a server that no longer has them. It names any that it then lacks. */
  async handBackFiles() {
    for (const [digest, blob] of await this.store.files.readAll(this.store.tab?.files ?? [])) {
      await fetch(this.fileUrl(digest), { method: "PUT", body: blob });
    }
  }

  /** @param {ArrayBuffer} bytes */
  receive(bytes) {
    clearTimeout(this.silenceTimer);
    this.silenceTimer = 0;
    const { socket } = this;
    const message = this.channel.receive(bytes);
    if (message.type === "update") this.follow(message);
    if (message.type !== "hand back") return;
    this.handBackFiles().then(
      () => socket === this.socket && this.greet(false),
      () => socket?.close(),
    );
  }

  /** @param {HostUpdate} update */
  follow(update) {
    const { latest } = this;
    this.store.update(update.store);
    this.latest = update;
    if (!this.isLive) {
      this.isLive = true;
      this.failures = 0;
      if (this.greeted !== this.mounted?.session) this.post({ session: this.mounted?.session });
      this.channel.connect((message) => this.post(message));
    }
    this.writeAddress();
    if (!update.isStale || update.runs !== latest?.runs) {
      clearInterval(this.rerunTimer);
      this.rerunTimer = 0;
    }
    if (update.isStale && !this.rerunTimer) this.askForRerun();
    this.showState();
  }

  /** Streamlit's own socket may be down, or about to begin a new session, so the request is repeated. */
  askForRerun() {
    const ask = () => {
      if (this.isLive && !isScriptRunning()) this.rerunUnlessLeaving();
    };
    this.rerunTimer = window.setInterval(ask, RERUN_RETRY_MS);
    this.rerunUnlessLeaving();
  }

  /** Until Streamlit has answered a change of page, a rerun names the old page, and would bring it back. */
  rerunUnlessLeaving() {
    if (performance.now() > this.leavingUntil) this.rerun();
  }

  writeAddress() {
    if (this.latest && !this.channel.waiting.some(({ type }) => type === "address")) this.address.write(this.latest);
  }

  showState() {
    const { channel, latest, store, isLive } = this;
    const offline = latest ? LOST : this.failures > 2 ? NEVER : "";
    this.stage.status.report(isLive ? "" : offline);
    // A laptop that wakes can hold a socket that is dead without knowing it.
    if (isLive && channel.waiting.length && !this.silenceTimer) {
      this.silenceTimer = window.setTimeout(() => this.isLive && this.reconnect(), SILENCE_MS);
    }
    const isDrawn = isLive && latest && !latest.isStale && latest.runs >= (this.mounted?.run ?? 0);
    const isSettled = isDrawn && !channel.waiting.length && !store.isWriting;
    const state = !isSettled ? "busy" : channel.job && !channel.job.isStopped ? "working" : "idle";
    if (this.stage.status.node.dataset.state !== state) this.stage.status.node.dataset.state = state;
  }
}
