"""Mixed requests to `reluca serve`, with cancels and nonsense. Each must get exactly one last event."""

import json
import random
import threading
from collections import Counter
from pathlib import Path

from engine import PATIENCE, Engine, check

GAME = "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3"
# The most requests that are sent ahead of their answers.
WINDOW = 200
# An allocator may keep this much more after the first tenth of the requests.
MEMORY_SLACK = 2 << 20
NONSENSE = ["{", "[1]", "go depth 3", '{"id":null}', '{"depth":3}', "\xff\xfe", '"' * 999]
BAD_FIELDS: list[dict[str, object]] = [
    {"position": "f5f5"},
    {"depht": 3},
    {"depth": 0},
    {"only": ["d4"]},
    {"do": "fly"},
    {"progress": "yes"},
]


def random_request(rng: random.Random, number: int) -> tuple[list[str], str | None]:
    """The lines to send, and how the request must end: None for a line without an id."""
    request: dict[str, object] = {"id": number, "position": GAME[: 2 * rng.randrange(30)]}
    kind = rng.random()
    if kind < 0.05:
        return [rng.choice(NONSENSE)], None
    if kind < 0.15:
        return [json.dumps(request | rng.choice(BAD_FIELDS))], "error"
    cancel = json.dumps({"id": number, "do": "cancel"})
    if kind < 0.25:
        # Without a limit, only the cancel can end it.
        return [json.dumps(request), cancel], "cancelled"
    if kind < 0.27:
        request |= {"do": "review", "level": 1}
    elif kind < 0.32:
        request |= {"do": "book", "level": 1}
    else:
        request |= {"depth": rng.randint(1, 4), "multipv": rng.randint(1, 3)}
        request |= {"progress": rng.random() < 0.2}
    return [json.dumps(request), *([cancel] if rng.random() < 0.1 else [])], "result"


def soak_service(reluca: str, folder: Path, requests: int, seed: int) -> str:
    rng = random.Random(seed)
    expected: dict[int, str] = {}
    room = threading.Semaphore(WINDOW)
    counts: Counter[str] = Counter()

    def send_all(engine: Engine) -> None:
        for number in range(requests):
            lines, ending = random_request(rng, number)
            if ending:
                expected[number] = ending
            counts["nonsense"] += ending is None
            room.acquire()
            engine.send("\n".join(lines))

    flags = ["serve", "--jobs", "2", "--hash", "1"]
    with Engine(reluca, folder, flags) as engine:
        threading.Thread(target=send_all, args=[engine], daemon=True).start()
        settled = 0
        for answered in range(requests):
            while (event := json.loads(engine.line()))["event"] == "progress":
                check(event["id"] in expected, f"progress after the last event: {event}")
            room.release()
            if event["id"] is None:
                counts["without id"] += 1
                check(event["event"] == "error", f"no id in {event}")
            else:
                ending = expected.pop(event["id"], None)
                is_cancelled = ending == "cancelled" and event.get("cancelled")
                check(ending == event["event"] or is_cancelled, f"{ending} was due, not {event}")
            if answered == requests // 10:
                settled = engine.memory()
        growth = engine.memory() - settled
        check(growth < MEMORY_SLACK, f"memory grew by {growth} bytes")
        check(not expected and counts["without id"] == counts["nonsense"], "events are missing")
        rest, _ = engine.process.communicate(timeout=PATIENCE)
        check(not engine.unread + rest and engine.exit_status() == 0, "it did not end quietly")
    return f"{requests} requests, memory {growth:+} bytes"
