#!/usr/bin/env python3
"""Measures the tables of docs/performance.md, and prints them as they stand there.

    scripts/performance.py --data FOLDER [SECTION...]

It measures the `reluca` on PATH. The folder has the public files that docs/contributing.md lists.
A section that needs another program is empty unless that is given. Run it on a quiet Linux machine.
"""

import argparse
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from check_solver import json_lines, random_games, time_stops
from race import EDAX_ARGUMENTS, HASH_MEBIBYTES, Command, peer_command, race, run

CHECKOUT = Path(__file__).resolve().parents[1]
MIDGAMES = CHECKOUT / "src/cli/positions/midgame.obf"
# Only the ratios of simulated times are used, so any speed would do.
SIMULATED = "simulated-speed=7000"

# What is measured, the figure, and the method.
Row = tuple[str, str, str]


@dataclass
class Setup:
    data: Path
    scratch: Path
    edax: Path | None
    lockstep: str | None
    release: str | None
    ymatioun: str | None
    site: Path | None

    def command(self, arguments: str, *files: Path) -> Command:
        return Command(["reluca", *shlex.split(arguments), *map(str, files)])

    def output(self, arguments: str, *files: Path) -> str:
        return run(self.command(arguments, *files)).output

    def write(self, name: str, lines: list[str]) -> Path:
        file = self.scratch / name
        file.write_text("".join(f"{line}\n" for line in lines))
        return file

    def ffo(self, first: int, last: int) -> Path:
        lines = (self.data / "fforum-40-59.obf").read_text().splitlines()
        return self.write(f"ffo-{first}-{last}.obf", lines[first - 40 : last - 39])

    def tournament_positions(self) -> list[str]:
        archive = self.data / "WTH_2024.wtb"
        return self.output("convert --empties 24 --to obf", archive).splitlines()

    def ten_midgames(self) -> Path:
        return self.write("midgames.obf", MIDGAMES.read_text().splitlines()[:10])


def find(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    if not found:
        sys.exit(f"'{pattern}' is not in this output:\n{text}")
    return found[1]


def mean_error(solved: list[Any]) -> float:
    return statistics.fmean(abs(one["score"] - one["expected"]) for one in solved)


def match_score(reluca: str, flags: list[str]) -> str:
    summary = json_lines(run(Command([reluca, "match", "--json", *flags])).output)[-1]
    low, high = summary["interval"]
    score = f"{summary['score']:.3f} [{low:.3f}, {high:.3f}] over {summary['pairs']} pairs"
    return f"{score}, with {summary['forfeits'][0]} games forfeited"


def values(setup: Setup) -> Iterator[Row]:
    positions = setup.write("tournament.obf", setup.tournament_positions())
    for depth in (6, 8, 11, 14, 16):
        arguments = f"solve --jobs 1 --depth {depth}"
        ended = run(setup.command(f"{arguments} --json", positions))
        solved = json_lines(ended.output)
        found = [one["score"] for one in solved]
        truth = [one["expected"] for one in solved]
        lean = statistics.fmean(found) - statistics.fmean(truth)
        slope = statistics.linear_regression(found, truth).slope
        figure = f"{mean_error(solved):.2f} discs; lean {lean:+.2f}, slope {slope:.2f}"
        yield f"Error at depth {depth}", figure, f"`{arguments}`, in {ended.cpu_seconds:.1f} s"
    arguments = "solve --jobs 1 --movetime 40"
    solved = json_lines(setup.output(f"{arguments} --json", setup.data / "hard-30.obf"))
    yield "Error on `hard-30.obf`", f"{mean_error(solved):.2f} discs", f"`{arguments}`"


def solving(setup: Setup) -> Iterator[Row]:
    if not setup.edax:
        return
    positions = setup.tournament_positions()
    endgames = [positions[number * len(positions) // 40] for number in range(40)]
    problems = [
        ("FFO #40-49", setup.ffo(40, 49), 3),
        ("FFO #50-59", setup.ffo(50, 59), 1),
        ("40 tournament endgames", setup.write("endgames.obf", endgames), 1),
    ]
    for name, file, rounds in problems:
        ours = setup.command(f"solve --json --jobs 1 --hash {HASH_MEBIBYTES}", file)
        theirs = peer_command(setup.edax, EDAX_ARGUMENTS, file, threads=1)
        reluca, edax = race({"reluca": ours, "edax": theirs}, rounds).values()
        solved = json_lines(reluca.output)
        if not all(one["correct"] for one in solved):
            sys.exit(f"{name}: a score is wrong")
        nodes = sum(one["nodes"] for one in solved)
        share = f"{reluca.cpu_seconds / edax.cpu_seconds:.2f} of Edax's time"
        times = f"{reluca.cpu_seconds:.1f} s against {edax.cpu_seconds:.1f} s"
        runs = "one run" if rounds == 1 else f"medians of {rounds} runs"
        yield name, share, f"{times}, {runs}; {nodes / 1e6:,.0f}M nodes"


def real_cores(setup: Setup) -> Iterator[Row]:
    counts = [count for count in (2, 4, 8, 16) if count <= len(os.sched_getaffinity(0))]
    if not counts:
        return
    work = [
        ("ten midgames", "--depth 24", setup.ten_midgames(), 9),
        ("FFO #40-49", f"--hash {HASH_MEBIBYTES}", setup.ffo(40, 49), 3),
    ]
    for name, flags, file, rounds in work:
        entrants = {
            f"x{threads}": setup.command(f"solve --jobs 1 --threads {threads} {flags}", file)
            for threads in (1, *counts)
        }
        one, *several = race(entrants, rounds).values()
        cores = ", ".join(map(str, counts))
        gains = ", ".join(f"{one.seconds / shared.seconds:.2f}" for shared in several)
        method = f"`solve {flags}`; medians of {rounds} runs"
        yield f"{cores} real cores, {name}", f"{gains} times as fast", method


def lockstep(setup: Setup) -> Iterator[Row]:
    if not setup.lockstep:
        return
    work = [
        ("ten midgames", "--depth 24", setup.ten_midgames()),
        ("the same with a value for every move", "--depth 18 --multipv 64", setup.ten_midgames()),
        ("FFO #46-49", f"--hash {HASH_MEBIBYTES}", setup.ffo(46, 49)),
    ]
    for name, flags, file in work:
        seconds = []
        for threads in (1, 4, 8, 16):
            arguments = f"solve --json --jobs 1 --{SIMULATED} --threads {threads} {flags}"
            output = run(Command([setup.lockstep, *arguments.split(), str(file)])).output
            seconds.append(sum(one["seconds"] for one in json_lines(output)))
        gains = ", ".join(f"{seconds[0] / shared:.1f}" for shared in seconds[1:])
        yield f"4, 8 and 16 simulated cores, {name}", f"{gains} times as fast", f"`solve {flags}`"
    arguments = "--a threads=16 --b threads=4 --movetime 1 --pairs 100 --seed 1230"
    score = match_score(setup.lockstep, [f"--{SIMULATED}", "--jobs=1", *arguments.split()])
    yield "16 simulated cores against 4", score, f"`match {arguments}`"


def strength(setup: Setup) -> Iterator[Row]:
    openings = str(setup.data / "xot-large.txt")
    for name, program, arguments in [
        ("commit ba76a8b", setup.release, "--clock 2 --pairs 400 --seed 1271"),
        ("commit ba76a8b", setup.release, "--clock 24 --pairs 100 --seed 1270"),
        ("the engine of ymatioun", setup.ymatioun, "--clock 6 --pairs 200 --seed 1272"),
    ]:
        if program:
            players = ["--a", "default", "--b", f"cmd={shlex.quote(program)},protocol=ugi"]
            score = match_score("reluca", [*players, "--openings", openings, *arguments.split()])
            yield f"Against {name}", score, f"`match {arguments}`"


def search(setup: Setup) -> Iterator[Row]:
    benches = [setup.output("bench") for _ in range(5)]
    for phase in ("midgame", "endgame"):
        speeds = [int(find(rf"{phase}: .* (\d+) a second", bench)) for bench in benches]
        figure = f"{statistics.median(speeds) / 1e6:.1f}M nodes a second"
        yield phase.capitalize(), figure, "`bench`; the median of 5 runs"

    arguments = "solve --jobs 1 --depth 20"
    entrants = {
        "fastest": setup.command(arguments, MIDGAMES),
        "portable": setup.command(f"{arguments} --cpu portable", MIDGAMES),
    }
    fastest, portable = race(entrants, 3).values()
    gain = f"{portable.cpu_seconds / fastest.cpu_seconds:.2f} times as fast"
    yield "The vector path against the portable one", gain, f"`{arguments}`; medians of 3 runs"

    for name, option, depth in [
        ("ProbCut saves", "probcut", 12),
        ("the table saves", "tt", 12),
        ("aspiration windows save", "aspiration", 14),
    ]:
        arguments = f"compare --a {option}=on --b {option}=off --depth {depth}"
        ratio = json_lines(setup.output(f"{arguments} --json"))[-1]["ratio"]
        yield f"Nodes that {name}", f"{1 - ratio:.1%}", f"`{arguments}`"


def game_files(setup: Setup) -> Iterator[Row]:
    copies = [setup.data / "WTH_2024.wtb"] * 49
    explored = run(setup.command("explore", *copies))
    yield "Exploring 141,659 games of WTHOR", f"{explored.cpu_seconds:.1f} s", "`explore`"
    for kind in ("ggf", "pgn"):
        games = setup.output(f"convert --to {kind}", *copies).splitlines()
        read = run(setup.command("convert --to transcript", setup.write(f"games.{kind}", games)))
        figure = f"{read.cpu_seconds:.1f} s"
        yield f"Reading them as {kind.upper()}", figure, "`convert --to transcript`"


def puct(setup: Setup) -> Iterator[Row]:
    splendor = "bench --game splendor"
    turns = int(find(r"random play: .* (\d+) a second", setup.output(splendor)))
    yield "Random turns of Splendor", f"{turns / 1e6:.1f}M a second", f"`{splendor}`"
    for name, arguments in [
        ("Simulations in Splendor", splendor),
        ("The same on the portable path", f"{splendor} --cpu portable"),
        ("Simulations in Othello", "bench --search puct --weights teacher-trained"),
    ]:
        speed = int(find(r"(\d+) nps", setup.output(arguments)))
        yield name, f"{round(speed, -3):,} a second", f"`{arguments}`"


def converse(setup: Setup, flags: str, request: str, reply: str) -> tuple[float, int]:
    """Starts the engine. Gives the seconds until its reply, and its peak memory in MiB by then."""
    began = time.perf_counter()
    command = setup.command(f"--log-level off {flags}").words
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:
        assert engine.stdin and engine.stdout
        print(request, file=engine.stdin, flush=True)
        if not any(line.startswith(reply) for line in engine.stdout):
            sys.exit("the engine has exited")
        seconds = time.perf_counter() - began
        status = Path(f"/proc/{engine.pid}/status").read_text()
    return seconds, int(find(r"VmHWM:\s*(\d+)", status)) // 1024


def time_and_memory(setup: Setup) -> Iterator[Row]:
    for name, flags in [("Start-up", ""), ("Start-up with the book", "--book on")]:
        times = [converse(setup, flags, "nboard 2\nping 1", "pong")[0] for _ in range(21)]
        figure = f"{1000 * statistics.median(times):.0f} ms"
        yield name, figure, "Until the first `pong`; the median of 21 starts"

    waits = time_stops("reluca", random_games("reluca", 100, 1), 1000, threads=2, seed=1)
    figure = f"a median of {statistics.median(waits):.1f} ms, and at most {waits[-1]:.0f} ms"
    yield "From `stop` to `bestmove`", figure, "1,000 stops of two threads"

    for name, flags, request in [
        ("Memory with the default options", "", "go depth 20"),
        ("Memory of PUCT in Splendor", "--game splendor", "go sims 1000000"),
        ("The same with `--hash 16`", "--game splendor --hash 16", "go sims 1000000"),
    ]:
        _, mebibytes = converse(setup, flags, request, "bestmove")
        yield name, f"{mebibytes} MiB", f"The peak resident size after `{request}`"


def browser(setup: Setup) -> Iterator[Row]:
    if not setup.site:
        return
    benchmark = [sys.executable, str(CHECKOUT / "tests/board/benchmark.py")]
    for command in (benchmark, [*benchmark, str(setup.site)]):
        for line in run(Command(command)).output.splitlines():
            measure, figure, method = line.split("\t")
            yield measure, figure, method


SECTIONS: list[Callable[[Setup], Iterator[Row]]] = [
    values,
    solving,
    real_cores,
    lockstep,
    strength,
    search,
    game_files,
    puct,
    time_and_memory,
    browser,
]


def main() -> None:
    sections = {section.__name__.replace("_", "-"): section for section in SECTIONS}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sections", nargs="*", help=f"{', '.join(sections)} (default: all)")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public files")
    parser.add_argument("--edax", type=Path, help="Edax, with its folder `data` beside it")
    parser.add_argument("--lockstep", help="our binary, built with the feature `lockstep`")
    parser.add_argument("--release", help="our binary of commit ba76a8b")
    parser.add_argument("--ymatioun", help="the engine of ymatioun, made to speak UGI")
    parser.add_argument("--site", type=Path, help="the site that scripts/build-web.sh has built")
    arguments = vars(parser.parse_args())
    wanted = arguments.pop("sections") or list(sections)
    for name in set(wanted) - set(sections):
        parser.error(f"'{name}' is not a section")

    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(scratch=Path(scratch), **arguments)
        for name in wanted:
            print(f"\n## {name}\n\n| Measure | Figure | Method |\n|---|---|---|")
            for row in sections[name](setup):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
