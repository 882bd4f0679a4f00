// Loading plotly.js and the style sheet, and making elements.
import { addPlotlyStyle, speedUpPlotly } from "./plotly-internals.js";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // strings become text nodes, so users' names stay text
  return made;
}

export function button(label, title, onclick) {
  return element("button", { type: "button", title, onclick }, label);
}

function load(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

let loading;

export function loadAssets(assets) {
  if (!loading) addPlotlyStyle();
  loading ??= Promise.all([
    load("script", { src: assets.plotly }).then(speedUpPlotly),
    load("link", { rel: "stylesheet", href: assets.style }),
  ]);
  return loading;
}
