#!/usr/bin/env python3
"""The long checks of the parallel solver.

1. Random positions with 16 to 20 empty squares get the same exact score with 1, 2, 8 and 16
   threads, with a 1 MiB table and on the portable path, and the threads really share the work.
2. Many quick starts and stops never hang. The time from `stop` to `bestmove` is reported.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from typing import Any

SETTINGS = [
    "--threads 1",
    "--threads 2",
    "--threads 8 --jobs 1",
    "--threads 16 --jobs 1",
    "--hash 1",
    "--cpu portable",
]


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def json_output(command: list[str], text: str = "") -> list[Any]:
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return json_lines(output.stdout)


def random_games(reluca: str, count: int, seed: int) -> list[str]:
    """Transcripts of games between random players that fill most of the board."""
    flags = f"match --a random --b random --pairs {count} --seed {seed} --json".split()
    games = (game["moves"] for pair in json_output([reluca, *flags])[:-1] for game in pair["games"])
    return [moves for moves in games if len(moves) >= 2 * 50][:count]


def check_scores(reluca: str, games: list[str]) -> None:
    positions = "".join(f"{moves[: 2 * (40 + n % 5)]}\n" for n, moves in enumerate(games))
    expected = None
    for settings in SETTINGS:
        solved = json_output([reluca, "solve", "-", "--json", *settings.split()], positions)
        scores = [one["score"] for one in solved if one["exact"]]
        expected = expected or scores
        if len(scores) != len(games) or scores != expected:
            sys.exit(f"{settings}: the scores differ")
        by_thread = [one.get("thread_nodes", [one["nodes"]]) for one in solved]
        nodes = [sum(thread) for thread in zip(*by_thread, strict=True)]
        shares = [count / sum(nodes) for count in nodes]
        print(f"{settings}: {len(scores)} equal scores; by thread", *(f"{s:.0%}" for s in shares))
        if min(shares) < 0.25 / len(shares):
            sys.exit(f"{settings}: the work was not shared")


def time_stops(reluca: str, games: list[str], rounds: int, threads: int, seed: int) -> list[float]:
    """The milliseconds from each `stop` to its `bestmove`, shortest first."""
    rng = random.Random(seed)
    command = [reluca, "--threads", str(threads), "--log-level", "off"]
    waits = []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as engine:
        assert engine.stdin and engine.stdout
        print("isready", file=engine.stdin)
        engine.stdout.readline()
        for _ in range(rounds):
            game = rng.choice(games)
            moves = " ".join(game[2 * n : 2 * n + 2] for n in range(rng.randrange(10, 42)))
            print(f"position startpos moves {moves}\ngo infinite", file=engine.stdin)
            time.sleep(rng.choice([0, 0.001, 0.005, 0.02]) * rng.random())
            stopped = time.perf_counter()
            print("stop", file=engine.stdin)
            if not any(line.startswith("bestmove") for line in engine.stdout):
                sys.exit("the engine has exited")
            waits.append(1000 * (time.perf_counter() - stopped))
    return sorted(waits)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--reluca", default="reluca", help="our binary (default: on PATH)")
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--stops", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    games = random_games(arguments.reluca, max(arguments.positions, 100), arguments.seed)
    if arguments.positions > 0:
        check_scores(arguments.reluca, games[: arguments.positions])
    for threads in (2, 8, 16) if arguments.stops > 0 else ():
        waits = time_stops(arguments.reluca, games, arguments.stops, threads, arguments.seed)
        median = waits[len(waits) // 2]
        print(f"stops of {threads} threads: median {median:.2f} ms, longest {waits[-1]:.1f} ms")


if __name__ == "__main__":
    main()
