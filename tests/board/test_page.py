"""Analysis, games and openings, driven as a player would."""

import json
import random
import re
import subprocess
import time

import pytest
from playwright.sync_api import expect

from player import (
    FIFTEEN,
    GAME,
    PHONE,
    PHONE_ON_ITS_SIDE,
    WIPE_OUT,
    clipboard,
    current_line,
    drop,
    lines,
    paste,
    pgn,
    position,
    put,
    retype,
    review,
    solved,
    tab,
    told,
    values,
)
from rules import SQUARES

NAME = "<img src=x onerror=alert(1)>"
ARCHIVE = pgn(
    [
        ("North", "South", "2024", "1-0", GAME),
        ("South", NAME, "2024", "0-1", "c4e3f6e6f5c5"),
        ("East", "North", "2024", "1/2-1/2", "f5f6e6f4"),
    ]
)


@pytest.mark.main_path
def test_analysis_has_values_variations_and_views_and_outlives_a_reload(serve, visit):
    page = visit(serve("--depth", "8"))
    expect(page.locator("#board .value")).to_have_count(4)
    put(page, "f5", "d6", "c3")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("c5f4")
    expect(page.locator(".variation")).to_have_text("3. c54. f4")
    expect(page.locator("#progress")).to_have_text(re.compile(r"Depth \d+\."))
    assert all("." in value for value in values(page).values())
    before = position(page)
    page.click("#rotate")
    page.click("#mirror")
    page.reload()
    expect(page.locator("#board")).to_have_attribute("data-position", before)
    assert page.get_attribute("#squares button >> nth=1", "data-square") == "a2"

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    assert current_line(page) == "f5d6c3"
    page.click("#prune")
    expect(page.locator("#moves")).to_have_text("1. f52. d63. c54. f4")
    expect(page.locator("#progress")).to_have_text(re.compile(r"Depth \d+\."))
    page.locator("#choices .line button").first.focus()
    for key in ["ArrowRight", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    assert len(current_line(page)) == 10


@pytest.mark.main_path
def test_a_set_up_outlasts_other_tabs_and_its_proved_values_are_whole(serve, visit):
    page = visit(serve())
    page.click("#edit")
    for brush in "XO":
        page.check(f"[name=brush][value={brush}]")
        shown = position(page)
        for index, cell in enumerate(FIFTEEN[:64]):
            if cell == brush != shown[index]:
                put(page, SQUARES[index])
        tab(page, "games")
        tab(page, "analysis")
    assert page.locator("#prune").count() == 0
    page.click("#accept")
    expect(page.locator("#progress")).to_contain_text("Solved")
    assert {move: int(value) for move, value in values(page).items()} == solved([FIFTEEN])[0]


@pytest.mark.server
def test_no_value_of_another_position_is_ever_shown(serve, visit):
    page = visit(serve("--depth", "7", "--probcut", "off"))
    page.evaluate("""() => {
      window.shown = [];
      const board = document.getElementById("board");
      new MutationObserver(() => {
        const all = [...board.querySelectorAll(".value")].map(one => [one.dataset.move, one.textContent]);
        if (all.length) shown.push([board.dataset.position, Object.fromEntries(all)]);
      }).observe(board, {childList: true, subtree: true});
    }""")
    rng = random.Random(1)
    for _ in range(200):
        legal = page.eval_on_selector_all(".legal", "all => all.map(one => one.dataset.square)")
        if rng.random() < 0.42 or not legal:
            page.keyboard.press("ArrowLeft")
        else:
            page.keyboard.type(rng.choice(legal))
    expect(page.locator("#progress")).not_to_contain_text("searching")
    shown = page.evaluate("shown")
    boards = sorted({board for board, _ in shown})
    depths = [solved(boards, "--probcut", "off", "--depth", str(depth)) for depth in range(1, 8)]
    assert len(boards) > 10
    for board, seen in shown:
        right = (depth[boards.index(board)] for depth in depths)
        assert any(
            seen.keys() == one.keys() and all(abs(float(seen[m]) - one[m]) < 0.051 for m in seen)
            for one in right
        )


@pytest.mark.main_path
def test_a_bad_paste_changes_nothing_and_a_finished_game_names_its_winner(serve, visit):
    page = visit(serve("--level", "4"))
    put(page, "f5", "f6")
    for text, cause in [("f5d6z9", "z9 is not a move"), ('[Foo "bar"]', "no moves")]:
        paste(page, text)
        told(page, cause)
        expect(page.locator("#paste")).to_have_value(text)
        assert lines(page) == ["f5", "f5f6"]
    paste(page, WIPE_OUT)
    expect(page.locator("#moves .result")).to_have_text("Black wins 64\u20130")
    paste(page, "d3c3b3b2f5a3a1c1")
    expect(page.locator("#moves .pass")).to_have_text("Black passes")
    for _ in range(2):
        page.click("#undo")
    assert lines(page) == ["f5", "f5f6"]


def test_games_are_dropped_searched_reviewed_and_saved(serve, visit, tmp_path):
    page = visit(serve())
    drop(page, {"games.pgn": ARCHIVE, "a.txt": "nothing", "b.txt": "f5f5"})
    drop(page, {"games.pgn": ARCHIVE})
    expect(page.locator("#list button")).to_have_count(3)
    expect(page.locator(".notice.alert")).to_have_count(2)
    page.keyboard.press("Escape")
    page.fill("#find", "south tiger")
    page.click("#list button:has-text('onerror')")
    expect(page.locator(".seat.white span")).to_have_text(NAME)
    assert page.locator("main img").count() == 1

    page.fill("#find", "#1")
    page.click("#list button:has-text('#1 North')")
    expect(page.locator("#moves button")).to_have_count(43)
    page.select_option("#format", "transcript")
    page.click("#copy")
    assert clipboard(page) == GAME
    told(page, "one line only: the game")
    page.select_option("#format", "pgn")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "saved.pgn")
    command = ["reluca", "analyze", tmp_path / "saved.pgn", "--json"]
    judged = json.loads(subprocess.check_output(command))
    assert judged["black"]["name"] == "North" and judged["winner"] == "black"

    review(page)
    assert len(page.get_attribute("#graph .curve", "points").split()) == 44
    expect(page.locator("#comment")).to_contain_text("turns a")


@pytest.mark.main_path
def test_openings_have_values_difficulties_and_counts_that_lead_to_games(serve, visit):
    page = visit(serve())
    drop(page, {"games.pgn": ARCHIVE})
    expect(page.locator("#list button")).to_have_count(3)
    tab(page, "openings")
    put(page, "f5")
    retype(page, "#last-move", "8")
    command = ["reluca", "book", "show", "f5", "--learn-to", "8", "--json"]
    known = next(
        m for m in json.loads(subprocess.check_output(command))["moves"] if m["move"] == "d6"
    )
    cells = page.locator("#explorer tr:has(button:text-is('d6')) td")
    difficulty = [str(known["good_replies"]), str(known["to_learn"])]
    results = ["2", "1 / 0 / 1", "50%", "Perpendicular"]
    expect(cells).to_have_text(["d6", f"{known['value']:+.2f}", *difficulty, *results])
    page.fill("#player", "north")
    page.select_option("#with", "black")
    expect(cells.nth(4)).to_have_text("1")
    cells.nth(4).locator("button").click()
    expect(page.locator("#list button")).to_have_text([re.compile("#1 North")])


def test_the_search_tab_adds_up_also_after_going_deeper(serve, visit):
    page = visit(serve("--depth", "10"))
    expect(page.locator("#progress")).to_have_text(re.compile(r"Depth \d+\."))
    page.click("#deeper")
    page.wait_for_timeout(500)
    page.click("#deeper")
    tab(page, "search")

    def column(table, number):
        cells = page.locator(f"#{table} td:nth-child({number})").all_text_contents()
        return [int(cell.replace(",", "")) for cell in cells]

    assert sum(column("depths", 2)) == column("depths", 3)[0] == sum(column("causes", 2))


@pytest.mark.parametrize("shape", [PHONE, PHONE_ON_ITS_SIDE])
def test_a_phone_shows_the_board_and_the_moves_together(serve, visit, shape):
    page = visit(serve("--depth", "6"), **shape)
    paste(page, GAME[:20])
    page.tap("[data-square=c5]")
    expect(page.locator("#moves button")).to_have_count(11)
    page.evaluate("scrollTo(0, 0)")
    assert page.locator("#board").bounding_box()["width"] >= 330
    for part in ["#board", "#moves"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    for name in page.get_by_role("tab").all():
        name.click()
        width = page.evaluate("document.documentElement.scrollWidth")
        assert width <= shape["viewport"]["width"]


def becomes_idle(server):
    for _ in range(60):
        before = server.ticks()
        time.sleep(1)
        if server.ticks() - before <= 1:
            return True
    return False


@pytest.mark.server
def test_a_closed_tab_stops_its_search(serve, visit):
    server = serve()
    page = visit(server)
    page.click("#deeper")
    expect(page.locator("#deeper")).to_have_text("Stop")
    page.close()
    assert becomes_idle(server)
