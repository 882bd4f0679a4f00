// Reads the bundles of files that archives.py writes.

/**
 * Write a bundle's files into a folder of Pyodide's file system.
 * @param {{mkdirTree(path: string): void, writeFile(path: string, content: Uint8Array, options: object): void}} files
 * @param {string} folder
 * @param {Uint8Array} bundle its content, no longer compressed
 */
export function unpack(files, folder, bundle) {
  let start = bundle.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bundle.subarray(0, start)));
  const made = new Set();
  for (const [name, size] of index) {
    const path = `${folder}/${name}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(parent)) files.mkdirTree(parent);
    made.add(parent);
    files.writeFile(path, bundle.subarray(start, start + size), { canOwn: true });
    start += size;
  }
}

/** @param {Response} response */
export async function decompressed({ body }) {
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}
