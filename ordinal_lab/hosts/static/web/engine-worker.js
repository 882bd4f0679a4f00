// Carries the page's messages to the engine and its answers back, and runs its job in a second worker.
import { bufferOf, startPython } from "./python.js";

const PAUSE_MS = 500;

class Jobs {
  /** @type {Worker | null} */
  worker = null;
  /** The number of the job that is wanted. What an earlier one still says is dropped. */
  number = 0;
  running = 0;
  timer = 0;

  /**
   * @param {object} folders
   * @param {(content: ArrayBuffer | undefined) => void} receive
   */
  constructor(folders, receive) {
    this.folders = folders;
    this.receive = receive;
  }

  /**
   * A silent job waits for the user to pause.
   * @param {ArrayBuffer} task
   * @param {boolean} isSilent
   */
  start(task, isSilent) {
    const number = ++this.number;
    const post = () => {
      this.worker ??= Object.assign(new Worker(new URL("job-worker.js", import.meta.url), { type: "module" }), {
        onmessage: (/** @type {MessageEvent} */ { data }) => {
          if (data.isOver) this.running--;
          else if (data.hasFailed) this.fail();
          else if (data.number === this.number) this.receive(data.content);
        },
        onerror: () => this.fail(),
      });
      this.running++;
      this.worker.postMessage({ folders: this.folders, number, task });
    };
    this.timer = setTimeout(post, isSilent ? PAUSE_MS : 0);
  }

  /** A Python that has crashed cannot be used again, so its worker is ended. */
  fail() {
    this.end(false);
    this.receive(undefined);
  }

  /** @param {boolean} isSpared a short job is left to finish, rather than cost a new Python */
  end(isSpared) {
    this.number++;
    clearTimeout(this.timer);
    if (isSpared || !this.running) return;
    this.worker?.terminate();
    this.worker = null;
    this.running = 0;
  }
}

/**
 * @param {{app: string, runtime: string}} folders
 * @param {(message: object) => Promise<void>} tell posts a message once the page listens
 */
async function serve(folders, tell) {
  const { engine } = await startPython(folders, (share) => tell({ share }));
  /** @type {object[]} */
  let queued = [];
  const turn = new MessageChannel();
  const hear = (/** @type {object} */ message) => queued.push(message) === 1 && turn.port1.postMessage(0);
  const jobs = new Jobs(folders, (content) => {
    runner.receive(content);
    hear({});
  });
  const runner = engine.SecondWorker(
    (/** @type {Parameters<typeof bufferOf>[0]} */ task, /** @type {boolean} */ isSilent) =>
      jobs.start(bufferOf(task), isSilent),
    (/** @type {boolean} */ isSpared) => jobs.end(isSpared),
  );
  const conversation = engine.StaticConversation(runner);
  turn.port2.onmessage = () => {
    const messages = JSON.stringify(queued);
    queued = [];
    const replies = conversation.answer(messages);
    for (const { buffer } of replies.toJs()) postMessage(buffer, { transfer: [buffer] });
    replies.destroy();
  };
  await tell({ isLive: true });
  self.onmessage = ({ data }) => hear(data);
}

// The first message names the folders. The second says that the page has loaded, and listens.
self.onmessage = ({ data }) => {
  const listening = new Promise((done) => {
    self.onmessage = done;
  });
  const tell = (/** @type {object} */ message) => listening.then(() => postMessage(message));
  serve(data, tell).catch((error) => tell({ failure: String(error.message).trim().split("\n").at(-1) }));
};
