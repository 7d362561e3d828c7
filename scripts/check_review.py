#!/usr/bin/env python3
"""Checks what default reviews say of late moves against exact solves, and times the reviews.

scripts/check_review.py WTH_2024.wtb --games 150 --cache solves.json
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}
# The moves whose verdicts rest on more than the review's exact part, and can still be solved.
CHECKED_MOVES = range(33, 37)
FIRST_CHECKED_TURNING_POINT = 35


def run(engine: str, *words: str) -> Json:
    done = subprocess.run([engine, *words, "--json"], stdout=subprocess.PIPE, check=True)
    answer: Json = json.loads(done.stdout)
    return answer


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Solver:
    """Proves who wins, and keeps the results in a file, since some take a minute."""

    def __init__(self, engine: str, cache: Path) -> None:
        self.engine = engine
        self.cache = cache
        self.solved: dict[str, Json] = json.loads(cache.read_text()) if cache.exists() else {}

    def result(self, moves: list[Json], played: int, player: str) -> str:
        """The result for `player` under perfect play, after so many of the game's moves."""
        transcript = "".join(move["move"] for move in moves[:played])
        if transcript not in self.solved:
            self.solved[transcript] = run(self.engine, "solve", transcript, "--wld")
            self.cache.write_text(json.dumps(self.solved))
        solved = self.solved[transcript]
        mover = "black" if solved["position"].endswith("X") else "white"
        result: str = solved["result"]
        return result if mover == player else OPPOSITE[result]

    def change(self, moves: list[Json], number: int) -> list[str] | None:
        """What the move of this number did to its player's result, as a review would say it."""
        player = moves[number - 1]["player"]
        before = self.result(moves, number - 1, player)
        after = self.result(moves, number, player)
        return None if before == after else [before, after]


def is_true_turning_point(solver: Solver, moves: list[Json], number: int) -> bool:
    if solver.change(moves, number) != moves[number - 1]["change"]:
        return False
    return not any(solver.change(moves, later) for later in range(number + 1, len(moves) + 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="games that begin at the usual start")
    parser.add_argument("--games", type=int, default=150, help="how many of the first games")
    parser.add_argument("--engine", default="reluca")
    parser.add_argument("--cache", type=Path, required=True, help="a file for the exact solves")
    args = parser.parse_args()

    solver = Solver(args.engine, args.cache)
    seconds: list[float] = []
    changes: list[bool] = []
    turning_points: list[bool] = []
    for game in range(1, args.games + 1):
        began = child_seconds()
        review = run(args.engine, "analyze", args.archive, "--games", str(game), "--jobs", "1")
        seconds.append(child_seconds() - began)
        moves = review["moves"]
        for move in moves:
            if move["change"] and move["number"] in CHECKED_MOVES:
                changes.append(solver.change(moves, move["number"]) == move["change"])
                if not changes[-1]:
                    print(f"game {game}: the change at move {move['number']} is false", flush=True)
        number = review["turning_point"]
        if number and number >= FIRST_CHECKED_TURNING_POINT:
            turning_points.append(is_true_turning_point(solver, moves, number))
            if not turning_points[-1]:
                print(f"game {game}: the turning point at move {number} is false", flush=True)

    print(f"{changes.count(False)} of {len(changes)} changes at moves 33 to 36 are false")
    print(f"{turning_points.count(False)} of {len(turning_points)} late turning points are false")
    print(
        f"CPU seconds a review: median {statistics.median(seconds):.1f},"
        f" mean {statistics.mean(seconds):.1f}, most {max(seconds):.1f}"
    )
    return 0 if all(turning_points) and 10 * changes.count(False) <= len(changes) else 1


if __name__ == "__main__":
    sys.exit(main())
