// The stage in a notebook's output. Its files come from the kernel, and are loaded as blobs.

const POLL_MS = 300;
const SILENCE_MS = 8000;
const SILENCE = "No answer from Python. Wait for other cells to finish, or run this one again.";

/** @typedef {{files: Record<string, string>, plotly: string, themes: Host["assets"]["themes"]}} Sources */
/**
 * @typedef {{send(content: object): void, on(name: string, listener: Function): void,
 *   off(name: string, listener: Function): void}} Model
 */

/** @param {Sources} sources */
async function load({ files, plotly, themes }) {
  const blob = (/** @type {string} */ text, type = "text/javascript") =>
    URL.createObjectURL(new Blob([text], { type }));
  /** @type {Record<string, string>} */
  const urls = {};
  /** @type {(name: string) => string} */
  const urlOf = (name) => {
    urls[name] ??= blob(files[name].replace(/from "\.\/([\w-]+\.js)"/g, (_, other) => `from "${urlOf(other)}"`));
    return urls[name];
  };
  const { Stage } = await import(urlOf("stage.js"));
  // A notebook may have a module loader, which would take Plotly from the global scope.
  const assets = {
    plotly: blob(`(function (define) {${plotly}\n}).call(window);`),
    style: blob(files["canvas.css"], "text/css"),
    themes,
  };
  return { Stage, assets };
}

/** @returns {"light" | "dark"} */
const theme = () => (document.body.matches('[data-jp-theme-light="false"], .vscode-dark') ? "dark" : "light");

/**
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
function onThemeChange(listener, signal) {
  const observer = new MutationObserver(listener);
  observer.observe(document.body, { attributeFilter: ["class", "data-jp-theme-light"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {{model: Model, el: HTMLElement}} widget */
function render({ model, el }) {
  const [view, ending] = [String(Math.random()), new AbortController()];
  const page = /** @type {{ordinalLab?: ReturnType<typeof load>}} */ (window);
  const [notices, holder] = [document.createElement("p"), document.createElement("div")];
  let silence = 0;
  let poll = 0;
  /** @param {object} message */
  const post = (message) => {
    silence ||= window.setTimeout(() => notices.replaceChildren(SILENCE), SILENCE_MS);
    model.send({ view, message });
  };
  /** @type {import("../../stage/static/stage.js").Stage} */
  let stage;
  /** @type {Piece[]} */
  let pieces = [];
  const begin = async (/** @type {ReturnType<typeof load>} */ loading) => {
    const { Stage, assets } = await loading;
    stage = new Stage({ assets, theme, onThemeChange });
    await stage.ready;
    pieces = ["controls", "what-if", "chart", "grid", "details"].map((piece) => {
      const made = stage.mount(piece, holder);
      made.update({ piece, route: "playground", height: "440px", description: "The objects and the model." });
      return made;
    });
    holder.append(stage.status.node);
    post({ hello: true });
    stage.channel.connect(post);
  };
  /** @type {(content: {view: string, isSources?: boolean}, buffers: DataView<ArrayBuffer>[]) => void} */
  const receive = (content, [{ buffer, byteOffset, byteLength }]) => {
    if (content.view !== view) return;
    const bytes = buffer.slice(byteOffset, byteOffset + byteLength);
    clearTimeout(silence);
    silence = 0;
    if (notices.textContent === SILENCE) notices.replaceChildren();
    if (content.isSources) {
      page.ordinalLab ??= load(JSON.parse(new TextDecoder().decode(bytes)));
      begin(page.ordinalLab);
    } else {
      const message = stage.channel.receive(bytes);
      if (message.type !== "update") return;
      notices.textContent = message.notices.join(" ");
      clearTimeout(poll);
      if (message.hasJob) poll = window.setTimeout(() => post({}), POLL_MS);
    }
  };
  const paint = () => Object.assign(holder.dataset, { theme: theme() });
  // JupyterLab would take the keys that move an object for its own commands.
  Object.assign(holder.dataset, { lmSuppressShortcuts: "true" });
  holder.className = "ol-themed";
  holder.append(notices);
  el.append(holder);
  paint();
  onThemeChange(paint, ending.signal);
  model.on("msg:custom", receive);
  if (page.ordinalLab) begin(page.ordinalLab);
  else post({ sources: true });
  return () => {
    ending.abort();
    model.off("msg:custom", receive);
    for (const piece of pieces) piece.destroy?.();
    post({ bye: true });
    clearTimeout(silence);
    clearTimeout(poll);
  };
}

export default { render };
