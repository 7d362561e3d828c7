// Keeps the open requests in line with the questions of the state.
/** @import { Question } from "./model/question.js" */
/** @import { Update } from "./model/state.js" */
/** @import { Send, ServiceEvent } from "./transport.js" */
import { disconnect } from "./model/connection.js";
import { warn } from "./model/notices.js";

/** Progress is gathered for so long, since each drawing of it costs time and memory. The first is shown sooner. */
const GATHERING_MILLISECONDS = { first: 10, later: 150 };

/** @param {Question} question */
const keyOf = (question) => question.key ?? JSON.stringify(question.request);

export class Channels {
  /**
   * The latest question of each channel, also once it is answered.
   * @type {Map<string, {key: string, controller: AbortController}>}
   */
  #asked = new Map();
  #send;
  #act;

  /** @param {Send} send @param {(update: Update) => void} act */
  constructor(send, act) {
    this.#send = send;
    this.#act = act;
  }

  /**
   * Asks what is new, and cancels what is no longer wanted. Nothing more is heard of that.
   * @param {Record<string, Question | null>} wanted
   */
  follow(wanted) {
    for (const [name, { key, controller }] of this.#asked) {
      const question = wanted[name];
      if (question && keyOf(question) === key) continue;
      controller.abort();
      this.#asked.delete(name);
    }
    for (const [name, question] of Object.entries(wanted)) {
      if (!question || this.#asked.has(name)) continue;
      const controller = new AbortController();
      this.#asked.set(name, { key: keyOf(question), controller });
      this.#ask(question, controller.signal);
    }
  }

  /** @param {Question} question @param {AbortSignal} signal */
  #ask(question, signal) {
    const dueAt = Date.now() + (question.pause ?? 0);
    // An update runs apart from the transport, so that a fault in it is not taken for a lost connection.
    /** @param {Update} update */
    const apply = (update) => queueMicrotask(() => signal.aborted || this.#act(update));
    // A request that has ended has nothing to cancel, and its connection can be used again.
    const request = new AbortController();
    let hasEnded = false;
    signal.addEventListener("abort", () => hasEnded || request.abort());

    /** @type {Update[]} */
    const gathered = [];
    const applyGathered = () => gathered.splice(0).forEach(apply);
    let progressEvents = 0;
    /** @param {ServiceEvent} event */
    const hear = (event) => {
      hasEnded = event.event !== "progress";
      if (event.event === "progress") {
        const isFirst = progressEvents++ === 0;
        if (gathered.length === 0) setTimeout(applyGathered, GATHERING_MILLISECONDS[isFirst ? "first" : "later"]);
        gathered.push((state) => question.progress?.(state, event, isFirst) ?? state);
        return;
      }
      applyGathered();
      if (event.event === "error") return apply((state) => (question.error ?? warn)(state, event.message));
      const finish = () => apply((state) => question.result(state, event));
      if (Date.now() < dueAt) setTimeout(finish, dueAt - Date.now());
      else finish();
    };
    this.#send(question.request, hear, request.signal).catch(() => hasEnded || apply(disconnect));
  }
}
