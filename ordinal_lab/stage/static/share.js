// Copy the address.
import { button, element } from "./assets.js";

export class ShareButtons {
  constructor(parent) {
    this.copy = button("Copy link", "Copy the link to this exact scene", () => this.copyLink());
    this.address = element("input", { readOnly: true, hidden: true, ariaLabel: "Link to this scene" });
    parent.append(element("div", { className: "ol-share" }, this.copy, this.address));
  }

  update(data) {
    this.copy.disabled = !data.canLink;
  }

  async copyLink() {
    try {
      await navigator.clipboard.writeText(location.href);
      this.copy.textContent = "Copied";
      setTimeout(() => (this.copy.textContent = "Copy link"), 1500);
    } catch {
      // Browsers keep the clipboard from plain http, as on a classroom server.
      Object.assign(this.address, { value: location.href, hidden: false }).select();
    }
  }
}
