// Small images that the painter repeats: Plotly's marker symbols, and its hatching.

const polygon = (sides, radius, turn = 0) =>
  Array.from({ length: sides }, (_, i) => 2 * Math.PI * (i / sides + turn)).map((angle) => [
    radius * Math.sin(angle),
    -radius * Math.cos(angle),
  ]);
const CROSS = [[1, 1], [3, 1], [3, -1], [1, -1], [1, -3], [-1, -3], [-1, -1], [-3, -1], [-3, 1], [-1, 1], [-1, 3], [1, 3]];
const OUTLINES = {
  square: polygon(4, Math.SQRT2, 1 / 8),
  diamond: polygon(4, 1.3),
  "triangle-up": [[-1.155, 0.5], [1.155, 0.5], [0, -1]],
  "triangle-down": [[-1.155, -0.5], [1.155, -0.5], [0, 1]],
  pentagon: polygon(5, 1),
  cross: CROSS.map(([x, y]) => [0.4 * x, 0.4 * y]),
  x: CROSS.map(([x, y]) => [0.283 * (x - y), 0.283 * (x + y)]),
  "x-thin": [[-1, -1], [1, 1], [0, 0], [1, -1], [-1, 1], [0, 0]],
};
const sprites = new Map();

function scratch(side) {
  return new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
}

const pixelsOf = (pen) => new Int32Array(pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height).data.buffer);

function drawn({ symbol, size, color, line }, ratio) {
  const radius = size / 2;
  const side = 2 * Math.ceil(ratio * (radius * (symbol === "circle" ? 1 : 1.3) + line.width / 2));
  const pen = scratch(side);
  pen.setTransform(ratio, 0, 0, ratio, side / 2, side / 2);
  if (OUTLINES[symbol]) OUTLINES[symbol].forEach(([x, y]) => pen.lineTo(radius * x, radius * y));
  else pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.closePath();
  Object.assign(pen, { fillStyle: color, strokeStyle: line.color, lineWidth: line.width });
  pen.fill();
  if (line.width) pen.stroke();
  return { side, pixels: pixelsOf(pen), bitmap: pen.canvas.transferToImageBitmap() };
}

// A marker in a square of `side` device pixels, as `pixels` and as a `bitmap`.
export function sprite(marker, ratio) {
  const key = JSON.stringify([marker, ratio]);
  if (!sprites.has(key)) sprites.set(key, drawn(marker, ratio));
  return sprites.get(key);
}

export function colourBits(color) {
  const { side, pixels } = sprite({ symbol: "square", size: 4, color, line: { width: 0 } }, 1);
  return pixels[(side * side + side) / 2];
}

export function hatching(pen, { fgcolor, size, fgopacity }) {
  const side = Math.round(size * Math.SQRT2);
  const tile = scratch(side);
  Object.assign(tile, { strokeStyle: fgcolor, lineWidth: 1.4, globalAlpha: fgopacity });
  for (const shift of [0, side, 2 * side]) {
    tile.moveTo(shift + side, -side);
    tile.lineTo(shift - 2 * side, 2 * side);
  }
  tile.stroke();
  return pen.createPattern(tile.canvas, "repeat");
}
