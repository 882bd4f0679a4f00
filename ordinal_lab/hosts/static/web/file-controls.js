// The controls that give the engine a file. It stays in this browser.
import { button, element } from "./stage/assets.js";

/** @typedef {import("../../../stage/static/channel.js").Channel} Channel */

// A browser's Python has at most 4 GB, and a table takes many times its file's size.
const MOST_BYTES = 50 * 2 ** 20;

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/**
 * @param {Control} control
 * @param {Channel} channel
 * @param {File[]} chosen
 */
async function sendFiles({ name, takesSeveral = false }, channel, chosen) {
  if (chosen.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) return channel.send({ type: "too large" });
  const files = await Promise.all(chosen.map(async (file) => ({ name: file.name, content: await base64Of(file) })));
  channel.send({ type: name, files, takesSeveral });
}

/**
 * @param {Control} control
 * @param {Channel} channel
 * @param {() => void} closeMenus
 */
export function fileOpener(control, channel, closeMenus) {
  const onchange = async () => {
    if (!input.files?.length) return;
    await sendFiles(control, channel, [...input.files]);
    input.value = "";
    if (control.closesMenu) closeMenus();
  };
  /** @type {HTMLInputElement} */
  const input = element("input", { type: "file", multiple: Boolean(control.takesSeveral), onchange });
  return element("label", { className: "site-file" }, control.label, input);
}

/**
 * @param {Control} control
 * @param {Channel} channel
 */
export function pasteBox(control, channel) {
  /** @type {HTMLTextAreaElement} */
  const box = element("textarea", { rows: 6 });
  const read = button("Read them", "", () =>
    sendFiles(control, channel, [new File([box.value], String(control.value))]),
  );
  return element("div", { className: "site-column" }, element("label", {}, control.label, box), read);
}
