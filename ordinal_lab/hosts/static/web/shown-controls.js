// The kinds of control that only show something: texts, tables, pictures and links to copy.
import { button, element } from "./stage/assets.js";
import { textTable } from "./stage/details.js";
import { copyLink } from "./stage/share.js";

/** @param {Control} control */
function linkToCopy({ name, value }) {
  const box = element("input", { type: "text", readOnly: true, value, ariaLabel: "Link", onfocus: () => box.select() });
  const copy = button("Copy link", "", () => copyLink(String(value), copy, box));
  return element("div", { className: "site-address", id: name }, box, copy);
}

/** @param {Control} control */
export function image({ label, value, width }) {
  return element("img", { src: `data:image/svg+xml,${encodeURIComponent(value)}`, alt: label, width });
}

/** @type {Record<string, (control: Control) => HTMLElement>} */
const CONTENTS = {
  address: linkToCopy,
  heading: ({ label, value }) => element("div", {}, element("h2", {}, label), element("p", {}, value)),
  image,
  message: ({ label, value }) => element("p", { className: `site-notice site-${value}` }, label),
  note: ({ label }) => element("p", { className: "site-note" }, label),
  paragraph: ({ label }) => element("p", {}, label),
  table: textTable,
};

/** Draws its control anew only when that has changed, so that a table stays where it was scrolled to. */
class Shown {
  node = element("div", { className: "site-shown" });
  drawn = "";

  /** @param {Control} control */
  show(control) {
    const text = JSON.stringify(control);
    if (text !== this.drawn) this.node.replaceChildren(CONTENTS[control.kind](control));
    this.drawn = text;
  }
}

export const SHOWN_KINDS = Object.fromEntries(Object.keys(CONTENTS).map((kind) => [kind, () => new Shown()]));
