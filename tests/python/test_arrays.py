"""Observations, actions, and self-play files as arrays."""

import pickle
import random
import re
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
import reluca
from reluca import Engine, Position, Splendor

ROOT = Path(__file__).parents[2]


def random_game(position, seed):
    rng = random.Random(seed)
    while position.result is None:
        yield position
        position = position.play(rng.choice(position.legal_actions()))


def run_page(name, folder, monkeypatch):
    page = (ROOT / "docs" / name).read_text()
    monkeypatch.chdir(folder)
    Path("page.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    return runpy.run_path("page.py")


def test_the_worked_example_finds_that_search_beats_the_raw_policy(tmp_path, monkeypatch):
    names = run_page("own-network.md", tmp_path, monkeypatch)
    assert names["summary"].interval[0] > 0.5
    assert names["progress"].pairs == 30


def test_the_examples_of_the_reference_run(tmp_path, monkeypatch):
    assert run_page("arrays.md", tmp_path, monkeypatch)["terminated"]


@pytest.mark.parametrize("start", [Position(), Splendor(seed=3)])
def test_each_legal_move_has_one_action(start):
    for position in random_game(start, 1):
        actions = [position.action(move) for move in position.legal_moves()]
        assert (
            sorted(actions) == position.legal_actions() == list(position.action_mask().nonzero()[0])
        )
        assert [position.move(action) for action in actions] == position.legal_moves()
        assert position.play(np.int64(actions[0])) == position.play(position.legal_moves()[0])
        observation = position.observation()
        assert (observation.shape, observation.dtype) == (start.OBSERVATION_SHAPE, np.float32)


def test_othello_is_seen_from_the_mover_in_every_symmetry():
    position = Position.from_moves("f5")
    assert np.argwhere(position.observation()[0]).tolist() == [[3, 3]]
    assert (position.observation(seat=0) == position.observation()[::-1]).all()
    for position in random_game(Position(), 2):
        for symmetry in range(8):
            image = position.transformed(symmetry)
            assert (
                reluca.transformed(position.observation(), symmetry) == image.observation()
            ).all()
            assert (
                reluca.transformed(position.action_mask(), symmetry) == image.action_mask()
            ).all()


def test_splendor_has_the_layout_of_the_manual():
    table = Splendor(seed=1)
    assert [table.move(action) for action in (0, 3, 9, 25)] == [
        "take:WUG",
        "take:WGR",
        "take:GRK",
        "take:WW",
    ]
    table = table.play(58)
    own, other = table.observation(seat=0), table.observation()
    assert list(other[:6] * 5) == [4] * 6 and other[23] == own[11] == np.float32(0.2)
    assert list(other[255:270]) == [0, 1, 0, 1] + [0] * 11
    assert own[214:219].sum() == 1
    assert list(other[315:320] * 10) == pytest.approx([36, 25, 16, 0, 10])


def test_splendor_shows_nothing_that_its_mover_cannot_know():
    for table in random_game(Splendor(seed=5), 5):
        other = Splendor(seed=9, view=table.view())
        assert (other.observation() == table.observation()).all()
        later = other.play(other.legal_actions()[0])
        assert pickle.loads(pickle.dumps(later)) == later == eval(repr(later))


@pytest.mark.parametrize(
    ("action", "kind", "cause"),
    [
        (lambda: Position().play(0), ValueError, r"action 0 is illegal.*\[19, 26, 37, 44\]"),
        (lambda: Position().play(-28), ValueError, "action -28 is illegal"),
        (lambda: Splendor().play(70), ValueError, "action 70 is illegal"),
        (lambda: Position().play(37.0), TypeError, "not float"),
        (lambda: Position().observation(2), ValueError, "seat is 0 or 1"),
        (lambda: Position().transformed(8), ValueError, "from 0 to 7"),
        (lambda: reluca.transformed(np.zeros(70), 1), ValueError, "shape must end"),
        (lambda: reluca.read_selfplay("missing"), FileNotFoundError, "missing"),
        (lambda: reluca.read_selfplay(__file__), ValueError, "not a Reluca self-play file"),
        (lambda: reluca.read_selfplay(ROOT / "docs"), ValueError, "holds no .games or .visits"),
        (lambda: reluca.read_selfplay(ROOT / "tests/samples/v1"), ValueError, "read them apart"),
        (lambda: reluca.selfplay(Engine(depth=2), 1, "unused"), ValueError, "puct"),
        (lambda: reluca.selfplay(Engine(search="puct"), 1, "unused"), ValueError, "limit is sims"),
    ],
)
def test_bad_input_names_its_cause(action, kind, cause):
    with pytest.raises(kind, match=cause):
        action()


@pytest.mark.parametrize(
    "name", ["v1/small.games", "v2/small.games", "v1/othello.visits", "v1/splendor.visits"]
)
def test_the_rows_of_a_stored_file_agree_with_each_other(name):
    data = reluca.read_selfplay(ROOT / "tests/samples" / name)
    rows = np.arange(len(data["actions"]))
    assert len(rows) > 0 and all(len(column) == len(rows) for column in data.values())
    assert data["masks"][rows, data["actions"]].all()
    assert np.allclose(data["policies"].sum(axis=1), data["has_policy"])
    assert not data["policies"][~data["masks"]].any()
    assert (np.sign(data["margins"]) == data["results"]).all()
    assert (np.abs(data["values"]) <= 1).all()
    first_players_margins = data["margins"] * (1 - 2 * data["movers"])
    for game in np.unique(data["games"]):
        assert len(set(first_players_margins[data["games"] == game])) == 1
    if name.endswith(".games"):
        last_moves = data["observations"].sum(axis=(1, 2, 3)) == 63
        assert last_moves.any() and (data["scores"] == data["margins"])[last_moves].all()


def test_self_play_writes_the_files_of_the_command_and_its_rows_replay(tmp_path):
    flags = "selfplay --search puct --sims 10 --games 3 --seed 4 --random-moves 5 --out".split()
    subprocess.run(["reluca", *flags, tmp_path / "command"], check=True)
    reluca.selfplay(Engine(search="puct", sims=10), 3, tmp_path / "ours", seed=4, random_moves=5)
    [ours], [theirs] = (tmp_path / "ours").iterdir(), (tmp_path / "command").iterdir()
    assert ours.read_bytes() == theirs.read_bytes()

    data = reluca.read_selfplay(ours)
    position = Position()
    for row in np.flatnonzero(data["games"] == 2):
        assert (data["observations"][row] == position.observation()).all()
        position = position.play(data["actions"][row])
    assert position.result == data["margins"][data["games"] == 2][0]


def test_self_play_resumes_only_with_the_same_network_and_keeps_nothing_of_a_failed_one(tmp_path):
    def engine(value):
        return Engine(
            game="splendor", sims=5, evaluator=lambda _, masks: (masks, np.full(len(masks), value))
        )

    reluca.selfplay(engine(0.0), 1, tmp_path)
    reluca.selfplay(engine(0.0), 2, tmp_path)
    with pytest.raises(ValueError, match="use another folder or seed"):
        reluca.selfplay(engine(0.5), 3, tmp_path)

    calls = iter(range(400))

    def tiring(_, masks):
        return masks, np.full(len(masks), 0.0 if next(calls, None) is not None else np.nan)

    with pytest.raises(ValueError, match="NaN"):
        reluca.selfplay(Engine(game="splendor", sims=5, evaluator=tiring), 50, tmp_path)
    assert set(reluca.read_selfplay(tmp_path)["games"]) == {0, 1}
