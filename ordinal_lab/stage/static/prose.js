// The pieces of a story's text, and the buttons that send its events.
import { button, element } from "./assets.js";
import { shape } from "./shapes.js";

/**
 * Only a lesson file of the host's gives `html`. A deck's captions are always `text`.
 * @param {Prose} prose
 * @param {string} [tag]
 */
export function written({ html, text = "", tone }, tag = "div") {
  /** @type {HTMLElement} */
  const node = element(tag, { className: html ? "ol-prose" : "ol-prose ol-literal" }, text);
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
