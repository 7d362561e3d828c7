"""The engine as a child process, and its log."""

import json
import os
import select
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

# Seconds of silence that count as a hang.
PATIENCE = 30


class SoakError(Exception):
    pass


def check(holds: object, message: str) -> None:
    if not holds:
        raise SoakError(message)


class Engine:
    def __init__(
        self, reluca: str, logs: Path, flags: Sequence[str] = (), wrapper: Sequence[str] = ()
    ) -> None:
        self.process = subprocess.Popen(
            [*wrapper, reluca, *flags, "--log-dir", str(logs)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.unread = b""
        self.commands = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, text: str) -> None:
        """Characters stand for single bytes, so that any byte can be sent."""
        self.commands += text.count("\n") + 1
        try:
            self.input.write(text.encode("latin-1") + b"\n")
            self.input.flush()
        except BrokenPipeError:
            raise SoakError("the engine has exited") from None

    def line(self) -> str:
        while b"\n" not in self.unread:
            check(select.select([self.output], [], [], PATIENCE)[0], "the engine hangs")
            chunk = os.read(self.output.fileno(), 4096)
            check(chunk, "the engine has exited")
            check(chunk.isascii(), "the output is not ASCII")
            self.unread += chunk
        line, _, self.unread = self.unread.partition(b"\n")
        return line.decode()

    def until(self, start: str) -> list[str]:
        """The lines up to and with the first that begins with `start`."""
        lines = [self.line()]
        while not lines[-1].startswith(start):
            lines.append(self.line())
        return lines

    def memory(self, field: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.partition(f"{field}:")[2].split()[0])

    def exit_status(self) -> int:
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise SoakError("the engine does not exit") from None


def read_log(folder: Path) -> Iterator[dict[str, Any]]:
    """Every entry, checked to be whole and in the file of its day."""
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            for line in file:
                try:
                    entry = json.loads(line)
                except ValueError:
                    raise SoakError(f"a torn line in {path.name}: {line!r}") from None
                check(path.name == f"reluca-{entry['ts'][:10]}.log", f"{entry} in {path.name}")
                yield entry
