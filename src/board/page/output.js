// Gives exported text to the clipboard, or to the browser as a download.
/** @import { State, Update } from "./model/state.js" */
import { inform, warn } from "./model/notices.js";

/** @param {NonNullable<State["output"]>} output @param {(update: Update) => void} act */
export async function deliver({ action, name, text, note }, act) {
  try {
    await (action === "copy" ? navigator.clipboard.writeText(text) : download(name, text));
  } catch {
    return act((state) => warn(state, `The browser did not allow the ${action}.`));
  }
  act((state) => inform(state, `${action === "copy" ? "Copied" : "Saved"} ${note}.`));
}

/** @param {string} name @param {string} text */
async function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${text}\n`]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
