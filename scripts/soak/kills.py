"""Kills each command that writes files at random moments, and then lets it finish."""

import json
import subprocess
import time
from pathlib import Path
from random import Random

from engine import PATIENCE, check

GAME = "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3"
MATCH = "match --a depth=3 --b random --pairs 150 --hash 1 --seed 1"
SPLENDOR = "--game splendor --sims 10"
SMALL = "--widths 32,32 --teacher-games 50 --games 50"
# In an order in which each finds its inputs.
COMMANDS = [
    "train blank --out blank.weights",
    "selfplay --games 2500 --depth 1 --endgame 4 --hash 1 --out games",
    "train eval games --epochs 3 --out fitted.weights",
    "train probcut games --positions 400 --depth 5 --endgame 12 --hash 1 --out measured.weights",
    "book --games games.txt --positions 1500 --depth 9 --hash 1 --out grown.book",
    "book import grown.book --out imported.book",
    f"analyze {GAME} --level 10 --hash 1 --html review.html",
    f"{MATCH} --out pairs.jsonl --ggf pairs.ggf",
    "tournament depth=3 depth=1 random --pairs 50 --hash 1 --out tournament.jsonl",
    "tune probcut-lean --nodes 200 --pairs 100 --hash 1 --out tuning --html tuning.html",
    "report pairs.jsonl --ggf report.ggf",
    f"selfplay {SPLENDOR} --games 250 --out visits",
]
# These need a build with the `train` feature.
NETWORK_COMMANDS = [
    "train network visits --game splendor --widths 32,32 --uses 0.2 --out new.safetensors",
    f"train pipeline {SPLENDOR} {SMALL} --generations 1 --pairs 0 --out pipeline",
]
# This counts its game again when it is run again, so it need only leave a whole book.
LEARNING = [
    ("--log-level off --user-book learned.book", "nboard 2\nmove f5\nmove f6\nmove e6\nlearn\n"),
]


def run(
    reluca: str, folder: Path, command: str, stdin: str = "", limit: float | None = None
) -> str:
    """Gives stderr if it fails. With `limit`, it is killed after that many seconds."""
    try:
        done = subprocess.run(
            [reluca, *command.split()],
            cwd=folder,
            input=stdin,
            text=True,
            capture_output=True,
            timeout=10 * PATIENCE if limit is None else limit,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "it hangs" if limit is None else ""
    return (done.stderr or f"status {done.returncode}") if done.returncode else ""


def contents(folder: Path) -> dict[Path, object]:
    """Every file below `folder`. A match file's times are left out."""

    def read(path: Path) -> object:
        if path.suffix != ".jsonl":
            return path.read_bytes()
        pairs = map(json.loads, path.read_text().splitlines())
        return [[game["moves"] for game in pair["games"]] for pair in pairs]

    return {path.relative_to(folder): read(path) for path in folder.rglob("*") if path.is_file()}


def kill_writers(reluca: str, folder: Path, kills: int, rng: Random) -> str:
    clean, killed = folder / "clean", folder / "killed"
    for place in clean, killed:
        place.mkdir()
        (place / "games.txt").write_text(f"{GAME}\n{GAME[:20]}\n")
    commands = [(command, "") for command in COMMANDS]
    if "--features train" not in run(reluca, clean, "train network missing --out missing"):
        commands += [(command, "") for command in NETWORK_COMMANDS]
    for command, stdin in commands + LEARNING:
        began = time.monotonic()
        check(not (failure := run(reluca, clean, command, stdin)), f"{command}: {failure}")
        seconds = time.monotonic() - began
        for limit in [*(rng.uniform(0, seconds) for _ in range(kills)), None]:
            failure = run(reluca, killed, command, stdin, limit)
            check(not failure, f"{command}, after a kill: {failure}")
        expected, found = contents(clean), contents(killed)
        for path in expected.keys() | found.keys():
            same = path.name == "learned.book" or expected.get(path) == found.get(path)
            check(same, f"{command}: {path} differs from that of a clean run")
    return f"{len(commands + LEARNING)} commands, each killed up to {kills} times"
