// Keeps one live piece for each mounted component, across Streamlit's reruns, and one connection for all of them.
import { Connection } from "./connection.js";
import { onThemeChange, scrollToTop, theme } from "./internals.js";

/** @typedef {typeof import("../../../stage/static/stage.js").Stage} StageClass */
/** @typedef {{data: any, parentElement: HTMLElement, setTriggerValue(name: string, value: unknown): void}} Component */

/** @type {WeakMap<HTMLElement, Piece>} */
const mounted = new WeakMap();
/** @type {Connection | undefined} */
let connection;

document.addEventListener("ordinal-lab-turned", scrollToTop);

/**
 * @param {Component} component
 * @param {StageClass} Stage
 * @param {Host["assets"]} assets
 */
export async function update({ data, parentElement, setTriggerValue }, Stage, assets) {
  if (!connection && document.querySelector(".ol-status")) return location.reload(); // the server was upgraded
  connection ??= new Connection(new Stage({ assets, theme, onThemeChange }));
  const { stage } = connection;
  if (data.piece === "connection") connection.update(data, () => setTriggerValue("rerun", Date.now()));
  await stage.ready;
  if (data.piece === "connection") {
    if (stage.status.node.parentElement !== parentElement) parentElement.append(stage.status.node);
    return;
  }
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, stage.mount(data.piece, parentElement));
  }
  mounted.get(parentElement)?.update(data);
}

/** @param {Component} component */
export function release({ parentElement }) {
  setTimeout(() => {
    if (parentElement.isConnected) return;
    mounted.get(parentElement)?.destroy?.();
    mounted.delete(parentElement);
  });
}
