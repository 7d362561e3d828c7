"""The counts of training, against counts that are made here from the federation's archive."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from rules import after, canonical, legal

ARCHIVE = Path(__file__).parents[3] / "shared/data/othello/WTH_2024.wtb"
pytestmark = [
    pytest.mark.server,
    pytest.mark.skipif(not ARCHIVE.exists(), reason="it needs WTH_2024.wtb"),
]


def openings(moves):
    """For each game, the number of its White and the canonical positions of its first moves."""
    content = ARCHIVE.read_bytes()
    known = {}
    for start in range(16, len(content), 68):
        squares = content[start + 8 : start + 8 + moves]
        line = "".join("abcdefgh"[square % 10 - 1] + str(square // 10) for square in squares)
        if line not in known:
            known[line] = [canonical(after(line[:end])) for end in range(0, len(line) + 1, 2)]
        yield int.from_bytes(content[start + 4 : start + 6], "little"), known[line]


def replies(games, line):
    played = len(line) // 2
    here = canonical(after(line))
    return Counter(game[played + 1] for game in games if game[played] == here)


def reluca(*words):
    return json.loads(subprocess.check_output(["reluca", *words[:-1], "--json", words[-1]]))


def good_moves(line):
    values = {one["move"]: one["value"] for one in reluca("book", "show", line)["moves"]}
    assert sorted(values) == sorted(legal(after(line)))
    return [move for move, value in values.items() if value >= max(values.values()) - 2]


def test_gaps_are_the_good_or_usual_replies_without_an_answer(serve):
    server = serve(ARCHIVE)
    (server.studies / "mine.pgn").write_text('[Repertoire "Black"]\nf5 d6 c3 d3 c4 f4 c5 *')
    games = [game for _, game in openings(8)]
    expected = set()
    for line, answered in [
        ("f5", "d6"),
        ("f5d6c3", "d3"),
        ("f5d6c3d3c4", "f4"),
        ("f5d6c3d3c4f4c5", ""),
    ]:
        counts = replies(games, line)
        for move in set(legal(after(line))) - {answered}:
            count = counts[canonical(after(line + move))]
            is_good = move in good_moves(line)
            if is_good or (count >= 3 and 10 * count >= counts.total()):
                expected.add((line, move, is_good, count))
    gaps = server.ask("check_repertoire", name="mine")["gaps"]
    assert len(expected) > 2 and {tuple(gap.values()) for gap in gaps} == expected


def test_good_replies_are_those_within_two_discs_of_the_best():
    line = "f5d6c3d3c4"
    flags = ["--depth", "7", "--endgame", "0", "--probcut", "off"]
    # The first game has left the book long before its 30th move.
    moves = reluca("analyze", "--depth", "1", "--games", "1", ARCHIVE)["transcript"][:60]
    explored = reluca("explore", *flags, "--moves", moves, ARCHIVE)
    assert explored["moves"]
    for played in explored["moves"]:
        reached = after(played["move"], explored["position"])
        solved = reluca("solve", "--multipv", "64", *flags, reached.replace("-", "."))
        scores = [one["score"] for one in solved["lines"]]
        assert played["good_replies"] == sum(score >= scores[0] - 2 for score in scores)
    for played in reluca("book", "show", line)["moves"][:2]:
        assert played["good_replies"] == len(good_moves(line + played["move"]))


def test_a_partner_opens_by_their_own_frequencies(serve):
    server = serve(ARCHIVE)
    by_white = {}
    for white, game in openings(2):
        by_white.setdefault(white, []).append(game)
    # This player has played even their rarest reply to the first move most often.
    white = max(
        by_white, key=lambda one: [*sorted(replies(by_white[one], "f5").values())[:-1], 0][0]
    )
    counts = replies(by_white[white], "f5")
    names = (ARCHIVE.parent / "WTH.JOU").read_bytes()
    partner = names[16 + 20 * white : 36 + 20 * white].split(b"\0")[0].decode("cp1252")
    play = {"color": "black", "skill": "club", "partner": partner, "from": "", "clocks": None}
    draws = 1000
    rulings = (server.ask("referee", position="f5", play=play, resigns=False) for _ in range(draws))
    drawn = Counter(canonical(after("f5" + ruling["move"])) for ruling in rulings)
    assert len(counts) > 1 and drawn.keys() <= counts.keys()
    for reached, count in counts.items():
        # That is over four standard errors.
        assert abs(drawn[reached] / draws - count / counts.total()) < 0.07
