// What the static site shows around the stage: its pages, the page's menus, and notices.
import { columnKinds, headerKinds } from "./menu-controls.js";
import { element } from "./stage/assets.js";
import { ControlRow } from "./stage/controls.js";

/**
 * What engine.py adds to an update.
 * @typedef {{route: string, refusal: string, notices: string[], menus: Control[], below: Control[],
 *   isPresented: boolean}} FrameUpdate
 */

export class Frame {
  links = element("nav", { ariaLabel: "Pages" });
  notices = element("div", { className: "site-notices", role: "status" });
  refusal = "";

  /**
   * @param {import("../../../stage/static/stage.js").Stage} stage
   * @param {{root: URL, pages: Record<string, {title: string}>, lacks: string}} site
   * @param {{go(route: string): void, post(message: object): void}} host
   */
  constructor({ channel }, { root, pages, lacks }, host) {
    for (const [route, { title }] of Object.entries(pages)) {
      const onclick = (/** @type {Event} */ event) => {
        event.preventDefault();
        host.go(route);
      };
      this.links.append(element("a", { href: new URL(`${route}/`, root), onclick, name: route }, title));
    }
    const menuHost = { ...host, closeMenus: () => this.closeMenus() };
    this.menus = new ControlRow(channel, "site-menus ol-bar", headerKinds(menuHost));
    this.below = new ControlRow(channel, "site-below site-column ol-bar", columnKinds(menuHost));
    this.header = element("header", {}, element("h1", {}, "Ordinal Lab"), this.links, this.menus.node);
    const versions = element("a", { href: new URL("licences/VERSIONS.txt", root) }, "What it is made of");
    this.footer = element("footer", {}, `${lacks} `, versions);
    window.addEventListener("pointerdown", ({ target }) => this.menus.node.contains(target) || this.closeMenus());
    window.addEventListener("keydown", ({ key }) => key === "Escape" && this.closeMenus());
  }

  closeMenus() {
    for (const menu of this.menus.node.querySelectorAll('details[name="menu"]')) menu.open = false;
  }

  /** @param {FrameUpdate} update */
  show({ route, refusal, notices, menus, below, isPresented }) {
    for (const link of this.links.children) link.ariaCurrent = link.name === route ? "page" : null;
    this.menus.show(menus);
    this.below.show(below);
    const texts = refusal ? [refusal, ...notices] : notices;
    this.notices.replaceChildren(...texts.map((text) => element("p", { className: "site-notice" }, text)));
    if (refusal && refusal !== this.refusal) {
      this.closeMenus(); // one could cover it
      this.notices.scrollIntoView({ block: "nearest" });
    }
    this.refusal = refusal;
    document.documentElement.classList.toggle("site-presented", isPresented);
  }
}
