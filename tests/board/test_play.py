"""Games against the engine, and problems."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from player import (
    begin_game,
    clipboard,
    current_line,
    drop,
    lines,
    position,
    put,
    retype,
    saved,
    solved,
    tab,
    told,
    values,
)


@pytest.mark.server
def test_a_game_is_played_with_hints_and_take_backs_and_then_reviewed(serve, visit):
    page = visit(serve("--level", "6"))
    begin_game(page, color="white", skill="beginner", minutes="15", **{"from": "balanced"})
    turn = page.locator("#turn")
    expect(turn).to_contain_text("Your move")
    expect(page.locator("#moves button")).to_have_count(13)
    expect(page.locator("#white-clock")).to_contain_text("14:5")
    assert not values(page)
    before = position(page)
    page.click(".legal >> nth=0")
    expect(page.locator("#moves button")).to_have_count(15)
    page.click("#take-back")
    page.reload()
    assert position(page) == before

    while "Your move" in turn.text_content():
        page.click("#hint")
        page.wait_for_selector("#board .value")
        put(page, next(iter(values(page))))
        expect(turn).not_to_contain_text("thinking")
    expect(turn).to_have_text(re.compile(r"\d+\u2013\d+\."))
    page.click("#to-review")
    expect(page.locator("#reviewing")).to_contain_text("Searched")
    expect(page.locator("#players")).to_contain_text("Reluca, beginner")


@pytest.mark.main_path
def test_no_key_presses_a_button_unseen(serve, visit):
    page = visit(serve("--depth", "1"))
    tab(page, "play")
    page.select_option("#color", "white")
    page.press("#begin", "Enter")
    expect(page.locator("#turn")).to_contain_text("Your move")
    page.keyboard.press("Enter")
    page.keyboard.press("Space")
    page.click(".legal >> nth=0")
    expect(page.locator("#moves button")).to_have_count(3)
    page.click("#resign")

    tab(page, "analysis")
    page.click("#fresh")
    put(page, "f5")
    page.keyboard.press("Space")
    assert lines(page) == ["f5"]


def test_no_second_click_presses_a_button_unseen(serve, visit):
    """Firefox's driver sends a double click as two single ones, so this is not run there."""
    page = visit(serve("--depth", "1"))
    begin_game(page)
    put(page, "f5")
    expect(page.locator("#moves button")).to_have_count(2)
    page.dblclick("#resign")
    expect(page.locator("#turn")).to_have_text("You lose. White wins by resignation.")
    assert len(lines(page)) == 2

    tab(page, "analysis")
    page.wait_for_selector("#choices button")
    page.click("#edit")
    page.dblclick("#cancel")
    assert len(lines(page)) == 2


def test_a_move_after_the_flag_has_fallen_does_not_erase_the_loss(serve, visit):
    page = visit(serve("--depth", "1"))
    page.clock.install()
    begin_game(page, minutes="1")
    page.clock.fast_forward(61_000)
    page.keyboard.type("f5")
    expect(page.locator("#turn")).to_have_text("You lose. White wins on time.")
    tab(page, "games")
    page.select_option("#format", "sgf")
    page.click("#copy")
    assert "RE[W+T" in clipboard(page) and not lines(page)


@pytest.mark.server
def test_the_clocks_stand_still_without_the_server_and_the_game_goes_on_in_a_new_tab(serve, visit):
    server = serve("--depth", "1")
    page = visit(server)
    page.clock.install()
    begin_game(page, color="white", skill="club", minutes="1")
    expect(page.locator("#turn")).to_contain_text("Your move")
    saved(page)
    server.stop()
    told(page, "Reluca has stopped")
    page.clock.fast_forward(600_000)
    expect(page.locator("#turn")).to_have_text("The game waits.")
    server.start()
    expect(page.locator("#turn")).to_contain_text("Your move")
    saved(page)
    page.close()

    server.restart()
    page = visit(server)
    expect(page.locator("#turn")).to_contain_text("Your move, with White")
    expect(page.locator(".seat.black")).to_contain_text("Reluca, club")
    expect(page.locator("#white-clock")).to_have_text(re.compile(r"1:00|0:[45]\d"))
    page.click(".legal >> nth=0")
    expect(page.locator("#moves button")).to_have_count(3)


def play_best(page):
    scores = solved([position(page)])[0]
    put(page, max(scores, key=scores.get))
    expect(page.locator("#task")).to_have_text(re.compile("to move|Perfect|Finished"))


@pytest.mark.main_path
def test_practice_tells_a_slip_at_once_and_is_played_out(serve, visit):
    page = visit(serve())
    tab(page, "practice")
    retype(page, "#empties", "9")
    page.click("#pose")
    task = page.locator("#task")
    expect(task).to_contain_text("to move and")
    start, first_line = position(page), current_line(page)
    scores = solved([start])[0]
    assert start.count("-") == 9 and not values(page)
    worst = min(scores, key=scores.get)
    put(page, worst)
    expect(task).to_contain_text(f"{worst} gives away {max(scores.values()) - scores[worst]} discs")
    page.click("#why .line button >> nth=1")
    page.click("#end-preview")
    page.click("#hint")
    expect(page.locator("#why .line")).to_have_count(2)
    assert position(page) == start

    play_best(page)
    page.click(f"#moves [data-line={first_line}]")
    while "to move" in task.text_content():
        play_best(page)
    expect(task).to_contain_text("Finished with 1 mistake and 1 hint.")


def test_problems_come_from_the_loaded_games_and_from_a_players_mistakes(serve, visit, tmp_path):
    play = "match --a depth=1,name=Weak --b depth=2 --hash 1 --pairs 20 --out games.jsonl"
    subprocess.run(["reluca", *play.split()], cwd=tmp_path, check=True, capture_output=True)
    page = visit(serve("--depth", "4"))
    drop(page, {"games.jsonl": (tmp_path / "games.jsonl").read_text()})
    told(page, "with 40 games")
    tab(page, "practice")
    page.select_option("#source", "games")
    page.click("#pose")
    expect(page.locator("#task")).to_contain_text("to move and")
    page.select_option("#source", "mistakes")
    page.click("#pose")
    told(page, "no games of yours yet")
    page.keyboard.press("Escape")
    page.fill("#me", "weak")
    page.click("#pose")
    expect(page.locator("#task")).to_contain_text("In the game Weak played")
    expect(page.locator(".seat[aria-current=true]")).to_contain_text("Weak")
    put(page, page.text_content("#task").strip()[-3:-1])
    expect(page.locator("#task")).to_contain_text("gives away")
