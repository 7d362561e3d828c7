"""A client of `reluca serve`, short enough to copy into your own script.

python3 scripts/serve_client.py f5d6c3 f5f6e6f4
"""

import itertools
import json
import subprocess
import sys
import threading
from concurrent.futures import Future
from typing import Any, Self

Event = dict[str, Any]


class Reluca:
    """Starts `reluca serve` with these flags. Its requests run side by side."""

    def __init__(self, *flags: str, program: str = "reluca") -> None:
        pipe = subprocess.PIPE
        command = [program, "serve", *flags]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        self.ids = itertools.count()
        self.waiting: dict[int, Future[Event]] = {}
        self.reader = threading.Thread(target=self.read_events, daemon=True)
        self.reader.start()

    def ask(self, **fields: object) -> Future[Event]:
        """Sends a request. The future gives its result, or raises ValueError with its error."""
        request_id = next(self.ids)
        future = self.waiting[request_id] = Future()
        self.send({**fields, "id": request_id})
        return future

    def cancel(self, future: Future[Event]) -> None:
        """Ends a request early. Its result is then the best that was found so far."""
        for request_id, other in self.waiting.copy().items():
            if other is future:
                self.send({"id": request_id, "do": "cancel"})

    def send(self, request: dict[str, object]) -> None:
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def read_events(self) -> None:
        for line in self.process.stdout or ():
            event = json.loads(line)
            if event["event"] == "result":
                self.waiting.pop(event["id"]).set_result(event)
            elif event["event"] == "error" and event["id"] is not None:
                self.waiting.pop(event["id"]).set_exception(ValueError(event["message"]))
        for future in self.waiting.copy().values():
            future.set_exception(EOFError("reluca serve has ended"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        """Waits for the requests in hand, unless the block was left by an exception."""
        if error_type:
            self.process.kill()
        if self.process.stdin:
            self.process.stdin.close()
        self.reader.join()
        self.process.wait()


if __name__ == "__main__":
    with Reluca() as reluca:
        futures = {moves: reluca.ask(position=moves, depth=14) for moves in sys.argv[1:]}
        for moves, future in futures.items():
            print(moves, future.result()["move"], future.result()["score"])
