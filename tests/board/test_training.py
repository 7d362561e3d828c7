"""Repertoires, drills, sparring and weaknesses."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from player import (
    GAME,
    current_line,
    drop,
    lines,
    paste,
    pgn,
    position,
    put,
    review,
    saved,
    tab,
    told,
)
from rules import after, canonical, legal

REPERTOIRE = '[Repertoire "Black"]\n1. f5 d6 (1... f6 2. e6) 2. c3 *'


def days_later(days):
    """A script that sets a page's date forward."""
    return f"const now = Date.now; Date.now = () => now() + {days} * 86_400_000;"


def is_at(page, line):
    return canonical(position(page)) == canonical(after(line))


def play_to(page, line):
    """Plays the last move of a line, in whatever orientation the board has."""
    here = position(page)
    target = canonical(after(line))
    put(page, next(move for move in legal(here) if canonical(after(move, here)) == target))


def start_drilling(page):
    tab(page, "train")
    page.click("#drill")
    expect(page.locator("#task")).to_contain_text("After")


@pytest.mark.main_path
def test_a_missed_position_comes_back_sooner_than_a_known_one_also_after_a_restart(serve, visit):
    host = serve()
    page = visit(host)
    tab(page, "train")
    put(page, "f5", "d6", "c3")
    page.click("#moves [data-line=f5]")
    put(page, "f6", "e6")
    page.click("#mine-black")
    expect(page.locator("#due")).to_have_text("Today: 0 due and 2 new.")
    start_drilling(page)
    judged = page.locator("#judged")
    assert is_at(page, "f5d6")
    play_to(page, "f5d6c4")
    expect(judged).to_contain_text("a good move, but not your line")
    play_to(page, "f5d6c7")
    expect(judged).to_contain_text(re.compile(r"gives away about \d+.*comes again today"))
    expect(page.locator("#board .best")).to_have_count(1)
    play_to(page, "f5d6c3")
    expect(page.locator("#due")).to_have_text("Today: 1 due and 1 new.")
    expect(page.locator("#task")).to_contain_text("play your move")
    play_to(page, "f5f6e6")
    expect(judged).to_contain_text("comes back in 2 days")
    expect(page.locator("#task")).to_contain_text("play your move")
    play_to(page, "f5d6c3")
    expect(judged).to_contain_text("comes back tomorrow")
    expect(page.locator("#due")).to_contain_text("Nothing is due today")

    # Editing the repertoire keeps the progress.
    page.click("#stop-drills")
    page.click("#moves [data-line=f5f6e6]")
    put(page, "f4")
    saved(page)
    page.close()
    host.restart()
    page = visit(host, script=days_later(1))
    tab(page, "train")
    expect(page.locator("#due")).to_contain_text("Today: 1 due and 0 new. 1 position for later")
    start_drilling(page)
    assert is_at(page, "f5d6")


def test_a_repertoire_shows_its_slips_and_gaps(serve, visit):
    page = visit(serve())
    drop(page, {"games.txt": "f5f4e3\nf5f4d3\nf5f4e3f6\nf5d6c3\n"})
    expect(page.locator("#list button")).to_have_count(4)
    paste(page, '[Repertoire "Black"]\n1. f5 d6 2. c7 *')
    tab(page, "train")
    page.click("#train-repertoire")
    expect(page.locator("#slips")).to_contain_text(re.compile(r"3\. c7c[34] is \d+\.\d discs"))
    gap = page.locator("#gaps button:has-text('2. f4')")
    expect(gap).to_contain_text("3 games")
    gap.click()
    put(page, "e3")
    expect(gap).to_have_count(0)


def test_a_repertoire_is_made_from_ones_own_games(serve, visit):
    page = visit(serve())
    own = ["f5d6c3", "c4e3f6", "f5d6c5", "f5f6e6"]
    drop(page, {"games.pgn": pgn(("Ann", f"Bo {line}", "2024", "*", line) for line in own)})
    expect(page.locator("#list button")).to_have_count(4)
    tab(page, "train")
    page.click("#train-repertoire")
    page.fill("#me", "ann")
    page.click("#from-black")
    expect(page.locator("#marked")).to_contain_text("for Black")
    assert sorted(lines(page)) == ["f5", "f5d6", "f5d6c3", "f5f6", "f5f6e6"]


def test_a_mistake_joins_the_drills_from_a_review_and_a_move_near_the_best_is_right(serve, visit):
    page = visit(serve())
    paste(page, "f5d6c7")
    review(page)
    page.click("#moves [data-line=f5d6]")
    page.click("#drill-here")
    told(page, "added to your drills")
    start_drilling(page)
    expect(page.locator("#task")).to_contain_text("You went wrong here")
    play_to(page, "f5d6c7")
    expect(page.locator("#judged")).to_contain_text("gives away")
    for line in ["f5d6c3", "f5d6c4"]:
        play_to(page, line)
        expect(page.locator("#judged")).to_have_class("right")
        expect(page.locator("#task")).to_have_text(re.compile("went wrong here|last one"))
    expect(page.locator("#judged")).to_contain_text("comes back tomorrow")


def test_a_partner_opens_as_in_the_archive_and_the_departure_is_shown(serve, visit):
    page = visit(serve("--depth", "2"))
    games = [("Ann", "Bo Lund", "2024", "*", "c4c3d3c5"), ("Ann", "Cy", "2024", "*", "f5d6")]
    drop(page, {"games.pgn": pgn(games)})
    expect(page.locator("#list button")).to_have_count(2)
    paste(page, REPERTOIRE)
    saved(page)
    tab(page, "play")
    page.fill("#partner", "lund")
    page.click("#begin")
    expect(page.locator(".seat.white")).to_contain_text("Reluca as Bo Lund")
    put(page, "f5")
    expect(page.locator("#moves")).to_have_text("1. f52. f6")
    put(page, "d3")
    expect(page.locator("#moves button")).to_have_count(4)
    page.click("#resign")
    departure = "You left your repertoire with 3. d3. Your move there is e6."
    expect(page.locator("#departure")).to_have_text(departure)
    page.click("#to-departure")
    assert current_line(page) == "f5f6"


def test_weaknesses_are_plotted_on_the_board_and_by_the_command(serve, visit, tmp_path):
    played = [("2023", "f5d6c7"), ("2025", "c4e3f2"), ("2024", GAME)]
    archive = pgn(("Ann", "Bo", year, "*", line) for year, line in played)
    page = visit(serve())
    drop(page, {"games.pgn": archive})
    expect(page.locator("#list button")).to_have_count(3)
    tab(page, "train")
    page.click("#train-weaknesses")
    page.fill("#me", "ann")
    page.press("#me", "Enter")
    expect(page.locator("#repeated .entry")).to_have_text([re.compile(r"3\. c7, 2 times")])
    assert len(page.get_attribute("#trend polyline.opening", "points").split()) == 3
    expect(page.locator("#trend")).to_contain_text("20232025")
    page.click("#repeated >> text=Drill")
    told(page, "added to your drills")
    page.click("#repeated .summary")
    expect(page.locator("#moves")).to_have_text("1. f52. d6")

    (tmp_path / "games.pgn").write_text(archive)
    summary = "analyze games.pgn --player ann --level 8 --summary --json --html ann.html"
    player = json.loads(subprocess.check_output(["reluca", *summary.split()], cwd=tmp_path))
    assert [(one["position"], one["times"]) for one in player["repeated_mistakes"]] == [("f5d6", 2)]
    page.goto((tmp_path / "ann.html").as_uri())
    expect(page.locator("figcaption")).to_have_text("Discs lost a game, from 2023 to 2025")
    expect(page.locator("polyline")).to_have_count(3)
