// Thousands of markers, stamped straight into pixels: a canvas call for each takes ten times as long.
// A pixel is one integer, 0xAABBGGRR, whose red and blue are blended by one multiplication.
import { axesOf, holds } from "./figure.js";
import { colourBits, sprite } from "./sprites.js";

const RED_BLUE = 0xff00ff;
const GREEN = 0xff00;
const ALPHA = 0xff << 24;
let image;

// A sprite's visible pixels as [offset, share of the old colour, own red and blue, own green], flattened.
function stencil({ pixels, side }, opacity, width) {
  const found = [];
  pixels.forEach((pixel, i) => {
    const share = Math.round(((pixel >>> 24) * opacity * 256) / 255);
    const own = [(pixel & RED_BLUE) * share + 0x800080, (pixel & GREEN) * share + 0x8000];
    if (pixel >>> 24 > 8) found.push(Math.floor(i / side) * width + (i % side), 256 - share, ...own);
  });
  return Int32Array.from(found);
}

// Only the panels are opaque, and a pixel keeps its alpha, so what sticks out of a panel stays unseen.
function stamp(pixels, trace, axes, ratio) {
  const [x, y] = axes;
  const { width } = image;
  const marker = sprite(trace.marker, ratio);
  const parts = stencil(marker, trace.opacity ?? 1, width);
  const half = marker.side / 2;
  for (let i = 0; i < trace.x.length; i++) {
    const left = x.pixel(trace.x[i]);
    const top = y.pixel(trace.y[i]);
    if (!holds(axes, left, top)) continue;
    const corner = (Math.round(top * ratio - half) * width + Math.round(left * ratio - half)) | 0;
    for (let k = 0; k < parts.length; k += 4) {
      const at = corner + parts[k];
      const old = pixels[at];
      const redBlue = (Math.imul(old & RED_BLUE, parts[k + 1]) + parts[k + 2]) >>> 8;
      const green = (Math.imul(old & GREEN, parts[k + 1]) + parts[k + 3]) >>> 8;
      pixels[at] = (old & ALPHA) | (redBlue & RED_BLUE) | (green & GREEN);
    }
  }
}

// Replaces all that the canvas holds.
export function drawCrowds(pen, plot, crowds, layout, ratio) {
  const { width, height } = pen.canvas;
  if (image?.width !== width || image.height !== height) image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer).fill(0);
  const paper = colourBits(layout.paper_bgcolor);
  for (const trace of new Map(crowds.map((trace) => [trace.xaxis, trace])).values()) {
    const [[left, right], [top, bottom]] = axesOf(plot, trace).map(({ start, length }) =>
      [start, start + length].map((edge) => Math.round(edge * ratio)),
    );
    for (let row = top; row < bottom; row++) pixels.fill(paper, row * width + left, row * width + right);
  }
  for (const trace of crowds) stamp(pixels, trace, axesOf(plot, trace, layout), ratio);
  pen.putImageData(image, 0, 0);
}
