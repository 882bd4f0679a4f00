// The static host's page: it places the stage's pieces, and carries their messages to the engine's worker.
import { base64Of } from "./file-controls.js";
import { Frame } from "./frame.js";
import { element } from "./stage/assets.js";
import { saveFile } from "./stage/download.js";
import { Stage } from "./stage/stage.js";
import { blobOf } from "./stage/stored-files.js";

/** @typedef {{worker: Worker, workerFailure: Promise<unknown>}} Engine index.html starts it before all else. */
/** @typedef {{title: string, hasPicture: boolean, beside: string, picture_share: number}} PageLayout */
/**
 * `first` names the pages' opening views, which the export has worked out.
 * @typedef {{app: string, runtime: string, pages: Record<string, PageLayout>, first: string[], lacks: string,
 *   themes: Host["assets"]["themes"]}} Manifest
 */

/**
 * @param {URL} root
 * @param {Manifest} site
 * @returns {Host}
 */
function staticHost(root, { app, runtime, themes }) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const at = (/** @type {string} */ path) => new URL(path, root).href;
  return {
    assets: { plotly: at(`${runtime}/plotly-gl2d.min.js`), style: at(`${app}/stage/canvas.css`), themes },
    theme: () => (dark.matches ? "dark" : "light"),
    onThemeChange: (listener, signal) => dark.addEventListener("change", listener, { signal }),
  };
}

class Site {
  main = element("main");
  isEmbedded = ["1", "true"].includes(new URLSearchParams(location.search).get("embed") ?? "");
  /** @type {Piece[]} */
  pieces = [];
  route = "";
  isLive = false;
  /** @type {object[]} What waits for Python. */
  unsent = [];
  /** @type {Map<string, Blob>} The files of the work, by their digests. */
  files = new Map();

  /**
   * @param {URL} root
   * @param {Manifest} manifest
   * @param {Engine} engine
   */
  constructor(root, manifest, { worker, workerFailure }) {
    this.worker = worker;
    this.workerFailure = workerFailure;
    this.root = root;
    this.manifest = manifest;
    this.stage = new Stage(staticHost(root, manifest));
    this.stage.address.routes = Object.keys(manifest.pages);
    this.store = this.stage.openStore({
      folder: root.pathname,
      isEmbedded: this.isEmbedded,
      post: (/** @type {object} */ message) => this.isLive && this.post(message),
      fetchFile: async (/** @type {string} */ digest) => this.files.get(digest),
      onChange: () => this.showState(),
    });
    const host = {
      go: (/** @type {string} */ route) => this.go(route),
      post: (/** @type {object} */ message) => this.post(message),
    };
    this.frame = new Frame(this.stage, { ...manifest, root }, host);
    window.addEventListener("popstate", () => this.follow());
    document.addEventListener("ordinal-lab-turned", () => scrollTo(0, 0));
    this.stage.channel.addEventListener("update", () => this.showState());
  }

  /** The site's own folder may be named like a page. */
  get addressedRoute() {
    const { address } = this.stage;
    return location.pathname.replace(/index\.html$/, "") === this.root.pathname ? address.routes[0] : address.route;
  }

  get query() {
    const query = new URLSearchParams(this.stage.address.query);
    query.delete("embed");
    return query.toString();
  }

  async start() {
    const { root, manifest, stage, frame, store } = this;
    const style = element("link", { rel: "stylesheet", href: new URL(`${manifest.app}/site.css`, root) });
    const styled = new Promise((onload, onerror) => document.head.append(Object.assign(style, { onload, onerror })));
    const route = this.addressedRoute;
    const isOpening = !store.tab && this.query === "" && manifest.first.includes(`first/${route}`);
    const first = isOpening ? fetch(new URL(`${manifest.app}/first/${route}`, root)) : null;
    await Promise.all([stage.ready, styled]);
    const paint = () => Object.assign(document.body.dataset, { theme: stage.host.theme() });
    stage.host.onThemeChange(paint, undefined);
    paint();
    document.body.className = "ol-themed";
    document.documentElement.classList.toggle("site-embedded", this.isEmbedded);
    document.body.replaceChildren(frame.header, frame.notices, this.main, frame.footer, stage.status.node);
    this.place(route);
    const response = await first;
    if (response?.ok) frame.show(stage.channel.receive(await response.arrayBuffer()));
    await this.startEngine();
  }

  async startEngine() {
    const { root, stage, store } = this;
    const place = { root: root.href, route: this.route, query: this.query };
    /** @type {Record<string, string>} */
    const files = {};
    for (const [digest, blob] of await store.files.readAll(store.tab?.files ?? []))
      files[digest] = await base64Of(blob);
    const fail = (/** @type {string} */ cause) =>
      stage.status.report(
        `Python could not start: ${cause}. Reload the page. If that does not help, try another browser, or ask the site's owner to copy the whole folder again.`,
      );
    const progress = (/** @type {number} */ share) => {
      stage.channel.job = {
        title: "Starting Python in your browser",
        text: "",
        share,
        isStopped: false,
        isNeeded: true,
      };
      stage.channel.announce();
    };
    this.workerFailure.then(() => fail("one of its files is missing"));
    this.worker.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) this.receive(data);
      else if (data.failure) fail(data.failure);
      else if (data.isLive) {
        this.isLive = true;
        const hello = { ...place, stored: store.greeting(), files };
        for (const message of [{ hello }, ...this.unsent]) this.post(message);
        stage.channel.connect((/** @type {object} */ message) => this.post(message));
        stage.channel.askNext();
      } else progress(data.share);
    };
    this.worker.postMessage("The page listens.");
    progress(0);
  }

  /** @param {object} message */
  post(message) {
    if (this.isLive) this.worker.postMessage(message);
    else this.unsent.push(message);
  }

  /** @param {ArrayBuffer} bytes */
  receive(bytes) {
    const { channel, address } = this.stage;
    const message = channel.receive(bytes);
    if (message.type === "download") saveFile(blobOf(message.content), message.name);
    if (message.type === "qr code")
      document.getElementById("qr-code")?.dispatchEvent(new CustomEvent("qr code", { detail: message.controls }));
    if (message.type !== "update") return;
    this.hasAnswered = true;
    if (!channel.waiting.length && !this.isEmbedded)
      address.write({ ...message, route: message.route === this.addressedRoute ? address.route : "" });
    this.frame.show(message);
    for (const [digest, text] of Object.entries(message.contents)) this.files.set(digest, blobOf(text));
    for (const digest of this.files.keys()) {
      if (message.store.tab && !message.store.tab.files.includes(digest)) this.files.delete(digest);
    }
    this.store.update(message.store);
    if (message.destination && message.destination !== this.route) this.go(message.destination);
    this.showState();
  }

  showState() {
    const { channel, status } = this.stage;
    const isSettled = this.hasAnswered && !channel.waiting.length && !this.store.isWriting;
    const state = !isSettled ? "busy" : channel.job && !channel.job.isStopped ? "working" : "idle";
    if (status.node.dataset.state !== state) status.node.dataset.state = state;
    document.documentElement.classList.toggle("site-starting", !this.hasAnswered);
  }

  /** @param {string} route */
  go(route) {
    if (route === this.route) return;
    if (!this.isEmbedded)
      history.pushState(null, "", new URL(route === this.stage.address.routes[0] ? "" : `${route}/`, this.root));
    this.place(route);
    this.stage.channel.send({ type: "address", route, query: "" });
  }

  follow() {
    this.place(this.addressedRoute);
    this.stage.channel.send({ type: "address", route: this.route, query: this.query });
  }

  /** @param {string} route */
  place(route) {
    if (route === this.route) return;
    this.route = route;
    const { title, hasPicture, beside, picture_share } = this.manifest.pages[route];
    document.title = `${title} · Ordinal Lab`;
    for (const piece of this.pieces) piece.destroy?.();
    const names = hasPicture ? ["controls", "what-if", "chart", beside, "grid", "details"].filter(Boolean) : [];
    const slots = names.map((name) => element("div", { className: `site-${name}` }));
    const options = {
      route,
      height: "var(--picture)",
      isCompact: Boolean(beside),
      description: "The objects and the model.",
    };
    Object.assign(this.main.dataset, { route, beside });
    this.main.style.setProperty("--picture-share", `${100 * picture_share}%`);
    this.frame.below.show([]);
    this.main.replaceChildren(...slots, this.frame.below.node);
    this.pieces = names.map((piece, i) => {
      const made = this.stage.mount(piece, slots[i]);
      made.update({ piece, ...options });
      return made;
    });
  }
}

/**
 * @param {URL} root
 * @param {Manifest} manifest
 * @param {Engine} engine
 */
export const start = (root, manifest, engine) => new Site(root, manifest, engine).start();
