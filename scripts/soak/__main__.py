"""The soak test: seeded random games in each dialect, requests to the service, faults and kills.

    python3 scripts/soak --games 10000

It runs on Linux, and needs the program `faketime`.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from engine import Engine, SoakError, check, read_log
from faults import FAULTS
from kills import kill_writers
from service import soak_service
from sessions import Gtp, Nboard, Ugi
from splendor import Splendor

# An allocator may keep this much more after the first tenth of the games.
MEMORY_SLACK = 2 << 20


def play_games(reluca: str, folder: Path, games: int, seed: int) -> None:
    commands = 0
    pvs = ["--level", "2", "--hash", "4", "--threads", "2", "--book", "on"]
    # With so little memory, the tree is often pruned.
    puct = ["--hash", "1", "--sims", "60", "--search", "puct"]
    kinds: list[tuple[str, type[Ugi | Gtp | Nboard | Splendor], list[str], int]] = [
        *((dialect.__name__, dialect, pvs, -(-games // 3)) for dialect in (Ugi, Gtp, Nboard)),
        *((f"{d.__name__} with PUCT", d, puct, -(-games // 10)) for d in (Ugi, Gtp)),
        ("Splendor", Splendor, ["--hash", "1", "--game", "splendor"], -(-games // 10)),
    ]
    for name, dialect, flags, count in kinds:
        logs = folder / name
        with Engine(reluca, logs, [*flags, "--user-book", str(folder / "user.book")]) as engine:
            session, settled = dialect(engine), 0
            for game in range(count):
                try:
                    session.play_game(random.Random(f"{seed} {name} {game}"))
                except SoakError as error:
                    raise SoakError(f"{name}, game {game}: {error}") from None
                if game == count // 10:
                    settled = engine.memory()
            growth = engine.memory() - settled
            check(growth < MEMORY_SLACK, f"memory grew by {growth} bytes")
            commands += engine.commands
        answers = sum(entry["msg"] == "Search completed" for entry in read_log(logs))
        check(answers == session.searches, f"{answers} log entries for {session.searches} searches")
        print(f"{name}: {count} games, {answers} searches, memory {growth:+} bytes")
    print(f"{commands} commands")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--reluca", default="reluca", help="our binary (default: on PATH)")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--requests", type=int, default=100_000, help="to reluca serve")
    parser.add_argument("--kills", type=int, default=10, help="for each command that writes")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if min(arguments.games, arguments.requests) < 1:
        parser.error("--games and --requests must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        try:
            play_games(arguments.reluca, Path(folder), arguments.games, arguments.seed)
            logs = Path(folder, "service")
            served = soak_service(arguments.reluca, logs, arguments.requests, arguments.seed)
            print(f"serve: {served}")
            for fault in FAULTS:
                print(f"{fault.__name__}: {fault(arguments.reluca, Path(folder, fault.__name__))}")
            reluca = os.path.abspath(shutil.which(arguments.reluca) or arguments.reluca)
            rng = random.Random(arguments.seed)
            print(f"kills: {kill_writers(reluca, Path(folder), arguments.kills, rng)}")
        except SoakError as error:
            sys.exit(f"failed: {error}")


main()
