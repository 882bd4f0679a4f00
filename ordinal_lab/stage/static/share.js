// The buttons that copy the address and save the picture.
import { button, element } from "./assets.js";

const COPIED_MS = 1500;

export class ShareButtons {
  copy = button("Copy link", "Copy the link to this exact scene", () => this.copyLink());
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

  async copyLink() {
    try {
      await navigator.clipboard.writeText(location.href);
      this.copy.textContent = "Copied";
      setTimeout(() => this.copy.replaceChildren("Copy link"), COPIED_MS);
    } catch {
      // Browsers keep the clipboard from plain http, as on a classroom server.
      Object.assign(this.address, { value: location.href, hidden: false }).select();
    }
  }
}
