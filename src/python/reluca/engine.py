"""The engine."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ._arguments import job_count
from ._core import Core, Game, Position, Splendor
from .results import Evaluation, Iteration, Line, Player, Result, Review, RootMove, Verdict

Option = bool | int | float | str | os.PathLike[str] | None
OnIteration = Callable[[Iteration], object] | None
# From observations and action masks to priors and values, all with a row for each position.
Evaluator = Callable[[Any, Any], tuple[Any, Any]]
AnyResult = TypeVar("AnyResult", bound=Result)


def _text(value: Option) -> str | None:
    if value is None:
        return None
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _given(**options: int | None) -> dict[str, str | None]:
    return {name: str(value) for name, value in options.items() if value is not None}


def _result(kind: type[AnyResult], fields: dict[str, Any]) -> AnyResult:
    # The commands leave out a list of one line.
    line_keys = ("score", "exact", "bound", "result", "likely", "win_chance", "pv")
    best = {key: fields[key] for key in line_keys if key in fields}
    result = kind(fields, lines=[Line(line) for line in fields.get("lines", [best])])
    if "moves" in fields:
        result["moves"] = [RootMove(move) for move in fields["moves"]]
    return result


class Engine:
    """One player for Othello and Splendor.

    Every option of the command line is a keyword, with `_` for `-`, such as
    `Engine(threads=2, hash=256, book=True)`. A bad one is a ValueError, and a missing file an
    OSError.

    With an `evaluator`, PUCT searches with your network. It is called as
    `evaluator(observations, masks)` with up to `batch` positions, always on your own thread, and
    returns `(priors, values)`: a weight for each action, and a value from -1 to 1 for each mover.

    Searches release the interpreter's lock, and Ctrl-C stops them. An engine does one search at
    a time, so give each thread its own.
    """

    def __init__(self, *, evaluator: Evaluator | None = None, **options: Option) -> None:
        self._evaluator: Evaluator | None = None
        if evaluator is not None:
            from .arrays import checked

            if not callable(evaluator):
                raise TypeError(f"the evaluator must be a function, not {evaluator!r:.80}")
            self._evaluator = checked(evaluator)
            options.setdefault("search", "puct")
        given = {name.replace("_", "-"): _text(value) for name, value in options.items()}
        self._core = Core(given, evaluator is not None)
        self._named_game = self._core.game if "game" in given else None

    def __repr__(self) -> str:
        return f"<Engine {self._core.spec() or 'default'}>"

    def _functions(self, on_iteration: OnIteration = None) -> dict[str, Callable[..., object]]:
        """Those that the native half may call."""
        functions: dict[str, Callable[..., object]] = {}
        if self._evaluator is not None:
            functions["evaluator"] = self._evaluator
        if on_iteration is not None:

            def report(text: str) -> bool:
                return on_iteration(_result(Iteration, json.loads(text))) is True

            functions["on_iteration"] = report
        return functions

    def _game_for(self, wanted: str | None) -> str | None:
        """The game that is `wanted` or that this engine was given, which must not differ."""
        if wanted and self._named_game and wanted != self._named_game:
            raise ValueError(f"the game is {wanted}, but an engine plays {self._named_game}")
        return wanted or self._named_game

    def _choose(self, position: Position | Splendor, seed: int) -> str:
        """The move of a fresh search, whose random choices depend on the seed."""
        return self._core.choose(position, seed, self._functions())

    def evaluate(self, position: Position | Splendor) -> Evaluation:
        """Gives the static value of a position, and under PUCT the network's priors."""
        return Evaluation(json.loads(self._core.evaluate(position, self._functions())))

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
        text = self._core.search(position, given, remember, self._functions(on_iteration))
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
        given = _given(multipv=multipv)
        text = self._core.solve(position, given, wld, self._functions(on_iteration))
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
        jobs = job_count(jobs, calls_python=self._evaluator is not None)
        limits = _given(level=level, depth=depth, nodes=nodes, sims=sims, movetime=movetime)
        given = limits | _given(endgame=endgame, multipv=multipv)
        listed: list[Any] = list(positions)
        text = self._core.search_many(listed, given, jobs, self._functions())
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
