"""The engine."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ._core import Core, Game, Position, Splendor
from .results import Iteration, Line, Player, Result, Review, Verdict

Option = bool | int | float | str | os.PathLike[str] | None
OnIteration = Callable[[Iteration], object] | None
AnyResult = TypeVar("AnyResult", bound=Result)

MAX_JOBS = 1024


def _text(value: Option) -> str | None:
    if value is None:
        return None
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _given(**options: int | None) -> dict[str, str | None]:
    return {name: str(value) for name, value in options.items() if value is not None}


def _result(kind: type[AnyResult], fields: dict[str, Any]) -> AnyResult:
    # The commands leave out a list of one line.
    best = {key: fields[key] for key in ("score", "pv", "win_chance") if key in fields}
    return kind(fields, lines=[Line(line) for line in fields.get("lines", [best])])


def _callback(on_iteration: OnIteration) -> Callable[[str], bool] | None:
    if on_iteration is None:
        return None
    return lambda text: on_iteration(_result(Iteration, json.loads(text))) is True


class Engine:
    """One player for Othello and Splendor.

    Every option of the command line is a keyword, with `_` for `-`, such as
    `Engine(threads=2, hash=256, book=True)`. A bad one is a ValueError, and a missing file an
    OSError.

    Searches release the interpreter's lock, and Ctrl-C stops them. An engine does one search at
    a time, so give each thread its own.
    """

    def __init__(self, **options: Option) -> None:
        self._core = Core({name.replace("_", "-"): _text(v) for name, v in options.items()})

    def search(
        self,
        position: Position | Splendor,
        *,
        level: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        sims: int | None = None,
        movetime: int | None = None,
        endgame: int | None = None,
        multipv: int | None = None,
        remember: bool = False,
        on_iteration: OnIteration = None,
    ) -> Result:
        """Searches until the first limit is reached. `movetime` is in milliseconds.

        Without a limit, those of the engine hold, or else one second. The search starts afresh
        unless it may `remember` the earlier ones, which is quicker in a game. `on_iteration` gets
        each finished depth, and ends the search by returning True or by raising.
        """
        limits = _given(level=level, depth=depth, nodes=nodes, sims=sims, movetime=movetime)
        given = limits | _given(endgame=endgame, multipv=multipv)
        text = self._core.search(position, given, remember, _callback(on_iteration))
        return _result(Result, json.loads(text))

    def solve(
        self,
        position: Position,
        *,
        multipv: int | None = None,
        wld: bool = False,
        on_iteration: OnIteration = None,
    ) -> Result:
        """Finds the margin under perfect play, or with `wld` only who wins."""
        text = self._core.solve(position, _given(multipv=multipv), wld, _callback(on_iteration))
        return _result(Result, json.loads(text))

    def search_many(
        self,
        positions: Iterable[Position] | Iterable[Splendor],
        *,
        level: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        sims: int | None = None,
        movetime: int | None = None,
        endgame: int | None = None,
        multipv: int | None = None,
        jobs: int | None = None,
    ) -> list[Result]:
        """Searches each position afresh, on every core or `jobs` of them, and keeps the order."""
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise ValueError(f"jobs must be from 1 to {MAX_JOBS}")
        limits = _given(level=level, depth=depth, nodes=nodes, sims=sims, movetime=movetime)
        given = limits | _given(endgame=endgame, multipv=multipv)
        listed: list[Any] = list(positions)
        text = self._core.search_many(listed, given, jobs)
        return [_result(Result, fields) for fields in json.loads(text)]

    def review(
        self,
        game: Game | str,
        *,
        level: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: int | None = None,
        endgame: int | None = None,
    ) -> Review:
        """Scores every move of a game or a transcript; without a limit, as `analyze` does."""
        given = _given(level=level, depth=depth, nodes=nodes, movetime=movetime, endgame=endgame)
        fields = json.loads(self._core.review(Game(game) if isinstance(game, str) else game, given))
        return Review(
            fields,
            black=Player(fields["black"]),
            white=Player(fields["white"]),
            moves=[Verdict(move) for move in fields["moves"]],
        )
