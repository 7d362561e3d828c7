"""The soak test: seeded random sessions in each dialect, judged by the rules, and then faults.

    python3 scripts/soak --games 10000

It runs on Linux, and needs the program `faketime`.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from engine import Engine, SoakError, check, read_log
from faults import FAULTS
from sessions import Gtp, Nboard, Ugi

# An allocator may keep this much more after the first tenth of the games.
MEMORY_SLACK = 2 << 20


def play_games(reluca: str, folder: Path, games: int, seed: int) -> None:
    commands = 0
    for dialect in (Ugi, Gtp, Nboard):
        logs = folder / dialect.__name__
        flags = ["--level", "2", "--hash", "4", "--threads", "2", "--book", "on"]
        with Engine(reluca, logs, [*flags, "--user-book", str(folder / "user.book")]) as engine:
            session, count, settled = dialect(engine), -(-games // 3), 0
            for game in range(count):
                try:
                    session.play_game(random.Random(f"{seed} {dialect.__name__} {game}"))
                except SoakError as error:
                    raise SoakError(f"{dialect.__name__}, game {game}: {error}") from None
                if game == count // 10:
                    settled = engine.memory()
            growth = engine.memory() - settled
            check(growth < MEMORY_SLACK, f"memory grew by {growth} bytes")
            commands += engine.commands
        answers = sum(entry["msg"] == "Search completed" for entry in read_log(logs))
        check(answers == session.searches, f"{answers} log entries for {session.searches} searches")
        print(f"{dialect.__name__}: {count} games, {answers} searches, memory {growth:+} bytes")
    print(f"{commands} commands")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--reluca", default="reluca", help="our binary (default: on PATH)")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        try:
            play_games(arguments.reluca, Path(folder), arguments.games, arguments.seed)
            for fault in FAULTS:
                print(f"{fault.__name__}: {fault(arguments.reluca, Path(folder, fault.__name__))}")
        except SoakError as error:
            sys.exit(f"failed: {error}")


main()
