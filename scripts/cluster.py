#!/usr/bin/env -S uv run --script
# /// script
# requires-python = ">=3.11"
# dependencies = ["dask[distributed]>=2025.1", "tqdm>=4.66"]
# ///
"""Runs the shards of a match, a tournament or self-play on a Dask cluster.

    uv run scripts/cluster.py --out run match --a depth=9 --b depth=8 --pairs 5000
    uv run scripts/cluster.py --scheduler tcp://head:8786 --out games selfplay --games 1000000

Without --scheduler it starts a cluster on this machine. Running the command again resumes.
"""

import argparse
import asyncio
import hashlib
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker
from distributed.comm.core import CommClosedError
from tqdm import tqdm

# The driver sets the first three itself. The others need all the pairs, so they go to `report`.
RESERVED_FLAGS = ["--out", "--shard", "--jobs", "--sprt", "--ggf", "--html"]
# For a shard that fails. Dask itself moves the shards of a worker that is lost.
RETRIES = 2


class RunError(Exception):
    """A fault that the user can mend."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs for any shard."""

    reluca: str
    arguments: list[str]
    shards: int
    # By name: the binary, and the files with absolute paths that each worker must have.
    checksums: dict[str, str]
    # By relative path: the files that travel with the job, and their modes.
    luggage: dict[str, tuple[bytes, int]]


def checksum(name: str) -> str:
    try:
        with open(shutil.which(name) or name, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise RunError(f"cannot read {name}: {error.strerror}") from None


def differences(checksums: dict[str, str]) -> str:
    """On a worker: why it may not take part, or nothing."""
    try:
        changed = [name for name, expected in checksums.items() if checksum(name) != expected]
    except RunError as error:
        return str(error)
    return ", ".join(f"{name} differs from the driver's" for name in changed)


def tether() -> list[str]:
    """Where it can be arranged, a worker that is killed takes its shard with it."""
    prefix = ["setpriv", "--pdeathsig", "KILL"]
    if not shutil.which("setpriv"):
        return []
    trial = subprocess.run([*prefix, "true"], capture_output=True, check=False)
    return prefix if trial.returncode == 0 else []


def run_shard(job: Job, shard: int) -> dict[str, bytes]:
    """On a worker: plays one shard in a scratch folder, and gives the files that it wrote."""
    worker = get_worker()
    # Checked for each shard, since workers may join at any time.
    if problem := differences(job.checksums):
        raise RunError(f"worker {worker.address}: {problem}")
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
        folder, results = Path(scratch, "work"), Path(scratch, "results")
        folder.mkdir()
        results.mkdir()
        for name, (content, mode) in job.luggage.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            (folder / name).chmod(mode)
        out = results / f"shards/{shard}.jsonl" if job.arguments[0] != "selfplay" else results
        out.parent.mkdir(exist_ok=True)
        flags = ["--jobs", "1", "--shard", f"{shard}/{job.shards}", "--out", str(out)]
        command = [*tether(), job.reluca, *job.arguments, *flags]
        run = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        if run.returncode != 0:
            cause = run.stderr.decode(errors="replace").strip() or f"status {run.returncode}"
            raise RunError(f"shard {shard} on {worker.address}: {cause}")
        files = (path for path in results.rglob("*") if path.is_file())
        return {path.relative_to(results).as_posix(): path.read_bytes() for path in files}


def prepare(reluca: str, arguments: list[str], shards: int) -> Job:
    """Finds the files that the arguments name: weights, books, openings, outside engines."""
    for flag in (argument.partition("=")[0] for argument in arguments):
        if flag in RESERVED_FLAGS:
            raise RunError(f"{flag} cannot be passed on; see docs/cluster.md")
    if os.sep in reluca:
        reluca = os.path.abspath(reluca)
    checksums, luggage = {reluca: checksum(reluca)}, {}
    words = {word for text in arguments[1:] for word in re.split("[,=]", text)}
    words |= {part for word in words for part in word.split()}
    for path in sorted(Path(word) for word in words if os.path.isfile(word)):
        if path.is_absolute():
            checksums[str(path)] = checksum(str(path))
        elif ".." in path.parts:
            raise RunError(f"{path} cannot be sent; give an absolute path, or one below here")
        else:
            luggage[path.as_posix()] = path.read_bytes(), path.stat().st_mode
    return Job(reluca, arguments, shards, checksums, luggage)


def save(path: Path, content: bytes) -> None:
    """Writes in one step, so that a kill leaves no half file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def game_files(out: Path) -> list[Path]:
    """The self-play files of either search."""
    return [*out.glob("*.games"), *out.glob("*.visits")]


def claim(out: Path, job: Job) -> None:
    """Makes sure that the folder is new, or belongs to this very job."""
    sent = {name: hashlib.sha256(content).hexdigest() for name, (content, _) in job.luggage.items()}
    wanted = {"arguments": job.arguments, "shards": job.shards, "files": job.checksums | sent}
    manifest = out / "shards/job.json"
    # Until a shard is done there is nothing to protect, and a mistyped command can be mended.
    if manifest.exists() and (any(out.glob("shards/*.done")) or game_files(out)):
        if json.loads(manifest.read_bytes()) != wanted:
            raise RunError(f"{out} belongs to another command, binary or files; see {manifest}")
    elif out.exists() and any(path.name != "shards" for path in out.iterdir()):
        raise RunError(f"{out} is not empty")
    else:
        save(manifest, json.dumps(wanted, indent=2).encode())


@contextmanager
def connect(scheduler: str | None, workers: int | None) -> Iterator[Client]:
    with ExitStack() as stack:
        cluster = scheduler or stack.enter_context(
            LocalCluster(
                n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            )
        )
        # Dask would log a traceback for each attempt to reach a scheduler that is gone.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            yield stack.enter_context(Client(cluster))
        except (CancelledError, asyncio.CancelledError, CommClosedError):
            raise RunError("the scheduler was lost; run the same command to go on") from None


def check_versions(versions: Mapping[str, Any]) -> None:
    """Tasks travel as pickles, which another Python or Dask may misread."""

    def essentials(packages: Mapping[str, str]) -> str:
        python = ".".join(packages["python"].split(".")[:2])
        return f"Python {python}, dask {packages['dask']} and distributed {packages['distributed']}"

    ours = essentials(versions["client"]["packages"])
    others = {f"worker {address}": found for address, found in versions["workers"].items()}
    for name, found in {"the scheduler": versions["scheduler"], **others}.items():
        if (theirs := essentials(found["packages"])) != ours:
            raise RunError(f"{name} has {theirs}, but the driver has {ours}")


def run_shards(client: Client, job: Job, shards: list[int], out: Path) -> None:
    if not client.nthreads():
        print("waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)
    versions: Any = client.get_versions()
    check_versions(versions)
    for address, problem in client.run(differences, job.checksums).items():
        if problem:
            raise RunError(f"worker {address}: {problem}")
    # A task and not scattered data, so that Dask can make it again after losing a worker.
    sent = client.submit(lambda job: job, job, pure=False)
    pending = {client.submit(run_shard, sent, n, retries=RETRIES, pure=False): n for n in shards}
    done = job.shards - len(shards)
    with tqdm(total=job.shards, initial=done, unit="shard", disable=None) as progress:
        for future in as_completed(list(pending)):
            for name, content in future.result().items():
                save(out / name, content)
            save(out / f"shards/{pending.pop(future)}.done", b"")
            future.release()
            progress.update()


def merge_match(job: Job, out: Path) -> int:
    files = (out / f"shards/{shard}.jsonl" for shard in range(1, job.shards + 1))
    lines = [line for file in files for line in file.read_bytes().splitlines(keepends=True)]
    save(out / "match.jsonl", b"".join(sorted(lines, key=lambda line: json.loads(line)["pair"])))
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--confidence", default="95")
    wanted, _ = parser.parse_known_args(job.arguments)
    flags = ["--confidence", wanted.confidence, *["--json"] * wanted.json]
    return subprocess.run(
        [job.reluca, "report", *flags, "--", str(out / "match.jsonl")], check=False
    ).returncode


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--out", type=Path, required=True, help="the folder for the results")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", help="the address of a running Dask scheduler")
    where.add_argument("--workers", type=count, help="for a local cluster (default: every core)")
    parser.add_argument("--shards", type=count, default=64, help="pieces of work (default: 64)")
    parser.add_argument("--reluca", default="reluca", help="the binary, here and on each worker")
    parser.add_argument("command", choices=["match", "tournament", "selfplay"])
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="as for that command")
    options = parser.parse_args()

    try:
        job = prepare(options.reluca, [options.command, *options.arguments], options.shards)
        out: Path = options.out
        claim(out, job)
        shards = [n for n in range(1, job.shards + 1) if not (out / f"shards/{n}.done").exists()]
        if shards:
            with connect(options.scheduler, options.workers) as client:
                run_shards(client, job, shards, out)
        if options.command != "selfplay":
            return merge_match(job, out)
        print(f"{len(game_files(out))} files of games in {out}")
        return 0
    except (RunError, KilledWorker, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted; run the same command to go on", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
