"""A fast, strong engine for Othello and Splendor.

>>> position = Position.from_moves("f5d6")
>>> Engine().search(position, depth=10).move in position.legal_moves()
True
"""

from ._core import VERSION, Game, Position, Splendor, read_games
from .engine import Engine
from .results import Iteration, Line, Player, Result, Review, Verdict

__version__ = VERSION
__all__ = [
    "Engine",
    "Game",
    "Iteration",
    "Line",
    "Player",
    "Position",
    "Result",
    "Review",
    "Splendor",
    "Verdict",
    "read_games",
]
