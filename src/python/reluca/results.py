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
    win_chance: float | None
    pv: list[str]


class Result(Line):
    """The answer of a search, as in `reluca solve --json`.

    `score` is in discs for the side to move. Under PUCT it is None, and `win_chance` goes from 0
    to 1. `move` is "none" in a finished game. `lines` has the best `multipv` moves.
    """

    move: str
    exact: bool
    nodes: int
    seconds: float
    depth: int
    confidence: int | None
    result: str | None
    lines: list[Line]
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
