"""What goes wrong around an engine. Each check gives a few words on what it saw."""

import signal
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from engine import PATIENCE, Engine, check, read_log

# The queue holds 16 MiB, and a growing buffer may briefly be there twice.
FLOOD_MEMORY = 48 << 20


def closed_stdout(reluca: str, logs: Path) -> str:
    with Engine(reluca, logs) as engine:
        engine.send("go infinite")
        engine.until("info depth 20")
        engine.output.close()
        closed = time.monotonic()
        check(engine.exit_status() == 0, "a closed stdout is no failure")
        return f"exit after {time.monotonic() - closed:.2f} s"


def flood(engine: Engine, first: str) -> str:
    """Sends `first`, half a million queries and a stop without reading, and then reads."""
    queries = 500_000
    engine.send("isready")
    engine.until("readyok")
    before = engine.memory()
    engine.send(f"{first}\ngo infinite")
    for _ in range(queries // 1000):
        engine.send("\n".join(["query gameover" + " " * 100 + "x"] * 1000))
    engine.send("stop")
    engine.until("bestmove")
    refused = sum("are waiting" in engine.line() for _ in range(queries))
    growth = engine.memory("VmHWM") - before
    check(0 < refused < queries, f"{refused} commands were refused")
    check(growth < FLOOD_MEMORY, f"memory grew by {growth} bytes")
    engine.send("uginewgame\nquery gameover")
    check(engine.line() == "response false", "the engine is out of step")
    return f"{refused} of {queries} refused, {growth >> 20} MiB more at the peak"


def flood_during_a_search(reluca: str, logs: Path) -> str:
    with Engine(reluca, logs, ["--log-level", "off"]) as engine:
        return flood(engine, "uginewgame")


def stalled_reader(reluca: str, logs: Path) -> str:
    with Engine(reluca, logs, ["--log-level", "off"]) as engine:
        # The greetings fill the pipe, so the engine is stuck in a write during the flood.
        return flood(engine, "\n".join(["ugi"] * 200))


def signals(reluca: str, logs: Path) -> str:
    for fatal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
        # A shell may have told us to ignore some, and the engine would inherit that.
        with Engine(reluca, logs, ["--threads", "2"], ["env", "--default-signal"]) as engine:
            engine.send("go infinite")
            engine.until("info depth 3")
            engine.process.send_signal(signal.SIGSTOP)
            engine.process.send_signal(signal.SIGCONT)
            engine.send("stop\ngo infinite")
            engine.until("bestmove")
            engine.until("info depth 14")
            engine.process.send_signal(fatal)
            check(engine.exit_status() == -fatal, f"{fatal.name} did not end the engine")
    return f"{len(list(read_log(logs)))} whole log entries"


def full_disk(reluca: str, logs: Path) -> str:
    logs.mkdir()
    today = logs / f"reluca-{datetime.now(UTC):%Y-%m-%d}.log"
    today.symlink_to("/dev/full")
    with Engine(reluca, logs) as engine:
        for search in range(100):
            if search == 90:
                today.unlink()
            engine.send("go depth 3")
            engine.until("bestmove")
    check(len(list(read_log(logs))) == 40, "the log did not resume")
    return "play went on, and the log resumed"


def eight_engines_at_midnight(reluca: str, logs: Path) -> str:
    logs.mkdir()
    expiring = logs / "reluca-2026-01-07.log"
    expiring.touch()
    clock = ["env", "TZ=UTC", "faketime", "--exclude-monotonic", "-f", "@2026-02-05 23:59:57"]
    searches, after_midnight, deadline = 0, 0, time.monotonic() + PATIENCE
    with ExitStack() as stack:
        engines = [
            stack.enter_context(Engine(reluca, logs, ["--hash", "1"], clock)) for _ in range(8)
        ]
        while after_midnight < 200:
            check(time.monotonic() < deadline, "midnight did not start a file")
            for engine in engines:
                engine.send("go depth 4")
            for engine in engines:
                engine.until("bestmove")
            searches += len(engines)
            after_midnight += (logs / "reluca-2026-02-06.log").exists()
        for engine in engines:
            engine.send("quit")
            check(engine.exit_status() == 0, "quit failed")
    check(not expiring.exists() and len(list(logs.iterdir())) == 2, "the wrong files are left")
    check(len(list(read_log(logs))) == 5 * searches, "log entries are missing")
    return f"{5 * searches} whole log entries in two files"


FAULTS = [
    closed_stdout,
    flood_during_a_search,
    stalled_reader,
    signals,
    full_disk,
    eight_engines_at_midnight,
]
