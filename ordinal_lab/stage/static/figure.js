// From the server's figure to one that can be drawn: arrays unpacked and colours themed.
import { drawnAxis } from "./plotly-internals.js";

function unpack(text) {
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Float64Array(bytes.buffer);
}

// What `as_bytes` in figures/wire.py wrote.
export function fromBytes(buffer) {
  const numbers = new Float64Array(buffer, 8, new Float64Array(buffer, 0, 1)[0]);
  return { numbers, ...JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8 + numbers.byteLength))) };
}

function convert(part, colours, numbers, key = "") {
  if (typeof part === "string") return key.endsWith("color") ? (colours[part] ?? part) : part;
  if (part === null || typeof part !== "object") return part;
  if (Array.isArray(part)) return part.map((item) => convert(item, colours, numbers, key));
  if (part.bdata) return unpack(part.bdata);
  if (part.span) return numbers.subarray(...part.span);
  const converted = {};
  for (const name in part) converted[name] = convert(part[name], colours, numbers, name);
  return converted;
}

const HALO = ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px"];
let webgl;

export function prepare(source, colours, numbers) {
  const figure = convert(source, colours, numbers);
  for (const trace of figure.data) {
    // Plotly's own halo is grey around light text, which blurs it on a dark page.
    if (trace.textfont?.shadow) trace.textfont.shadow = HALO.map((offset) => `${offset} 1px ${figure.layout.paper_bgcolor}`).join();
    if (trace.type === "scattergl") {
      trace.meta.crowd = true;
      webgl ??= Boolean(document.createElement("canvas").getContext("webgl"));
      if (!webgl) trace.type = "scatter";
    }
  }
  return figure;
}

// The pixel geometry of a trace's axes. `layout` may hold newer ranges for axes that cannot be zoomed.
export function axesOf(plot, trace, layout = {}) {
  return ["x", "y"].map((letter) => {
    const name = `${letter}axis${(trace[`${letter}axis`] ?? letter).slice(1)}`;
    const { start, length, range, isFixed } = drawnAxis(plot, name);
    const [low, high] = (isFixed && layout[name]?.range) || range;
    const scale = ((letter === "x" ? 1 : -1) * length) / (high - low);
    const origin = letter === "x" ? start : start + length;
    const pixel = (value) => origin + (value - low) * scale;
    return { start, length, low, high, scale, pixel, value: (at) => low + (at - origin) / scale };
  });
}

export const planeAxes = (plot, xaxis) => axesOf(plot, { xaxis, yaxis: xaxis.replace("x", "y") });

// Whether a pixel lies in a panel, at least `inset` from its edges.
export function holds([x, y], left, top, inset = 0) {
  return left >= x.start + inset && left <= x.start + x.length - inset && top >= y.start + inset && top <= y.start + y.length - inset;
}
