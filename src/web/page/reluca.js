// The engine as an ES module. It runs in web workers, and answers the requests of `reluca serve`.
/** @import { Requests } from "../../board/page/service" */
/** @import { Pending, Reply } from "./workers.js" */
import { WorkerPool } from "./workers.js";

const MODULE = new URL("bindings_bg.wasm", import.meta.url);
const DEFAULT_OPTIONS = "hash=16";

/**
 * @typedef {object} Settings
 * @property {string} [options] as on the command line, such as `hash=32,game=splendor`
 * @property {number} [jobs] the most searches at once, each in a worker of its own; 1 by default
 * @property {(bytes: number) => void} [onLoading] is told how much of the engine has been fetched
 * @property {() => void} [onStopped] is told when a worker has died; the next request starts another
 * @property {string} [database] where the board keeps studies; searching needs none
 */

/** @param {Settings["onLoading"]} onLoading */
async function compile(onLoading) {
  const response = await fetch(MODULE);
  if (!response.ok || !response.body)
    throw new Error(`The engine could not be fetched: the server answered ${response.status}.`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      onLoading?.(bytes);
      controller.enqueue(chunk);
    },
  });
  // Compiling from a stream would leave several copies of the weights behind, until the browser collects them.
  const file = await new Response(onLoading ? response.body.pipeThrough(counter) : response.body).arrayBuffer();
  const module = await WebAssembly.compile(file);
  file.transfer?.(0);
  return module;
}

export class Reluca {
  /** For the requests that need no engine, so that they never wait for a search. */
  #others;
  #searches;
  #withEngine;
  #lastId = 0;

  /** @param {Settings} settings */
  static async start({ options = "", jobs = 1, onLoading, onStopped, database } = {}) {
    const setup = {
      module: await compile(onLoading),
      options: [DEFAULT_OPTIONS, options].filter(Boolean).join(),
      database,
    };
    const pools = [1, jobs].map((size) => new WorkerPool(setup, size, onStopped));
    try {
      const [withEngine] = await Promise.all(pools.map((pool) => pool.start()));
      return new Reluca(pools[0], pools[1], withEngine);
    } catch (error) {
      for (const pool of pools) pool.close();
      throw error;
    }
  }

  /**
   * Use `Reluca.start`.
   * @private
   * @param {WorkerPool} others
   * @param {WorkerPool} searches
   * @param {string[]} withEngine
   */
  constructor(others, searches, withEngine) {
    this.#others = others;
    this.#searches = searches;
    this.#withEngine = withEngine;
  }

  /**
   * Gives each event of a request to `hear`. It fails only if the worker dies. Aborting cancels the request.
   * @param {object} request
   * @param {Pending["hear"]} hear
   * @param {AbortSignal} [signal]
   */
  send(request, hear, signal) {
    const fields = { id: ++this.#lastId, do: "search", ...request };
    // Half of a character would make the line invalid.
    const line = JSON.stringify(fields, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    const pool = this.#withEngine.includes(fields.do) ? this.#searches : this.#others;
    return pool.run(line, hear, signal);
  }

  /**
   * Gives the result of a request, or throws its error. After an abort, the result is the best so far.
   * @template {"search" | "review" | "book"} [Name="search"]
   * @param {{do?: Name} & Requests[Name]["request"]} request
   * @param {{onProgress?: (progress: Requests[Name]["progress"]) => void, signal?: AbortSignal}} [watch]
   * @returns {Promise<Requests[Name]["result"] & {cancelled?: boolean}>}
   */
  ask(request, { onProgress, signal } = {}) {
    return new Promise((resolve, reject) => {
      /** @param {Reply} reply */
      const hear = (reply) => {
        if (reply.event === "error") reject(new Error(reply.message));
        else if (reply.event === "result") resolve(reply);
        else onProgress?.(reply);
      };
      this.send(onProgress ? { ...request, progress: true } : request, hear, signal).catch(reject);
    });
  }

  /** Ends the workers. The requests in hand fail. */
  close() {
    this.#others.close();
    this.#searches.close();
  }
}
