"""`reluca.match`, against the `reluca` command on PATH."""

import json
import subprocess

import pytest
import reluca
from reluca import Engine


def first_move(position):
    return position.legal_moves()[0]


@pytest.mark.parametrize(
    ("a", "b", "keywords", "flags"),
    [
        (Engine(depth=2, level=3), "random", {}, "--a level=3,depth=2 --b random"),
        (Engine(skill="club"), Engine(search="puct", sims=9, batch=2), {"confidence": 90},
         "--a skill=club --b search=puct,sims=9,batch=2 --confidence 90"),
        (Engine(game="splendor", sims=8), "greedy", {}, "--game splendor --a sims=8 --b greedy"),
        ("depth=4", "random", {"sprt": (0, 200)}, "--a depth=4 --b random --sprt 0,200"),
    ],
)  # fmt: skip
def test_a_match_has_the_games_and_the_summary_of_the_command(a, b, keywords, flags):
    command = ["reluca", "match", "--pairs=12", "--seed=5", "--json", *flags.split()]
    lines = subprocess.run(command, text=True, capture_output=True, check=True).stdout.splitlines()
    *pairs, expected = map(json.loads, lines)
    summary = reluca.match(a, b, pairs=12, seed=5, **keywords)
    assert [game.moves for game in summary.games] == [
        game["moves"] for pair in pairs for game in pair["games"]
    ]
    for key in expected.keys() - {"cpu_seconds", "settings"}:
        assert summary[key] == expected[key]
    assert (summary.settings.a, summary.settings.b) == tuple(expected["settings"][s] for s in "ab")


@pytest.mark.parametrize("game", ["othello", "splendor"])
def test_a_function_plays_as_the_engine_that_it_imitates(game):
    engine = Engine(search="puct", sims=1)

    def raw_policy(position):
        priors = engine.evaluate(position).priors
        return priors.index(max(priors))

    by_function = reluca.match(raw_policy, "random", pairs=3, game=game, jobs=2)
    assert by_function.games == reluca.match(engine, "random", pairs=3, game=game).games


def test_a_function_is_not_shown_the_deal():
    seen = []

    def spy(table):
        seen.append(repr(table))
        return first_move(table)

    summary = reluca.match(spy, "greedy", pairs=1, game="splendor")
    deal = summary.games[0].moves.split()[1]
    assert seen and not any(deal in text for text in seen)


@pytest.mark.parametrize(
    ("player", "kind", "cause"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: "d4", ValueError, "d4 is illegal"),
        (lambda _: 27, ValueError, "action 27 is illegal"),
        (lambda _: None, TypeError, "not NoneType"),
        (Engine(depth=2, cpuct=2), ValueError, "player b: cpuct makes no difference"),
        ("deep=1", ValueError, "no option 'deep'"),
        (Engine(game="splendor"), ValueError, "plays splendor"),
        (3, TypeError, "must be an Engine"),
    ],
)
def test_a_bad_player_ends_the_match_and_leaves_no_game(player, kind, cause, tmp_path):
    out = tmp_path / "match.jsonl"
    with pytest.raises(kind, match=cause):
        reluca.match("random", player, pairs=5, game="othello", out=out)
    assert not out.exists() or out.read_text() == ""


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"pairs": 0}, "pairs must be from 1"),
        ({"seed": -1}, "seed must be from 0"),
        ({"sprt": (5, 0)}, "bounds must rise"),
        ({"confidence": 100}, "confidence"),
        ({"game": "chess"}, "chess"),
        ({"clock": "soon"}, "not a clock"),
    ],
)
def test_a_bad_setting_is_named(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        reluca.match("depth=1", first_move, **{"pairs": 1} | keywords)


def test_a_match_file_resumes_and_the_command_reads_it(tmp_path):
    out = tmp_path / "match.jsonl"
    reluca.match("depth=2", "depth=1", pairs=2, out=out)
    summary = reluca.match("depth=2", "depth=1", pairs=5, out=out)
    assert summary.games == reluca.match("depth=2", "depth=1", pairs=5).games
    report = subprocess.run(["reluca", "report", out, "--json"], capture_output=True, check=True)
    assert json.loads(report.stdout)["pentanomial"] == summary.pentanomial
    with pytest.raises(ValueError, match="settings differ"):
        reluca.match("depth=3", "depth=1", pairs=5, out=out)
    with pytest.raises(ValueError, match="cannot be resumed"):
        reluca.match(first_move, "depth=1", pairs=5, out=out)


def test_a_bar_shows_the_score_when_it_is_asked_for(capsys):
    reluca.match("depth=1", "random", pairs=2)
    assert capsys.readouterr().err == ""
    reluca.match("depth=1", "random", pairs=2, progress=True)
    shown = capsys.readouterr().err
    assert "2/2" in shown and "score" in shown
