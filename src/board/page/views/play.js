// The Play tab: the game against the engine, or the terms of the next one.
/** @import { State } from "../model/state.js" */
/** @import { Ending, Play } from "../service" */
import { colour } from "../../../review/page/drawing.js";
import { moverOf } from "../../../review/page/rules.js";
import { element } from "../dom.js";
import { hint } from "../model/analysis.js";
import { isGameHeld, isUsersTurn, leaveGame, lineBeforeUsersMove, resign, startGame, takeBack } from "../model/play.js";
import { departureOf } from "../model/repertoire.js";
import { startReview } from "../model/review.js";
import { gameInProgress, goTo, studyOf } from "../model/state.js";
import { nearest, parentOf, positionAt } from "../model/study.js";
import { ONCE, boundTo, button, counted, label, row, select } from "./parts.js";

const MINUTES = [1, 3, 5, 15, 30];

/** @param {State} state @param {Play & {line: string}} game */
function turnText(state, { color, from, line, clocks }) {
  if (isGameHeld(state)) return "The game waits.";
  const study = studyOf(state);
  const movesAgain =
    line.length > from.length && moverOf(positionAt(study, parentOf(line))) === moverOf(positionAt(study, line));
  if (!isUsersTurn(study, line)) return `${movesAgain ? "You have no move, and pass. " : ""}Reluca is thinking\u2026`;
  const paused = clocks && !state.turn.isRunning ? " The clocks start again when you move." : "";
  return `${movesAgain ? "Reluca has no move, and passes. " : ""}Your move, with ${colour(color)}.${paused}`;
}

/** @param {Play} play @param {Ending} ending */
function endingText(play, { winner, text }) {
  return winner === null ? `${text}.` : `You ${winner === play.color ? "win" : "lose"}. ${text}.`;
}

/** @param {State} state */
function terms(state) {
  /** @type {[string, string][]} */
  const skills = (state.server?.skills ?? []).map((skill) => [skill, skill[0].toUpperCase() + skill.slice(1)]);
  /** @type {[string, string][]} */
  const clocks = MINUTES.map((minutes) => [String(minutes), counted(minutes, "minute")]);
  return element(
    "div",
    { id: "terms", class: "form" },
    label(
      "You play",
      select({ id: "color", ...boundTo(state, "color") }, [
        ["black", "Black"],
        ["white", "White"],
        ["random", "Either"],
      ]),
    ),
    label("Skill", select({ id: "skill", ...boundTo(state, "skill") }, skills)),
    label("Clock", select({ id: "minutes", ...boundTo(state, "minutes") }, [["0", "None"], ...clocks])),
    label(
      "From",
      select({ id: "from", ...boundTo(state, "opening") }, [
        ["start", "The start"],
        ["balanced", "A balanced random opening"],
        ["here", "This position"],
      ]),
    ),
    element(
      "label",
      { class: "whole" },
      "Open like a player of the open archives",
      element("input", {
        id: "partner",
        type: "text",
        placeholder: "A name, to spar with their openings",
        ...boundTo(state, "partner"),
      }),
    ),
    button("begin", "Start a game", startGame, { ...ONCE, class: "main" }),
  );
}

/** @param {string} text */
const turn = (text) => element("p", { id: "turn", role: "status" }, text);

/** @param {State} state */
export function playPanel(state) {
  const study = studyOf(state);
  const game = gameInProgress(state);
  if (game) {
    return [
      turn(turnText(state, game)),
      row(
        button("hint", "Hint", hint, { disabled: !isUsersTurn(study, state.line) }),
        button("take-back", "Take back", takeBack, { ...ONCE, disabled: lineBeforeUsersMove(state) === null }),
        button("resign", "Resign", resign, { ...ONCE, disabled: !state.isConnected }),
        button("leave", "Leave and analyse", leaveGame, ONCE),
      ),
    ];
  }
  if (!study.play || !study.ending) return [terms(state)];
  const review = button("to-review", "Review the game", (old) => startReview(old, study.played ?? ""), {
    class: "main",
    disabled: !study.played,
  });
  const departure = departureOf(state);
  const showDeparture =
    departure?.text && button("to-departure", "Show where", (old) => goTo(old, nearest(studyOf(old), departure.line)));
  return [
    turn(endingText(study.play, study.ending)),
    departure?.text && element("p", { id: "departure" }, departure.text),
    row(review, showDeparture),
    terms(state),
  ];
}
