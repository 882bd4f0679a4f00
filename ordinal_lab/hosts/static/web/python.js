// Starts Python in a worker, with the libraries and our own code.
import { decompressed, unpack } from "./bundles.js";

const FOLDER = "/site";

/**
 * Their folders are named by their content, so a cached copy is always right.
 * @param {string} url
 */
async function fetched(url, method = "GET") {
  const response = await fetch(url, { method, cache: "force-cache" });
  if (!response.ok) {
    await fetch(url, { cache: "reload" }); // or the failure itself would stay cached
    throw new Error(`${url.split("/").at(-1)} is missing`);
  }
  return response;
}

/**
 * Fetch a file while Python waits in an import, or return null if it does not arrive.
 * @param {string} url
 * @returns {ArrayBuffer | null}
 */
function bytesAtOnce(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? request.response : null;
}

/**
 * Return a promise that fails if Pyodide's WebAssembly does not load. Pyodide itself would wait for ever.
 * A browser compiles it only under its own MIME type, which many servers lack, so that type is set here. A response
 * that has the type stays as it is, since only then may a browser keep the compiled code for the next visit.
 * @returns {Promise<never>}
 */
function watchWebAssembly() {
  const { instantiateStreaming } = WebAssembly;
  return new Promise((_, fail) => {
    WebAssembly.instantiateStreaming = async (source, imports) => {
      try {
        const response = await source;
        if (!response.ok) throw new Error("pyodide.asm.wasm is missing");
        const headers = { "content-type": "application/wasm" };
        const hasType = response.headers.get("content-type") === headers["content-type"];
        return await instantiateStreaming(hasType ? response : new Response(response.body, { headers }), imports);
      } catch (error) {
        fail(error);
        throw error;
      }
    };
  });
}

/**
 * Load Pyodide. Its small loader starts the large downloads, so it runs before the rest of its scripts have come.
 * @param {string} runtime
 */
async function loadPyodide(runtime) {
  const emscripten = import(`${runtime}pyodide.asm.js`);
  const createPyodideModule = async (/** @type {object} */ settings) => (await emscripten).default(settings);
  const [loader] = await Promise.all([
    import(`${runtime}pyodide.js`),
    fetched(`${runtime}python_stdlib.zip`, "HEAD"), // without it, Pyodide would only say that Python has exited
  ]);
  const failure = watchWebAssembly();
  const env = { PYTHONOPTIMIZE: "2" }; // the libraries were compiled without docstrings, so they must not look for them
  return Promise.race([loader.loadPyodide({ indexURL: runtime, createPyodideModule, env }), failure]);
}

/**
 * @param {{app: string, runtime: string}} folders
 * @param {(share: number) => void} progress
 */
export async function startPython({ app, runtime }, progress) {
  let done = 0;
  /** @type {<Value>(value: Value) => Value} */
  const counted = (value) => {
    progress(++done / 5);
    return value;
  };
  const urls = [`${runtime}libraries.bin`, `${app}code.bin`];
  const loading = urls.map((url) => fetched(url).then(decompressed).then(counted));
  const [python, ...bundles] = await Promise.all([loadPyodide(runtime).then(counted), ...loading]);
  for (const bundle of bundles) unpack(python.FS, FOLDER, bundle);
  counted(python.runPython(`import sys; sys.path.insert(0, "${FOLDER}")`));
  const engine = python.pyimport("ordinal_lab.hosts.static.engine");
  engine.prepare(FOLDER, (/** @type {string} */ library) => {
    const content = bytesAtOnce(`${runtime}${library}.zip`);
    if (content) python.unpackArchive(content, "zip", { extractDir: FOLDER });
    return content !== null;
  });
  return { python, engine };
}

/**
 * A copy of Python's bytes, whose proxy is then freed.
 * @param {{toJs(): Uint8Array<ArrayBuffer>}} bytes
 */
export const bufferOf = (bytes) => bytes.toJs().buffer;
