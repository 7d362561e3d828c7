#!/usr/bin/env python3
"""Times `reluca solve` and a peer in turn on one problem file, and prints the ratios.

    scripts/race.py problems.obf --peer ../edax/bin/edax --threads 1 2

The peer runs in its own folder. Times are those of whole processes, start-up included.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

EDAX_ARGUMENTS = "-n {threads} -h 22 -l 60 -solve {file}"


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
    parser.add_argument("--hash", type=int, default=112, help="MiB; the default matches Edax's")
    parser.add_argument("--threads", type=int, nargs="+", default=[1], help="each count is timed")
    parser.add_argument("--runs", type=int, default=3, help="the median counts (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def seconds(command: list[str], folder: Path) -> float:
    began = time.perf_counter()
    try:
        run = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error}")
    if run.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{run.stderr.decode(errors='replace')}")
    return time.perf_counter() - began


def main() -> None:
    arguments = parse_arguments()
    file = str(arguments.file.resolve())
    entrants: dict[tuple[str, int], tuple[list[str], Path]] = {}
    for threads in arguments.threads:
        flags = f"--jobs 1 --threads {threads} --hash {arguments.hash}".split()
        entrants["reluca", threads] = [arguments.reluca, "solve", file, *flags], Path.cwd()
        if arguments.peer:
            peer = arguments.peer.resolve()
            words = shlex.split(arguments.peer_arguments)
            words = [word.format(threads=threads, file=file) for word in words]
            entrants["peer", threads] = [str(peer), *words], peer.parent

    times: dict[tuple[str, int], list[float]] = {entrant: [] for entrant in entrants}
    for run in range(1, arguments.runs + 1):
        for (name, threads), (command, folder) in entrants.items():
            times[name, threads].append(seconds(command, folder))
            print(f"run {run}: {name} x{threads} {times[name, threads][-1]:.2f} s", file=sys.stderr)

    medians = {entrant: statistics.median(runs) for entrant, runs in times.items()}
    fewest = arguments.threads[0]
    for (name, threads), median in medians.items():
        line = f"{name} x{threads}: {median:.2f} s"
        if name == "reluca" and arguments.peer:
            line += f", {median / medians['peer', threads]:.3f} of the peer's time"
        if threads != fewest:
            line += f", {medians[name, fewest] / median:.2f} times as fast as x{fewest}"
        print(line)


if __name__ == "__main__":
    main()
