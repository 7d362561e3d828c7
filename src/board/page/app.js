// The page as a whole: its tabs, its keys, and its tie to the server.
import "./analysis.js";
import { ask, complain } from "./api.js";
import { button, field, notify } from "./dom.js";
import { add, byId } from "./drawing.js";
import { openGame } from "./games.js";
import { KEYS, endOfLine } from "./moves.js";
import "./openings.js";
import { START } from "./rules.js";
import "./search.js";
import { changed, game, isNewTab, server, state, watch } from "./state.js";
import { put } from "./table.js";

/** How often a tab in sight asks whether the server is still there. */
const PULSE_MILLISECONDS = 3000;

const panels = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tabpanel]")]);
/** @type {HTMLElement[]} */
const tabs = panels.map((panel) => {
  const select = () => {
    state.tab = panel.id;
    state.setup = null;
    changed();
  };
  const tab = button(byId("tabs"), panel.ariaLabel ?? "", select, { role: "tab", "aria-controls": panel.id });
  // After a click the arrow keys still go through the game.
  tab.onmousedown = (event) => event.preventDefault();
  tab.onkeydown = (event) => {
    const step = { ArrowLeft: panels.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = tabs[(panels.indexOf(panel) + step) % tabs.length];
    next.focus();
    next.click();
  };
  return tab;
});

/** When the focused button goes, its nearest neighbour gets the keyboard. */
function keepFocus() {
  const focused = document.activeElement;
  const isUsable = (/** @type {Element} */ one) => one.checkVisibility() && !one.matches(":disabled, [tabindex='-1']");
  if (!(focused instanceof HTMLButtonElement) || (focused.checkVisibility() && !focused.disabled)) return;
  const neighbours = [...(focused.closest("nav, section")?.querySelectorAll("button") ?? [])];
  neighbours.find(isUsable)?.focus({ preventScroll: true });
}

watch(() => {
  panels.forEach((panel, index) => {
    panel.hidden = panel.id !== state.tab;
    tabs[index].ariaSelected = String(!panel.hidden);
  });
  keepFocus();
  const moves = endOfLine().moves().join("");
  const rescue = game.heading.start === START ? moves : `${game.heading.start}; moves ${moves}`;
  if (byId("rescue").textContent !== rescue) byId("rescue").textContent = rescue;
});

let typed = "";
document.onkeydown = (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key === "Escape") notify("");
  typed = (typed + event.key.toLowerCase()).slice(-2);
  if (event.key.length === 1) put(typed);
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
};
byId("dismiss").onclick = () => notify("");

async function start() {
  Object.assign(server, await ask("hello"));
  for (const skill of server.skills) add(byId("skill"), "option", { value: skill }, skill[0].toUpperCase() + skill.slice(1));
  field("skill").value = state.play?.skill ?? "casual";
  if (isNewTab && server.games === 1) await openGame({ shelf: 0, game: 1 });
  if (isNewTab && server.games > 1) state.tab = "games";
  changed();
}

changed();
start().catch(complain);
setInterval(() => document.hidden || ask("hello").catch(complain), PULSE_MILLISECONDS);
