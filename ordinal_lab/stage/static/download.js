// Saving a chart as PNG or SVG, at a size for a slide or a column of text, whatever the window's size.
import { button, element } from "./assets.js";
import { prepare } from "./figure.js";
import { arrange } from "./layouts.js";
import { wrapped } from "./names.js";

// The type is about 17 pt on a slide of 13⅓ inches, and 7 pt in a column of 3½.
const SIZES = {
  slide: { label: "Slide, 16:9", width: 1280, heights: [720, 720], scale: 1.55, pixels: 1.5 },
  column: { label: "Column of text", width: 504, heights: [470, 860], scale: 1, pixels: 3 },
};
// An image cannot load the page's web font, so its text is measured in one that it has.
const FAMILY = "Arial, Helvetica, sans-serif";

/**
 * @param {string} legend
 * @param {string} name
 * @param {[string | number, string][]} options values and their labels
 */
function choice(legend, name, options) {
  const inputs = options.map(([value, label], i) =>
    element("label", {}, element("input", { type: "radio", name, value, checked: !i }), label),
  );
  return element("fieldset", {}, element("legend", {}, legend), ...inputs);
}

/**
 * The figure as it is saved.
 * @param {import("./chart.js").Chart} chart
 * @param {{size: keyof typeof SIZES, panel: number, hasCaption: boolean}} chosen
 */
function composed(chart, { size, panel, hasCaption }) {
  const { figure: source, numbers, caption = "", zoom_key = "", leastWidth = 0 } = chart.data;
  /** @type {Figure} */
  const figure = prepare(source, chart.colours, numbers);
  const { layout } = figure;
  const { width, heights } = SIZES[size];
  const scale = Math.min(SIZES[size].scale, width / leastWidth);
  const height = heights[Number(!panel && !layout.meta?.only && Boolean(layout.meta?.panels?.length))];
  layout.font.family = FAMILY;
  for (const trace of figure.data) trace.type = trace.type.replace("scattergl", "scatter");
  chart.view.applyTo(layout, zoom_key);
  if (panel && layout.meta) layout.meta.only = panel;
  const font = { ...layout.font, size: layout.font.size * scale };
  const lines = hasCaption ? wrapped(caption, font, width - 24, 6) : [];
  const room = lines.length && (1.3 * lines.length + 0.7) * font.size;
  arrange(figure, { width, height: height - room, scale, isFixed: true });
  if (lines.length) {
    layout.margin.b += room;
    if (layout.legend.yref === "container") layout.legend.y = (layout.legend.y * (height - room) + room) / height;
    const corner = {
      x: 0,
      y: 0,
      xref: "paper",
      yref: "paper",
      xshift: 10 - layout.margin.l,
      yshift: room - layout.margin.b,
    };
    const words = { text: lines.join("<br>"), align: "left", xanchor: "left", yanchor: "top", showarrow: false };
    layout.annotations = [...(layout.annotations ?? []), { ...corner, ...words }];
  }
  return { ...figure, width, height };
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Download {
  form = element("form", { method: "dialog" });
  /** @type {HTMLDialogElement} */
  node = element("dialog", { className: "ol-download", ariaLabel: "Save the figure" }, this.form);
  builtFor = "";

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.node.addEventListener("keydown", (event) => event.stopPropagation());
    this.node.addEventListener("click", ({ target }) => target === this.node && this.node.close());
  }

  get panels() {
    return this.chart.figure.layout.meta?.panels ?? [];
  }

  /** The choices stay as they were left, for the next figure of a series. */
  open() {
    const { panels } = this;
    if (this.builtFor !== `for ${panels}`) {
      this.builtFor = `for ${panels}`;
      const saves = ["png", "svg"].map((format) => button(format.toUpperCase(), "", () => this.save(format)));
      this.form.replaceChildren(
        element("h2", {}, "Save the figure"),
        choice(
          "Size",
          "size",
          Object.entries(SIZES).map(([name, { label }]) => [name, label]),
        ),
        panels.length
          ? choice(
              "Panels",
              "panel",
              ["both", ...panels].map((name, i) => [i, name]),
            )
          : "",
        element("label", {}, element("input", { type: "checkbox", name: "caption", checked: true }), "With a caption"),
        element("div", { className: "ol-group" }, ...saves, element("button", {}, "Close")),
      );
    }
    this.node.showModal();
  }

  /** @param {string} format */
  async save(format) {
    const values = new FormData(this.form);
    const size = /** @type {keyof typeof SIZES} */ (values.get("size"));
    const chosen = { size, panel: Number(values.get("panel")), hasCaption: values.has("caption") };
    const { data, layout, width, height } = composed(this.chart, chosen);
    const scale = format === "png" ? SIZES[size].pixels : 1;
    const image = await Plotly.toImage({ data, layout }, { format, width, height, scale });
    const parts = [this.chart.data.name, this.panels[chosen.panel - 1], size, chosen.hasCaption || "no caption"];
    const name = parts
      .filter((part) => typeof part === "string")
      .join("-")
      .replaceAll(" ", "-");
    saveFile(await (await fetch(image)).blob(), `${name}.${format}`);
  }
}
