// What the static site shows around the stage: its pages, menus, notices and Share.
import { button, element } from "./stage/assets.js";
import { ControlRow } from "./stage/controls.js";

/**
 * What engine.py adds to an update.
 * @typedef {{route: string, notices: string[], remark: string, unlinked: string | null, downloads: string[],
 *   menus: Record<string, Control[]>, sharing: Control[], offers: Control[]}} FrameUpdate
 */

/**
 * @param {string} title
 * @param {...(Node | string)} contents
 */
const menu = (title, ...contents) =>
  element(
    "details",
    { name: "menu" },
    element("summary", {}, title),
    element("div", { className: "site-menu ol-bar" }, ...contents),
  );

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export class Frame {
  links = element("nav", { ariaLabel: "Pages" });
  menus = element("div", { className: "site-menus" });
  notices = element("div", { className: "site-notices", role: "status" });
  downloads = element("div", { className: "site-downloads" });
  about = element("p");
  link = element("input", { type: "text", readOnly: true, onfocus: () => this.link.select() });
  snippet = element("input", { type: "text", readOnly: true, onfocus: () => this.snippet.select() });
  opener = element("label", {}, "Open a scene file");
  shownDownloads = "";

  /**
   * @param {import("../../../stage/static/stage.js").Stage} stage
   * @param {{root: URL, pages: Record<string, string>, lacks: string, grid: HTMLElement}} site
   * @param {{go(route: string): void, post(message: object): void}} host
   */
  constructor({ channel }, { root, pages, lacks, grid }, host) {
    this.host = host;
    for (const [route, title] of Object.entries(pages)) {
      const onclick = (/** @type {Event} */ event) => {
        event.preventDefault();
        host.go(route);
      };
      this.links.append(element("a", { href: new URL(`${route}/`, root), onclick, name: route }, title));
    }
    this.rows = Object.fromEntries(
      ["Data", "Model", "Layers"].map((title) => [title, new ControlRow(channel, "site-controls")]),
    );
    this.sharing = new ControlRow(channel, "site-controls");
    this.offers = new ControlRow(channel, "ol-bar");
    this.opener.append(
      element("input", {
        type: "file",
        onchange: (/** @type {Event} */ { target }) => this.open(/** @type {HTMLInputElement} */ (target)),
      }),
    );
    const present = button("Present", "", () => {
      channel.send({ type: "present", value: true });
      this.close();
    });
    const copies = [
      element("label", {}, "Link", this.link),
      element("label", {}, "To embed it in a page", this.snippet),
    ];
    const forget = button(
      "Clear my work",
      "Your scenes, answers and homework in this browser",
      () => confirm("Clear all your work on this site?") && channel.send({ type: "forget" }),
    );
    const share = menu("Share", this.about, this.sharing.node, ...copies, this.downloads, this.opener, present, forget);
    share.addEventListener("toggle", () => this.writeLinks());
    const own = Object.entries(this.rows).map(([title, row]) => menu(title, row.node, title === "Model" ? grid : ""));
    this.menus.append(...own, share);
    const leave = button("Stop presenting", "", () => channel.send({ type: "present", value: false }));
    this.header = element("header", {}, element("h1", {}, "Ordinal Lab"), this.links, this.menus);
    this.leave = element("div", { className: "site-leave ol-bar" }, leave);
    this.footer = element(
      "footer",
      {},
      `${lacks} `,
      element("a", { href: new URL("licences/VERSIONS.txt", root) }, "What it is made of"),
    );
    window.addEventListener(
      "pointerdown",
      ({ target }) => this.menus.contains(/** @type {Node} */ (target)) || this.close(),
    );
    window.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  close() {
    for (const each of this.menus.children) each.open = false;
  }

  /** @param {HTMLInputElement} input */
  async open(input) {
    const [file] = input.files ?? [];
    if (!file) return;
    this.host.post({ file: { name: file.name, content: await base64Of(file) } });
    input.value = "";
    this.close();
  }

  writeLinks() {
    const embedded = new URL(location.href);
    embedded.searchParams.set("embed", "1");
    this.link.value = location.href;
    this.snippet.value = `<iframe src="${embedded.href.replaceAll("&", "&amp;")}" title="Ordinal Lab" width="100%" height="640" allowfullscreen></iframe>`;
  }

  /** @param {FrameUpdate} update */
  show({ route, notices, remark, unlinked, downloads, menus, sharing, offers }) {
    for (const link of this.links.children) link.ariaCurrent = link.name === route ? "page" : null;
    for (const [title, row] of Object.entries(this.rows)) {
      row.node.closest("details").hidden = !menus[title];
      row.show(menus[title] ?? []);
    }
    this.sharing.show(sharing);
    this.offers.show(offers);
    this.about.textContent = unlinked
      ? `${unlinked}. To pass this scene on, save its scene file.`
      : "The link holds exactly what this page shows.";
    this.opener.hidden = !downloads.length;
    if (downloads.join() !== this.shownDownloads) {
      this.shownDownloads = downloads.join();
      this.downloads.replaceChildren(
        ...downloads.map((label) => button(label, "", () => this.host.post({ download: label }))),
      );
    }
    this.notices.replaceChildren(
      ...notices.map((text) => element("p", { className: "site-notice" }, text)),
      remark && element("p", {}, remark),
      offers.length ? this.offers.node : "",
    );
    this.writeLinks();
  }
}
