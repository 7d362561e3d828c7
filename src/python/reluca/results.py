"""What searches and reviews give: the commands' JSON, as dicts whose keys are also attributes."""

from typing import Any, get_type_hints


class Fields(dict[str, Any]):
    """A dict whose keys are also attributes. A declared one that is absent is None."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        if name in get_type_hints(type(self)):
            return None
        raise AttributeError(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Line(Fields):
    """One of the best moves, which is `pv[0]`, with the play expected after it."""

    score: float | None
    exact: bool
    win_chance: float | None
    pv: list[str]


class RootMove(Fields):
    """What PUCT knows of one legal move. `value` goes from -1 to 1, and is None without visits."""

    move: str
    action: int
    visits: int
    prior: float
    value: float | None


class Evaluation(Fields):
    """A position without any search.

    PVS gives a `score` in discs. PUCT gives the network's `value`, from -1 to 1, its `win_chance`,
    and its `priors`, one for each action. A finished game is `exact`, and has no `priors`.
    """

    score: float | None
    exact: bool
    win_chance: float | None
    value: float | None
    priors: list[float] | None


class Result(Line):
    """The answer of a search, as in `reluca solve --json`.

    `score` is in discs for the side to move. Under PUCT it is None, and `win_chance` goes from 0
    to 1. `move` is "none" in a finished game. `lines` has the best `multipv` moves. PUCT also
    gives all the legal `moves`, most visited first.
    """

    move: str
    exact: bool
    nodes: int
    seconds: float
    depth: int
    confidence: int | None
    result: str | None
    bound: str | None
    likely: str | None
    lines: list[Line]
    moves: list[RootMove] | None
    causes: dict[str, int] | None
    rates: dict[str, dict[str, float | None]] | None


class Iteration(Result):
    """The answer after one depth. `nodes` are those of that depth, and `total` all so far."""

    total: int


class Verdict(Fields):
    """One move of a review. `value` and `loss` are in discs for its player."""

    number: int
    player: str
    move: str
    value: float
    best: str
    loss: float
    exact: bool
    proved: bool
    change: list[str] | None
    pv: list[str]
    refutation: list[str]


class Player(Fields):
    """One side of a review, with its total loss and the numbers of its worst moves."""

    name: str
    loss: float
    worst: list[int]


class Review(Fields):
    """The verdicts on a game's moves, as in `reluca analyze --json`."""

    game: int
    event: str
    date: str
    black: Player
    white: Player
    result: int | None
    winner: str | None
    cause: str | None
    limits: str
    opening: str | None
    turning_point: int | None
    moves: list[Verdict]


class MatchGame(Fields):
    """One game of a match. `first` is "a" or "b". `margin` is that of a, and None after a forfeit."""

    pair: int
    first: str
    moves: str
    margin: int | None
    forfeit: dict[str, str] | None


class Sprt(Fields):
    """A sequential test. Its `verdict` is "passed", "failed" or "undecided"."""

    model: str
    bounds: list[float]
    llr: float
    pairs: int
    verdict: str


class Summary(Fields):
    """A match for player a, as the last line of `reluca match --json`, and its `games`.

    `score` goes from 0 to 1, and a is stronger if all of its `interval` lies above 0.5.
    """

    pairs: int
    pentanomial: list[int]
    score: float
    interval: list[float]
    confidence: float
    lower_bound: float
    wins: int
    draws: int
    losses: int
    endless: int
    elo: float | None
    elo_error: float | None
    normalized_elo: float | None
    superiority: float | None
    margin: float | None
    margin_error: float | None
    cpu_seconds: list[float]
    forfeits: list[int]
    sprt: Sprt | None
    settings: Fields
    games: list[MatchGame]

    def __repr__(self) -> str:
        low, high = self.interval
        test = f", SPRT {self.sprt.verdict}" if self.sprt else ""
        return (
            f"<score {self.score:.3f}, {self.confidence:g}% interval [{low:.3f}, {high:.3f}], "
            f"+{self.wins} ={self.draws} -{self.losses} in {self.pairs} pairs{test}>"
        )
