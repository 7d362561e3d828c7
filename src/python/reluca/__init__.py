"""A fast, strong engine for Othello and Splendor.

>>> position = Position.from_moves("f5d6")
>>> Engine().search(position, depth=10).move in position.legal_moves()
True
"""

import importlib
from types import ModuleType

from ._core import VERSION, Game, Node, Position, Splendor, Study, read_games
from .engine import Engine
from .matches import match
from .results import (
    Evaluation,
    Iteration,
    Line,
    MatchGame,
    Player,
    Result,
    Review,
    RootMove,
    Sprt,
    Summary,
    Verdict,
)
from .training import read_selfplay, selfplay, transformed

__version__ = VERSION
__all__ = [
    "Engine",
    "Evaluation",
    "Game",
    "Iteration",
    "Line",
    "MatchGame",
    "Node",
    "Player",
    "Position",
    "Result",
    "Review",
    "RootMove",
    "Splendor",
    "Sprt",
    "Study",
    "Summary",
    "Verdict",
    "match",
    "read_games",
    "read_selfplay",
    "selfplay",
    "transformed",
]


def __getattr__(name: str) -> ModuleType:
    """Imports `reluca.pettingzoo` at its first use, since PettingZoo may not be installed."""
    if name == "pettingzoo":
        return importlib.import_module(".pettingzoo", __name__)
    raise AttributeError(f"module 'reluca' has no attribute {name!r}")
