// Talking to the server.
import { notify } from "./dom.js";
import { byId } from "./drawing.js";

/** @param {string} path @param {object} body @param {AbortSignal} [signal] */
async function post(path, body, signal) {
  const sent = body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`api/${path}`, { method: "POST", signal, ...sent }).catch((error) => {
    if (!signal?.aborted) byId("gone").hidden = false;
    throw error;
  });
  // Another run of the server on the same port has another token.
  byId("gone").hidden = response.status !== 403;
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** The answer, or an error with the server's words. @param {string} path @param {object} body @returns {Promise<any>} */
export async function ask(path, body = {}) {
  const answer = await (await post(path, body)).json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Shows why something failed, unless the page already says that the server has gone. @param {unknown} error */
export function complain(error) {
  if (byId("gone").hidden && error instanceof Error) notify(error.message);
}

/** One question at a time. A new one ends the last, of which nothing more is heard. */
export class Channel {
  /** @param {string} path */
  constructor(path) {
    this.path = path;
    this.question = "";
    this.controller = new AbortController();
    this.isBusy = false;
  }

  /**
   * Does nothing if this is the latest question already.
   * @param {object} body @param {(event: any) => void} hear gets each line of the answer
   * @param {() => void} [ended] is called after the last, also if that is an error
   */
  ask(body, hear, ended) {
    const question = JSON.stringify(body);
    if (question === this.question) return;
    this.stop();
    this.question = question;
    this.isBusy = true;
    const { signal } = (this.controller = new AbortController());
    this.listen(body, signal, hear)
      .catch((error) => signal.aborted || (error instanceof TypeError ? ask("hello").catch(complain) : complain(error)))
      .then(() => {
        if (signal.aborted) return;
        this.isBusy = false;
        ended?.();
      });
  }

  /** Closing the connection stops the server's search. */
  stop() {
    this.controller.abort();
    this.question = "";
    this.isBusy = false;
  }

  /** @param {object} body @param {AbortSignal} signal @param {(event: any) => void} hear */
  async listen(body, signal, hear) {
    const reader = (await post(this.path, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let done = !reader; !done && !signal.aborted; ) {
      const piece = await reader?.read();
      done = piece?.done ?? true;
      const lines = (rest + (piece?.value ?? "\n")).split("\n");
      rest = lines.pop() ?? "";
      for (const event of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if (event.error) throw new Error(event.error);
        if (!signal.aborted) hear(event);
      }
    }
  }
}
