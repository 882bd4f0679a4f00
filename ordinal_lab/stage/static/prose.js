// The pieces of a story's text, and the buttons that send its events.
import { button, element } from "./assets.js";
import { shape } from "./shapes.js";

/**
 * Only the engine writes `html`: from a lesson file of the host's, or for the formulas in a deck's literal text.
 * @param {Prose} prose
 * @param {string} [tag]
 */
export function written({ html, text = "", tone, isLiteral = !html }, tag = "div") {
  /** @type {HTMLElement} */
  const node = element(tag, { className: isLiteral ? "ol-prose ol-literal" : "ol-prose" }, text);
  if (html) node.innerHTML = html;
  if (tone) node.dataset.tone = tone;
  for (const rank of /** @type {NodeListOf<HTMLElement>} */ (node.querySelectorAll(".ol-rank"))) {
    rank.prepend(shape(rank.dataset.symbol, "var(--rank)"));
  }
  return node;
}

/**
 * @param {Offer[]} actions
 * @param {import("./channel.js").Channel} channel
 */
export function actionRow(actions, channel) {
  const buttons = actions.map(({ label, event }) => button(label, "", () => channel.send(event)));
  return buttons.length ? element("div", { className: "ol-actions" }, ...buttons) : "";
}
