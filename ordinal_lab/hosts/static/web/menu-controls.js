// The kinds of control that only menus have. The site draws them itself, where the app has Streamlit's widgets.
import { button, element } from "./stage/assets.js";
import { ControlRow, Field, KINDS } from "./stage/controls.js";
import { ShareButtons } from "./stage/share.js";

/** @typedef {import("../../../stage/static/channel.js").Channel} Channel */
/** @typedef {{go(route: string): void, post(message: object): void, closeMenus(): void}} MenuHost */
/** @typedef {{node: HTMLElement, show(control: Control): void}} Drawn */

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
  node.append(element("label", {}, "To embed it in a page", snippet));
  return {
    node,
    show({ value }) {
      const embedded = new URL(location.href);
      embedded.searchParams.set("embed", "1");
      const source = embedded.href.replaceAll("&", "&amp;");
      snippet.value = `<iframe src="${source}" title="Ordinal Lab" width="100%" height="640" allowfullscreen></iframe>`;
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

/** @type {Record<string, (channel: Channel) => Drawn>} The site leaves out any other form. */
export const FORMS = { link: linkForm, "my work": clearingForm, "stored work": clearingForm };

/**
 * Return the makers of every kind of control.
 * @param {MenuHost} host
 */
export function menuKinds(host) {
  /** @type {Record<string, (control: Control, channel: Channel) => Drawn>} */
  const kinds = {
    ...KINDS,
    number: (control, channel) => new Field({ ...control, kind: "text" }, channel),
    list: (control, channel) => KINDS.list({ ...control, is_titled: true }, channel),
    form: ({ name }, channel) => FORMS[name]?.(channel) ?? unchanging(element("span", { hidden: true })),
    download: ({ label }) => unchanging(button(label, "", () => host.post({ download: label }))),
    "page link": ({ name, label, help = "" }) => unchanging(button(label, help, () => host.go(name))),

    button(control, channel) {
      const drawn = KINDS.button(control, channel);
      if (control.closesMenu) drawn.node.addEventListener("click", host.closeMenus);
      return drawn;
    },

    note() {
      const node = element("p");
      return { node, show: ({ label }) => node.replaceChildren(label) };
    },

    definitions({ value }) {
      const entries = Object.entries(value).flatMap(([word, text]) => [
        element("dt", {}, word),
        element("dd", {}, text),
      ]);
      return unchanging(element("dl", {}, ...entries));
    },

    row(_, channel) {
      const row = new ControlRow(channel, "site-row", kinds);
      return { node: row.node, show: ({ controls = [] }) => row.show(controls) };
    },

    several({ name, label, options = [] }, channel) {
      const send = () =>
        channel.send({ type: name, value: boxes.filter((box) => box.checked).map((box) => box.value) });
      /** @type {HTMLInputElement[]} */
      const boxes = options.map(({ value }) => element("input", { type: "checkbox", value, onchange: send }));
      const labels = options.map((option, i) => element("label", {}, boxes[i], option.label));
      return {
        node: element("fieldset", { className: "site-row" }, element("legend", {}, label), ...labels),
        show({ value }) {
          for (const box of boxes) box.checked = Array.isArray(value) && value.includes(box.value);
        },
      };
    },

    file({ name, label }) {
      const onchange = async () => {
        const [file] = input.files ?? [];
        if (!file) return;
        host.post({ file: { event: name, name: file.name, content: await base64Of(file) } });
        input.value = "";
        host.closeMenus();
      };
      /** @type {HTMLInputElement} */
      const input = element("input", { type: "file", onchange });
      return unchanging(element("label", {}, label, input));
    },

    menu(_, channel) {
      const row = new ControlRow(channel, "site-menu", kinds);
      const title = element("summary");
      return {
        node: element("details", { name: "menu" }, title, row.node),
        show({ label, controls = [] }) {
          title.textContent = label;
          row.show(controls);
          title.parentElement.hidden = controls.every(({ kind, name }) => kind === "form" && !FORMS[name]);
        },
      };
    },
  };
  return kinds;
}
