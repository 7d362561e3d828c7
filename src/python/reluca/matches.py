"""Paired games between two players."""

import json
import os
from collections.abc import Callable
from typing import Any, Literal, SupportsIndex

from . import _core
from ._arguments import MAX_SEED, GameName, job_count, whole
from .engine import Engine
from .results import Fields, MatchGame, Sprt, Summary

PlayerFunction = Callable[[Any], str | SupportsIndex]
AnyPlayer = Engine | str | PlayerFunction

MAX_PAIRS = 100_000_000
DEFAULT_SPRT_BOUNDS = (0.0, 10.0)


def match(
    a: AnyPlayer,
    b: AnyPlayer,
    pairs: int,
    *,
    seed: int = 0,
    game: GameName | None = None,
    sprt: bool | tuple[float, float] | None = None,
    sprt_model: Literal["normalized", "logistic"] = "normalized",
    confidence: float = 95,
    openings: str | os.PathLike[str] | None = None,
    clock: str | float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: bool | None = None,
) -> Summary:
    """Plays each opening twice, with the seats swapped, and gives the score of `a`.

    A player is an `Engine`; a SPEC of `reluca match`, such as "random" or "depth=4"; or a function
    from a position to a move or an action. The keywords are the flags of that command, and the
    same players and seed give the same games. `game` is Othello unless an engine names Splendor.

    `sprt` stops the match once a sequential test decides between two gains in Elo; True stands for
    (0, 10). A bar shows the `progress` in a terminal or a notebook. Ctrl-C, an exception in a
    function and an illegal move from one all end the match, and are raised.
    """
    # It is imported here because that is slow, and most scripts play no match.
    from tqdm.auto import tqdm

    if sprt_model not in ("normalized", "logistic"):
        raise ValueError(f"sprt_model is 'normalized' or 'logistic', not {sprt_model!r}")
    functions: dict[str, Callable[..., object]] = {}
    request = {
        "players": [_player("a", a, functions), _player("b", b, functions)],
        "game": _game(game, a, b),
        "pairs": whole("pairs", pairs, 1, MAX_PAIRS),
        "seed": whole("seed", seed, 0, MAX_SEED),
        "confidence": float(confidence),
        "sprt": _sprt_bounds(sprt),
        "is_logistic": sprt_model == "logistic",
        "openings": openings,
        "clock": None if clock is None else str(clock),
        "out": out,
        "jobs": job_count(jobs, calls_python=bool(functions)),
        "library": _core.__file__,
    }
    games: list[MatchGame] = []
    hidden = None if progress is None else not progress
    with tqdm(total=pairs, unit="pair", disable=hidden) as bar:

        def on_pair(line: str, standing: str) -> None:
            games.extend(_games_of(json.loads(line)))
            bar.set_postfix_str(standing, refresh=False)
            bar.update()

        fields = json.loads(_core.play_match(request, functions | {"on_pair": on_pair}))
    test = fields["sprt"] and Sprt(fields["sprt"])
    return Summary(fields, sprt=test, settings=Fields(fields["settings"]), games=games)


def _player(
    side: str, player: AnyPlayer, functions: dict[str, Callable[..., object]]
) -> dict[str, str]:
    """Describes a player to the native half, and adds any function of its to `functions`."""
    if isinstance(player, str):
        return {"kind": "spec", "text": player}
    if isinstance(player, Engine):
        if player._evaluator is None:
            return {"kind": "spec", "text": player._core.spec()}
        functions[side] = player._evaluator
        return {"kind": "evaluator", "text": player._core.spec()}
    if callable(player):
        functions[side] = player
        return {"kind": "function", "text": getattr(player, "__name__", type(player).__name__)}
    raise TypeError(f"player {side} must be an Engine, a SPEC or a function, not {player!r:.80}")


def _game(given: str | None, *players: AnyPlayer) -> str:
    for player in players:
        if isinstance(player, Engine):
            given = player._game_for(given)
    return given or "othello"


def _sprt_bounds(sprt: bool | tuple[float, float] | None) -> tuple[float, float] | None:
    if sprt is None or isinstance(sprt, bool):
        return DEFAULT_SPRT_BOUNDS if sprt else None
    if not isinstance(sprt, tuple | list) or len(sprt) != 2:
        raise ValueError(f"sprt is True or two gains in Elo, such as (0, 10), not {sprt!r}")
    return float(sprt[0]), float(sprt[1])


def _games_of(pair: dict[str, Any]) -> list[MatchGame]:
    """The games of a line of the match file, without their times and searches."""
    games = []
    for first, game in zip("ab", pair["games"], strict=True):
        fields = {key: game.get(key) for key in ("moves", "margin", "forfeit")}
        games.append(MatchGame(pair=pair["pair"], first=first, **fields))
    return games
