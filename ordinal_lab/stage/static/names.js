// Measuring, shortening and wrapping text for Plotly. It is escaped, so an entity is one letter.

const SYMBOL_PIXELS = 46;
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {string} text */
const lettersOf = (text) => text.match(/&#?\w+;|./gsu) ?? [];

/**
 * @param {string} text
 * @param {Font} font
 */
export function widthOf(text, { size, family }) {
  ruler.font = `${size}px ${family}`;
  return ruler.measureText(text.replace(/&#?\w+;/g, "n")).width;
}

/**
 * How many entries Plotly puts into a row of a legend. Once they wrap, each is as wide as the widest.
 * @param {string[]} names
 * @param {Font} font
 * @param {number} width
 */
export function columnsFor(names, font, width) {
  const widths = names.map((name) => widthOf(name, font) + SYMBOL_PIXELS);
  const fitInOne = widths.reduce((sum, each) => sum + each, 0) <= width;
  return Math.max(1, fitInOne ? names.length : Math.floor((width + SYMBOL_PIXELS / 2) / Math.max(...widths)));
}

/**
 * The cut is in the middle, since survey answers often share their first word and differ in their last.
 * @param {string} text
 * @param {number} most letters
 */
export function shortened(text, most) {
  const letters = lettersOf(text);
  const head = Math.floor((most - 1) / 2);
  return letters.length <= most ? text : [...letters.slice(0, head), "…", ...letters.slice(head + 1 - most)].join("");
}

/**
 * @param {string} text
 * @param {Font} font
 * @param {number} width
 * @param {number} most lines, of which the last takes all that is left
 */
export function wrapped(text, font, width, most) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && lines.length < most && widthOf(longer, font) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => {
    let cut = line;
    for (let letters = lettersOf(line).length; letters > 3 && widthOf(cut, font) > width; letters--) {
      cut = shortened(line, letters);
    }
    return cut;
  });
}
