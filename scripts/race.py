#!/usr/bin/env python3
"""Times `reluca solve` and a peer in turn on one problem file, and prints the ratios.

    scripts/race.py problems.obf --peer ../edax/bin/edax --threads 1 2

The peer runs in its own folder. Times are those of whole processes, start-up included. Solvers are
compared by their CPU time, and numbers of threads by the time that passes.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

EDAX_ARGUMENTS = "-n {threads} -h 22 -l 60 -solve {file}"
# Edax takes as much memory with those arguments.
HASH_MEBIBYTES = 112


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path | None = None


class Run(NamedTuple):
    cpu_seconds: float
    seconds: float
    output: str


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path, help="positions, one a line")
    parser.add_argument("--peer", type=Path, help="the other solver; without it, only ours runs")
    parser.add_argument(
        "--peer-arguments", default=EDAX_ARGUMENTS, help="default, for Edax: %(default)s"
    )
    parser.add_argument("--reluca", default="reluca", help="our binary (default: on PATH)")
    parser.add_argument("--hash", type=int, default=HASH_MEBIBYTES, help="MiB, as Edax has")
    parser.add_argument("--threads", type=int, nargs="+", default=[1], help="each count is timed")
    parser.add_argument("--runs", type=int, default=3, help="the median counts (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(command: Command) -> Run:
    began = time.perf_counter()
    cpu_before = children_cpu_seconds()
    try:
        ended = subprocess.run(
            command.words,
            cwd=command.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        sys.exit(f"cannot run {command.words[0]}: {error}")
    if ended.returncode != 0:
        sys.exit(f"{shlex.join(command.words)} failed:\n{ended.stderr}")
    return Run(children_cpu_seconds() - cpu_before, time.perf_counter() - began, ended.stdout)


def race(entrants: Mapping[str, Command], rounds: int) -> dict[str, Run]:
    """Runs the entrants in turn, and gives each one's median times and its last output."""
    runs: dict[str, list[Run]] = {name: [] for name in entrants}
    for number in range(1, rounds + 1):
        for name, command in entrants.items():
            runs[name].append(run(command))
            print(f"run {number}: {name} {runs[name][-1].seconds:.2f} s", file=sys.stderr)
    return {
        name: Run(
            statistics.median(one.cpu_seconds for one in own),
            statistics.median(one.seconds for one in own),
            own[-1].output,
        )
        for name, own in runs.items()
    }


def peer_command(peer: Path, arguments: str, file: Path, threads: int) -> Command:
    words = [word.format(threads=threads, file=file.resolve()) for word in shlex.split(arguments)]
    return Command([str(peer.resolve()), *words], peer.resolve().parent)


def main() -> None:
    arguments = parse_arguments()
    entrants = {}
    for threads in arguments.threads:
        flags = f"--jobs 1 --threads {threads} --hash {arguments.hash}".split()
        solve = [arguments.reluca, "solve", str(arguments.file), *flags]
        entrants[f"reluca x{threads}"] = Command(solve)
        if arguments.peer:
            peer = peer_command(arguments.peer, arguments.peer_arguments, arguments.file, threads)
            entrants[f"peer x{threads}"] = peer

    medians = race(entrants, arguments.runs)
    fewest = f"x{arguments.threads[0]}"
    for entrant, median in medians.items():
        name, threads = entrant.split()
        line = f"{entrant}: {median.seconds:.2f} s"
        if name == "reluca" and arguments.peer and medians[f"peer {threads}"].cpu_seconds > 0:
            share = median.cpu_seconds / medians[f"peer {threads}"].cpu_seconds
            line += f", {share:.3f} of the peer's CPU time"
        if threads != fewest:
            speed_up = medians[f"{name} {fewest}"].seconds / median.seconds
            line += f", {speed_up:.2f} times as fast as {fewest}"
        print(line)


if __name__ == "__main__":
    main()
