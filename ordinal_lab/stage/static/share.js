// The buttons that copy the address and save the picture.
import { button, element } from "./assets.js";

const COPIED_MS = 1500;

/**
 * Copy the link, and say so on the button. Where the browser forbids that, as on plain http, select it in the box.
 * @param {string} link
 * @param {HTMLElement} pressed
 * @param {HTMLInputElement} box
 */
export async function copyLink(link, pressed, box) {
  try {
    await navigator.clipboard.writeText(link);
    pressed.textContent = "Copied";
    setTimeout(() => pressed.replaceChildren("Copy link"), COPIED_MS);
  } catch {
    Object.assign(box, { value: link, hidden: false }).select();
  }
}

export class ShareButtons {
  copy = button("Copy link", "Copy the link to this exact scene", () =>
    copyLink(location.href, this.copy, this.address),
  );
  address = element("input", { readOnly: true, hidden: true, ariaLabel: "Link to this scene" });

  /**
   * @param {HTMLElement} parent
   * @param {{channel: import("./channel.js").Channel}} stage
   */
  constructor(parent, { channel }) {
    this.channel = channel;
    this.save = button("Save picture…", "Save it as PNG or SVG", () => channel.dispatchEvent(new Event("save")));
    parent.append(element("div", { className: "ol-share" }, this.copy, this.save, this.address));
  }

  /** @param {Partial<PieceOptions> & {canLink?: boolean}} options */
  update({ canLink }) {
    this.copy.disabled = !canLink;
    this.save.hidden = !this.channel.view;
  }
}
