/**
 * Set an element's text, as cheaply as a drag needs.
 * Replacing its text node would have the browser test every `:has()` rule again, and restyle the whole page.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent === text) return;
  if (text && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}
