// Workers that take requests from one queue.
//
// A worker hears no message while it searches, and a plain host allows no shared memory. So each request comes with the
// address of a blob, which the worker reads now and then. Revoking that address cancels the request.

/**
 * An event, as `reluca serve` prints it.
 * @typedef {any} Reply
 */
/** @typedef {{module: WebAssembly.Module, options: string, database?: string}} Setup */
/**
 * @typedef {object} Pending
 * @property {string} line
 * @property {string} wantedUrl can be read for as long as the answer is wanted
 * @property {AbortSignal} [signal]
 * @property {(reply: Reply) => void} hear
 * @property {() => void} resolve
 * @property {(error: Error) => void} reject
 */
/** @typedef {{worker: Worker, pending: Pending | null, ready: Promise<string[]>}} Member */

export class WorkerPool {
  /** @type {Member[]} */
  #members = [];
  /** @type {Pending[]} */
  #queue = [];
  #isClosed = false;
  #setup;
  #size;
  #onStopped;

  /**
   * @param {Setup} setup
   * @param {number} size the most workers
   * @param {(() => void) | undefined} onStopped
   */
  constructor(setup, size, onStopped) {
    this.#setup = setup;
    this.#size = Math.max(1, size);
    this.#onStopped = onStopped;
  }

  /** Starts the first worker, and gives the names of the requests that need an engine. */
  start() {
    return this.#add().ready;
  }

  /** @param {string} line @param {Pending["hear"]} hear @param {AbortSignal} [signal] @returns {Promise<void>} */
  async run(line, hear, signal) {
    if (this.#isClosed) throw new Error("The engine has been closed.");
    const wantedUrl = URL.createObjectURL(new Blob());
    const revoke = () => URL.revokeObjectURL(wantedUrl);
    if (signal?.aborted) revoke();
    signal?.addEventListener("abort", revoke);
    try {
      await new Promise((resolve, reject) => {
        this.#queue.push({ line, wantedUrl, signal, hear, resolve: () => resolve(undefined), reject });
        this.#dispatch();
      });
    } finally {
      signal?.removeEventListener("abort", revoke);
      revoke();
    }
  }

  close() {
    this.#isClosed = true;
    const error = new Error("The engine has been closed.");
    for (const pending of this.#queue.splice(0)) pending.reject(error);
    for (const member of this.#members) this.#remove(member, error);
  }

  #dispatch() {
    const pending = this.#queue.at(0);
    if (!pending) return;
    // A cancelled search ends in a moment, and its worker has the table that knows the game.
    const mustWait =
      this.#members.length === this.#size || this.#members.some((member) => member.pending?.signal?.aborted);
    const member = this.#members.find((one) => !one.pending) ?? (mustWait ? null : this.#add());
    if (!member) return;
    this.#queue.shift();
    member.pending = pending;
    member.worker.postMessage({ line: pending.line, wantedUrl: pending.wantedUrl });
    this.#dispatch();
  }

  #add() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    /** @type {PromiseWithResolvers<string[]>} */
    const { promise: ready, resolve, reject } = Promise.withResolvers();
    // Only the first worker is waited for. The failure of any other reaches its request.
    ready.catch(() => {});
    /** @type {Member} */
    const member = { worker, pending: null, ready };
    const stopped = (/** @type {string} */ cause) => {
      if (!this.#members.includes(member)) return;
      reject(new Error(cause));
      this.#remove(member, new Error(cause));
      this.#onStopped?.();
      this.#dispatch();
    };
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      stopped(event.message || "A worker could not be started.");
    });
    worker.addEventListener("message", ({ data }) => {
      if (typeof data === "string") return this.#hear(member, JSON.parse(data));
      // The worker holds this lock for as long as it lives.
      navigator.locks?.request(data.lock, () => stopped("A worker has stopped."));
      resolve(data.withEngine);
    });
    worker.postMessage(this.#setup);
    this.#members.push(member);
    return member;
  }

  /** @param {Member} member @param {Error} error */
  #remove(member, error) {
    this.#members = this.#members.filter((other) => other !== member);
    member.worker.terminate();
    member.pending?.reject(error);
  }

  /** @param {Member} member @param {Reply} reply */
  #hear(member, reply) {
    const { pending } = member;
    if (reply.event !== "progress") {
      member.pending = null;
      pending?.resolve();
      this.#dispatch();
    }
    pending?.hear(reply);
  }
}
