"""The installed wheel, against the `reluca` command on PATH."""

import json
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import reluca
from reluca import Engine, Position, Splendor

FIFTEEN = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X"
WHITE_PASSES = (
    "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3"
)
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"


def command(*arguments, text):
    run = subprocess.run(
        ["reluca", *arguments, "--json"], input=text, text=True, capture_output=True, check=True
    )
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text('[Black "A"]\n[White "B"]\n1. F5 D6 2. C3 D3 *\n')
    Path("examples.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    names = runpy.run_path("examples.py")
    assert names["game"].transcript == "f5d6c3d3"
    assert names["summary"].pairs == 20
    assert names["table"].result is not None


def test_the_module_works_without_numpy_and_says_what_to_install():
    script = """
import sys
sys.modules["numpy"] = None
import reluca
position = reluca.Position().play(37)
print(reluca.Engine(search="puct").search(position, sims=9).moves[0].visits > 0)
print(reluca.match("depth=1", lambda at: at.legal_actions()[0], pairs=1).pairs)
for call in (
    position.observation,
    reluca.Splendor().action_mask,
    lambda: reluca.Engine(evaluator=print),
    lambda: reluca.read_selfplay("games"),
    lambda: reluca.transformed([], 0),
    lambda: reluca.pettingzoo,
):
    try:
        call()
    except ImportError as error:
        print(str(error).split("pip install ")[1])
"""
    run = subprocess.run([sys.executable, "-c", script], text=True, capture_output=True, check=True)
    assert run.stdout.split() == ["True", "1", *["'reluca[arrays]'"] * 5, "'reluca[pettingzoo]'"]


def test_positions_follow_the_rules_and_never_change():
    start = Position()
    assert start.legal_moves() == ["d3", "c4", "f5", "e6"]
    assert start.play("F5") == Position.from_moves("f5") != start
    assert (start.mover, start.empties, start.black.bit_count()) == ("black", 60, 2)
    assert Position.from_moves(WHITE_PASSES).legal_moves() == ["pass"]
    over = Position.from_moves(WIPE_OUT)
    assert (over.legal_moves(), over.result, start.result) == ([], 64, None)
    assert {Position(str(over)), pickle.loads(pickle.dumps(over))} == {over}


def test_searches_give_what_the_command_gives():
    positions = reluca.Game(WHITE_PASSES).positions
    text = "".join(f"{position}\n" for position in positions)
    expected = command("solve", "-", "--depth", "7", "--multipv", "2", text=text)
    engine = Engine(multipv=2)
    one_by_one = [engine.search(position, depth=7) for position in positions]
    for results in one_by_one, engine.search_many(iter(positions), depth=7):
        for result, fields in zip(results, expected, strict=True):
            for key in fields.keys() - {"number", "position", "seconds"}:
                assert getattr(result, key) == fields[key]
    solved = Engine(depth=1).solve(Position(FIFTEEN))
    assert (solved.move, solved.score, solved.exact) == ("g7", 32, True)
    assert solved.nodes == command("solve", "-", text=FIFTEEN)[0]["nodes"]
    assert pickle.loads(pickle.dumps(solved)).lines[0].score == 32


def test_a_review_is_that_of_the_command():
    expected = command("analyze", "-", "--level", "4", text=WHITE_PASSES)[0]
    review = Engine().review(WHITE_PASSES, level=4)
    assert review == expected
    assert review.moves[0].move == "f5"


def test_puct_gives_a_chance_in_the_place_of_a_score():
    table = Splendor(seed=7)
    for engine, position in (Engine(), table), (Engine(search="puct"), Position()):
        result = engine.search(position, sims=50)
        assert result.score is None and 0 < result.win_chance < 1
        assert result.nodes == 50 and result.move in position.legal_moves()
    assert Engine().search(Position(), depth=1).win_chance is None
    later = table.play(table.legal_moves()[0])
    assert (table.mover, later.mover) == (0, 1)
    assert pickle.loads(pickle.dumps(later)) == later != table


@pytest.mark.parametrize(
    ("action", "kind", "cause"),
    [
        (lambda: Position().play("a1"), ValueError, "a1 is illegal"),
        (lambda: Position().play("z9"), ValueError, "'z9' is not a move"),
        (lambda: Position.from_moves("f5f5"), ValueError, "move 2"),
        (lambda: Position(FIFTEEN[1:]), ValueError, "63 cells"),
        (lambda: Splendor().play("pass"), ValueError, "pass is illegal"),
        (lambda: Splendor(seed=-1), ValueError, "not a seed"),
        (lambda: Engine(colour=1), ValueError, "no option 'colour'"),
        (lambda: Engine(hash=2**31 - 1), ValueError, "cannot have a hash"),
        (lambda: Engine(weights=__file__), ValueError, "not a Reluca"),
        (lambda: Engine().search(Position(), depth=0), ValueError, "option depth"),
        (lambda: Engine(game="splendor").search(Position()), ValueError, "plays othello"),
        (lambda: Engine(search="puct").solve(Position()), ValueError, "search=pvs"),
        (lambda: Engine(book_file=Path("missing")), FileNotFoundError, "missing"),
        (lambda: reluca.read_games("missing.pgn"), FileNotFoundError, "missing.pgn"),
    ],
)
def test_bad_input_names_its_cause(action, kind, cause):
    with pytest.raises(kind, match=cause):
        action()


def test_a_bad_game_costs_only_itself(tmp_path):
    (tmp_path / "games").write_text("f5d6\nf5f5\n(;GM[1]SZ[19];B[aa])\nf5f6\n")
    games = reluca.read_games(tmp_path / "games")
    assert next(games).transcript == "f5d6"
    with pytest.raises(ValueError, match="line 2"):
        next(games)
    with pytest.warns(UserWarning, match="skipped"):
        assert [game.number for game in games] == [4]


def test_a_callback_can_stop_or_fail_and_the_engine_goes_on():
    engine = Engine(threads=2)
    assert engine.search(Position(), depth=60, on_iteration=lambda i: i.depth == 5).depth == 5
    with pytest.raises(ZeroDivisionError):
        engine.search(Position(), depth=60, on_iteration=lambda _: 1 / 0)
    with pytest.raises(RuntimeError, match="is searching"):
        engine.search(Position(), depth=60, on_iteration=lambda _: engine.search(Position()))
    assert engine.search(Position(), depth=3).depth == 3


@pytest.mark.parametrize(
    "endless",
    [
        lambda: Engine().solve(Position()),
        lambda: Engine().search_many([Position()] * 1000, depth=60),
        lambda: Engine().review(WHITE_PASSES, level=60),
        lambda: Engine().search(Splendor(), sims=10**12),
        lambda: reluca.match("depth=60", "random", pairs=9),
        lambda: reluca.match("random", lambda at: at.legal_moves()[0], pairs=10**8),
    ],
)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_work(endless):
    # A process that a shell starts in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        endless()


def test_a_study_is_walked_with_its_notes(tmp_path):
    path = tmp_path / "lesson.pgn"
    path.write_text('[Event "Lesson"]\n1. f5 d6 (1... f4?! {Parallel}) *')
    study = next(reluca.read_games(path)).study()
    assert study.tags["Event"] == "Lesson"
    assert [node.move for node in study.walk()] == [None, "f5", "d6", "f4"]
    variation = study.root.children[0].children[1]
    assert (variation.mark, variation.comment) == ("?!", "Parallel")
    assert variation.position == reluca.Position.from_moves("f5f4")
