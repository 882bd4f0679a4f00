// Keeps one live object for each mounted component, across Streamlit's reruns.
import "./address.js";
import { Chart } from "./chart.js";
import { Matrix } from "./matrix.js";
import { Reveal } from "./reveal.js";
import { ShareButtons } from "./share.js";
import { loadAssets } from "./assets.js";

const MODULES = { chart: Chart, matrix: Matrix, reveal: Reveal, share: ShareButtons };
const mounted = new WeakMap();

export async function update(component, assets) {
  await loadAssets(assets);
  const parent = component.parentElement;
  if (!mounted.has(parent)) mounted.set(parent, new MODULES[component.data.module](parent, assets));
  mounted.get(parent).update(component);
}

export function release({ parentElement }) {
  setTimeout(() => {
    if (parentElement.isConnected) return;
    mounted.get(parentElement)?.destroy?.();
    mounted.delete(parentElement);
  });
}
