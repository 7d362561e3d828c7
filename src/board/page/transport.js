// Carries a request to the service and its events back, over HTTP.

/** @typedef {{event: "progress" | "result"} | {event: "error", message: string}} ServiceEvent */
/**
 * Gives each event of a request to `hear`. It fails if the service cannot be reached. Aborting cancels the request.
 * @typedef {(request: object, hear: (event: ServiceEvent) => void, signal: AbortSignal) => Promise<void>} Send
 */

/** @type {Send} */
export async function send(request, hear, signal) {
  // Half of a character that is typed or cut in two would make the line invalid.
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  const body = JSON.stringify({ id: crypto.randomUUID(), ...request }, wellFormed);
  const response = await fetch("api", { method: "POST", body, signal });
  if (response.status === 413)
    return hear({ event: "error", message: "That is more than the board can take at once." });
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status}.`);

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let hasEnded = false;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const event = JSON.parse(line);
      hasEnded = event.event !== "progress";
      hear(event);
    }
  }
  if (!hasEnded) throw new Error("The answer was cut off.");
}
