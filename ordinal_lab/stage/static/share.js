// Copy the address, and save the page's picture as it is shown.
import { button, element } from "./assets.js";

export class ShareButtons {
  constructor(parent) {
    this.copy = button("Copy link", "Copy the link to this exact scene", () => this.copyLink());
    this.address = element("input", { readOnly: true, hidden: true, ariaLabel: "Link to this scene" });
    const saves = ["png", "svg"].map((format) => button(format.toUpperCase(), "Save the picture", () => this.save(format)));
    parent.append(element("div", { className: "ol-share" }, this.copy, ...saves, this.address));
  }

  update(data) {
    this.data = data;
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

  async save(format) {
    const plot = document.querySelector(`${this.data.chart} .ol-plot`);
    const data = plot.data.map((trace) => ({ ...trace, type: trace.type.replace("scattergl", "scatter") }));
    const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 2 : 1 };
    const image = await Plotly.toImage({ data, layout: plot.layout }, { format, ...size });
    const href = URL.createObjectURL(await (await fetch(image)).blob());
    // Plotly's own download clicks a link outside the menu, which would close it.
    const link = element("a", { href, download: `ordinal-lab.${format}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
