"""Games to learn from: playing them, and reading them as arrays."""

import os
from collections.abc import Iterable
from typing import Any

from . import _core
from ._arguments import MAX_SEED, GameName, job_count, whole
from .engine import Engine

FilePath = str | os.PathLike[str]

MAX_GAMES = 1_000_000_000


def selfplay(
    engine: Engine,
    games: int,
    out: FilePath,
    *,
    seed: int = 0,
    game: GameName | None = None,
    random_moves: int = 0,
    exact: int = 0,
    completed: bool = False,
    jobs: int | None = None,
    progress: bool | None = None,
) -> None:
    """Lets a PUCT engine with a limit of `sims` play itself, and keeps the games in a folder.

    The keywords and the files are those of `reluca selfplay`. A second call plays only what is
    missing, and refuses files that another network or other settings have played with this seed.
    """
    # It is imported here because that is slow, and most scripts play no games.
    from tqdm.auto import tqdm

    if not isinstance(engine, Engine):
        raise TypeError(f"self-play needs an Engine, not {engine!r:.80}")
    request = {
        "game": engine._game_for(game) or "othello",
        "games": whole("games", games, 1, MAX_GAMES),
        "out": out,
        "seed": whole("seed", seed, 0, MAX_SEED),
        "random_moves": whole("random_moves", random_moves, 0, 60),
        "exact": whole("exact", exact, 0, 20),
        "completed": bool(completed),
        "jobs": job_count(jobs, calls_python=engine._evaluator is not None),
    }
    hidden = None if progress is None else not progress
    with tqdm(total=games, unit="game", disable=hidden) as bar:
        _core.play_selfplay(engine._core, request, engine._functions() | {"on_games": bar.update})


def read_selfplay(paths: FilePath | Iterable[FilePath]) -> dict[str, Any]:
    """The games of self-play files, or of folders of them, as arrays with a row for each position.

    The keys are `observations`, `masks`, `actions`, `policies`, `has_policy`, `explored`, `values`,
    `results`, `margins`, `movers` and `games`. The files of PVS add `scores` and `exact`.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return _core.read_selfplay(listed)


def transformed(array: Any, symmetry: int) -> Any:
    """Othello's observations, masks or policies, as they are for `position.transformed(symmetry)`.

    The shape must end in (8, 8) or in (65,), so a whole batch can be given at once.
    """
    from . import arrays

    return arrays.transformed(array, symmetry)
