// Runs one job after another, in a Python of its own, so that no drag waits for it.
import { bufferOf, startPython } from "./python.js";

/** @type {ReturnType<typeof startPython> | undefined} */
let starting;

self.onmessage = async ({ data: { folders, number, task } }) => {
  try {
    starting ??= startPython(folders, () => {});
    const { engine } = await starting;
    engine.run_pickled(task, (/** @type {Parameters<typeof bufferOf>[0]} */ bytes) =>
      postMessage({ number, content: bufferOf(bytes) }),
    );
    postMessage({ isOver: true });
  } catch (error) {
    console.error(error);
    postMessage({ hasFailed: true });
  }
};
