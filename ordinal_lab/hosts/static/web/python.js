// Starts Python in a worker, with the libraries and our own code.

const FOLDER = "/site";

/**
 * Their folders are named by their content, so a cached copy is always right.
 * @param {string} url
 */
async function fetched(url) {
  const response = await fetch(url, { cache: "force-cache" });
  if (!response.ok) {
    await fetch(url, { cache: "reload" }); // or the failure itself would stay cached
    throw new Error(`${url.split("/").at(-1)} is missing`);
  }
  return response.arrayBuffer();
}

/**
 * @param {{app: string, runtime: string}} folders
 * @param {(share: number) => void} progress
 */
export async function startPython({ app, runtime }, progress) {
  let done = 0;
  /** @type {<Value>(value: Value) => Value} */
  const counted = (value) => {
    progress(++done / 6);
    return value;
  };
  // Pyodide would wait for ever on a missing file of its own.
  const own = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json", "pyodide.asm.mjs"].map((name) =>
    fetched(runtime + name),
  );
  const archives = [`${runtime}libraries.zip`, `${app}code.zip`].map((url) => fetched(url).then(counted));
  const loading = Promise.all([import(`${runtime}pyodide.mjs`), ...own])
    .then(counted)
    .then(([{ loadPyodide }]) => loadPyodide({ indexURL: runtime }));
  const [python, ...contents] = await Promise.all([loading.then(counted), ...archives]);
  for (const content of contents) python.unpackArchive(content, "zip", { extractDir: FOLDER });
  counted(python.runPython(`import sys; sys.path.insert(0, "${FOLDER}")`));
  const engine = python.pyimport("ordinal_lab.hosts.static.engine");
  engine.prepare(FOLDER);
  return { python, engine };
}

/**
 * A copy of Python's bytes, whose proxy is then freed.
 * @param {{toJs(): Uint8Array<ArrayBuffer>}} bytes
 */
export const bufferOf = (bytes) => bytes.toJs().buffer;
