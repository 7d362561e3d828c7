"""scripts/cluster.py against a real Dask scheduler. `reluca` must be on PATH."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DRIVER = [sys.executable, str(ROOT / "scripts/cluster.py")]
LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0".split()
MATCH = "match --a depth=5,weights=small.weights --b depth=3 --hash 1 --pairs 240 --seed 3".split()
TOURNAMENT = "tournament depth=5 depth=3 random --hash 1 --pairs 100 --seed 3".split()
SELFPLAY = "selfplay --games 8000 --depth 1 --endgame 8 --hash 1 --seed 3".split()


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", str(file))
        eventually(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, role, *arguments, env=None):
        # Each has a folder of its own, as on separate machines.
        folder = self.folder / f"{role}-{len(self.processes)}"
        folder.mkdir()
        command = [sys.executable, "-m", "dask", role, *arguments, *LOOPBACK]
        with (folder / "log").open("w") as log:
            self.processes.append(subprocess.Popen(command, cwd=folder, stderr=log, env=env))
        return folder

    def add_worker(self, env=None):
        flags = "--nthreads 1 --no-nanny --local-directory .".split()
        folder = self.start("worker", self.address, *flags, env=env)
        eventually(lambda: "Registered to" in (folder / "log").read_text())
        return self.processes[-1], folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/samples/v1/small.weights", tmp_path)


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def results(folder):
    """What must not depend on how the work was divided."""
    games = {path.name: path.read_bytes() for path in Path(folder).glob("*.games")}
    lines = [line for path in Path(folder).glob("*.jsonl") for line in path.open()]
    pairs = [json.loads(line) for line in lines]
    for game in (game for pair in pairs for game in pair["games"]):
        del game["cpu_seconds"]
        for turn in game["turns"]:
            del turn["seconds"]
    assert games or pairs
    return games, pairs


def alone(command):
    Path("alone").mkdir()
    out = "alone/match.jsonl" if command[0] != "selfplay" else "alone"
    subprocess.run(["reluca", *command, "--out", out], check=True)
    return results("alone")


@pytest.mark.parametrize("command", [MATCH, TOURNAMENT, SELFPLAY], ids=lambda command: command[0])
def test_a_worker_killed_in_mid_run_changes_nothing(cluster, command):
    (victim, folder), _ = cluster.add_worker(), cluster.add_worker()
    flags = ["--scheduler", cluster.address, "--shards", "8", "--out", "run"]
    with subprocess.Popen([*DRIVER, *flags, *command]) as driver:
        eventually(lambda: any(Path("run").glob("shards/*.done")))
        eventually(lambda: any("results" in folders for _, folders, _ in os.walk(folder)))
        victim.kill()
        assert len(list(Path("run").glob("shards/*.done"))) < 8
    assert driver.returncode == 0
    assert results("run") == alone(command)


def test_a_local_cluster_resumes_and_refuses_another_job():
    def drive(*command):
        flags = "--workers 2 --shards 4 --out run".split()
        return subprocess.run(
            [*DRIVER, *flags, *command], capture_output=True, text=True, check=False
        )

    assert "there is no option 'deep'" in drive("match", "--a=deep=1", *MATCH[3:]).stderr
    assert "Pairs   240" in drive(*MATCH).stdout
    kept = Path("run/shards/1.jsonl").stat().st_mtime_ns
    for lost in ["shards/2.done", "shards/2.jsonl", "match.jsonl"]:
        Path("run", lost).unlink()
    assert drive(*MATCH).returncode == 0
    assert Path("run/shards/1.jsonl").stat().st_mtime_ns == kept
    assert results("run") == alone(MATCH)
    assert "belongs to another command" in drive(*MATCH, "--probcut", "off").stderr


def test_a_worker_with_another_binary_is_refused(cluster, tmp_path):
    (tmp_path / "other").mkdir()
    other = Path(shutil.copy(shutil.which("reluca"), tmp_path / "other"))
    other.write_bytes(other.read_bytes() + b"another build")
    cluster.add_worker(env=os.environ | {"PATH": str(other.parent)})
    command = [*DRIVER, "--scheduler", cluster.address, "--out", "run", *MATCH]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 1 and "reluca differs from the driver's" in run.stderr


def drive(cluster):
    flags = ["--scheduler", cluster.address, "--shards", "8", "--out", "run"]
    return subprocess.Popen([*DRIVER, *flags, *MATCH], stderr=subprocess.PIPE, text=True)


def test_a_worker_whose_setpriv_is_too_old_still_works(cluster, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/setpriv").write_text("#!/bin/sh\necho unrecognized option >&2; exit 1\n")
    (tmp_path / "old/setpriv").chmod(0o755)
    cluster.add_worker(env=os.environ | {"PATH": f"{tmp_path / 'old'}:{os.environ['PATH']}"})
    with drive(cluster) as driver:
        assert driver.wait() == 0, driver.stderr.read()


def test_a_worker_with_another_dask_is_refused(cluster, tmp_path):
    (tmp_path / "site/dask-2099.1.0.dist-info").mkdir(parents=True)
    (tmp_path / "site/dask-2099.1.0.dist-info/METADATA").write_text("Version: 2099.1.0\n")
    cluster.add_worker(env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    with drive(cluster) as driver:
        assert "dask 2099.1.0" in driver.stderr.read().splitlines()[-1]
    assert driver.returncode == 1 and not any(Path("run").glob("shards/*.done"))


def test_a_lost_scheduler_gives_one_line(cluster):
    cluster.add_worker()
    with drive(cluster) as driver:
        eventually(lambda: any(Path("run").glob("shards/*.done")))
        cluster.processes[0].kill()
        message = driver.stderr.read()
    assert message == "error: the scheduler was lost; run the same command to go on\n"
    assert driver.returncode == 1
