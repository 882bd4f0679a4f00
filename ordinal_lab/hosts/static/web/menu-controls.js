// The kinds of control that only menus have. The site draws them itself, where the app has Streamlit's widgets.
import { Picks, Toggles } from "./choice-controls.js";
import { fileOpener, pasteBox } from "./file-controls.js";
import { image, SHOWN_KINDS } from "./shown-controls.js";
import { button, element } from "./stage/assets.js";
import { ControlRow, Field, KINDS } from "./stage/controls.js";
import { ShareButtons } from "./stage/share.js";

/** @typedef {import("../../../stage/static/channel.js").Channel} Channel */
/** @typedef {{go(route: string): void, post(message: object): void, closeMenus(): void}} MenuHost */
/** @typedef {{node: HTMLElement, show(control: Control): void}} Drawn */
/** @typedef {Record<string, (control: Control, channel: Channel) => Drawn>} Kinds */

/**
 * @param {HTMLElement} node
 * @returns {Drawn}
 */
const unchanging = (node) => ({ node, show() {} });

/**
 * @param {Channel} channel
 * @returns {Drawn}
 */
function linkForm(channel) {
  const node = element("div");
  const buttons = new ShareButtons(node, { channel });
  const snippet = element("input", { type: "text", readOnly: true, onfocus: () => snippet.select() });
  const embedding = element("label", {}, "To embed it in a page", snippet);
  node.append(embedding);
  return {
    node,
    show({ value }) {
      const embedded = new URL(location.href);
      embedded.searchParams.set("embed", "1");
      const source = embedded.href.replaceAll("&", "&amp;");
      snippet.value = `<iframe src="${source}" title="Ordinal Lab" width="100%" height="640" allowfullscreen></iframe>`;
      embedding.hidden = !value; // it would show other points
      buttons.update({ canLink: Boolean(value) });
    },
  };
}

/**
 * @param {Channel} channel
 * @returns {Drawn}
 */
function clearingForm(channel) {
  const clear = () => confirm("Clear all your work on this site?") && channel.send({ type: "forget" });
  return unchanging(button("Clear my work", "Your scenes, answers and homework in this browser", clear));
}

/**
 * The engine makes the QR code only when its menu is opened.
 * @param {Channel} channel
 * @param {MenuHost} host
 */
function qrForm(channel, host) {
  const row = new ControlRow(channel, "site-column", SHOWN_KINDS);
  row.node.addEventListener("qr code", (/** @type {CustomEvent} */ { detail }) => row.show(detail));
  row.node.id = "qr-code";
  new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && host.post({ qrCode: true })).observe(row.node);
  return unchanging(row.node);
}

/** @type {Record<string, (channel: Channel, host: MenuHost) => Drawn>} The site leaves out any other form. */
const FORMS = { link: linkForm, "my work": clearingForm, "stored work": clearingForm, "qr code": qrForm };

/**
 * Return a menu's title, with its controls folded under it.
 * @param {import("../../../stage/static/controls.js").ControlRow} row
 * @returns {Drawn & {title: HTMLElement}}
 */
function folded(row) {
  const title = element("summary");
  const node = element("details", {}, title, row.node);
  return {
    node,
    title,
    show({ label, controls = [] }) {
      title.textContent = label;
      row.show(controls);
      node.hidden = controls.length > 0 && controls.every(({ kind, name }) => kind === "form" && !FORMS[name]);
    },
  };
}

/**
 * Return the makers of the controls in a column, where a menu is a section that the engine opens and closes.
 * @param {MenuHost} host
 */
export function columnKinds(host) {
  /** @type {Kinds} */
  const kinds = {
    ...KINDS,
    ...SHOWN_KINDS,
    number: (control, channel) => new Field({ ...control, kind: "text" }, channel),
    list: (control, channel) => KINDS.list({ ...control, is_titled: true }, channel),
    several: (control, channel) => new Toggles(control, channel),
    picks: (_, channel) => new Picks(channel),
    file: (control, channel) => unchanging(fileOpener(control, channel, host.closeMenus)),
    paste: (control, channel) => unchanging(pasteBox(control, channel)),
    form: ({ name }, channel) => FORMS[name]?.(channel, host) ?? unchanging(element("span", { hidden: true })),
    download: ({ label }) => unchanging(button(label, "", () => host.post({ download: label }))),
    "page link": ({ name, label, help = "" }) => unchanging(button(label, help, () => host.go(name))),

    button(control, channel) {
      const drawn = KINDS.button(control, channel);
      if (control.style) drawn.node.className = `site-${control.style}`;
      if (control.closesMenu) drawn.node.addEventListener("click", host.closeMenus);
      return drawn;
    },

    row(_, channel) {
      const row = new ControlRow(channel, "site-row", kinds);
      return { node: row.node, show: ({ controls = [] }) => row.show(controls) };
    },

    card(_, channel) {
      const column = new ControlRow(channel, "site-column", kinds);
      const frame = element("div");
      return {
        node: element("div", { className: "site-card" }, frame, column.node),
        show({ picture, controls = [] }) {
          frame.replaceChildren(picture ? image(picture) : "");
          column.show(controls);
        },
      };
    },

    menu({ name }, channel) {
      const section = folded(new ControlRow(channel, "site-column", kinds));
      const node = /** @type {HTMLDetailsElement} */ (section.node);
      node.className = "site-section";
      section.title.onclick = () => channel.send({ type: "section", name, value: !node.open });
      return {
        node,
        show(control) {
          section.show(control);
          node.open = Boolean(control.value);
        },
      };
    },
  };
  return kinds;
}

/**
 * Return the makers of the controls in the header, where a menu drops down.
 * @param {MenuHost} host
 * @returns {Kinds}
 */
export function headerKinds(host) {
  const inside = columnKinds(host);
  return {
    ...inside,
    menu(_, channel) {
      const menu = folded(new ControlRow(channel, "site-menu site-column", inside));
      menu.node.setAttribute("name", "menu");
      return menu;
    },
  };
}
