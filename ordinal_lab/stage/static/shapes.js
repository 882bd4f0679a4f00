// A rank's shape, as a character to stand beside its name.
import { element } from "./assets.js";

/** @type {Record<string, string>} */
const SHAPES = {
  circle: "●",
  square: "■",
  "triangle-up": "▲",
  diamond: "◆",
  cross: "✚",
  "triangle-down": "▼",
  x: "✖",
  pentagon: "⬟",
};

/**
 * @param {string | undefined} symbol Plotly's name of the shape
 * @param {string} colour
 * @returns {HTMLElement}
 */
export function shape(symbol, colour) {
  const node = element("span", { ariaHidden: "true" });
  node.dataset.shape = `${SHAPES[symbol ?? "circle"]}\ufe0e `;
  node.style.color = colour;
  return node;
}
