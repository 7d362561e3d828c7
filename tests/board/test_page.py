"""Each part of the board, driven as a player would."""

import json
import random
import re
import subprocess
import time

from playwright.sync_api import expect

expect.set_options(timeout=60_000)

GAME = "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3"
FIFTEEN = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X"
NAME = "<img src=x onerror=alert(1)>"
ARCHIVE = "".join(
    f'[Black "{black}"]\n[White "{white}"]\n[Date "2024"]\n[Result "{result}"]\n{moves}\n\n'
    for black, white, result, moves in [
        ("North", "South", "1-0", GAME),
        ("South", NAME, "0-1", "c4e3f6e6f5c5"),
        ("East", "North", "1/2-1/2", "f5f6e6f4"),
    ]
)


def put(page, *moves):
    for move in moves:
        page.click(f"[data-square={move}]")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def position(page):
    return page.get_attribute("#board", "data-position")


def values(page):
    script = "all => Object.fromEntries(all.map(one => [one.dataset.move, one.textContent]))"
    return page.eval_on_selector_all("#board .value", script)


def paste(page, text):
    tab(page, "Games")
    page.fill("#paste", text)
    page.click("#read")


def solved(boards, *flags):
    command = ["reluca", "solve", "-", "--json", "--multipv", "64", *flags]
    run = subprocess.run(
        command, input="\n".join(boards), text=True, capture_output=True, check=True
    )
    every = map(json.loads, run.stdout.splitlines())
    return [{line["pv"][0]: line["score"] for line in one["lines"]} for one in every]


def test_analysis_has_values_variations_and_views_and_outlives_a_reload(serve, visit):
    page = visit(serve("--depth", "8"))
    expect(page.locator("#board .value")).to_have_count(4)
    put(page, "f5", "d6", "c3")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("c5f4")
    expect(page.locator(".variation")).to_have_text("3. c54. f4")
    expect(page.locator("#progress")).to_have_text("Depth 8")
    assert all("." in value for value in values(page).values())
    before = position(page)
    page.click("#rotate")
    page.click("#mirror")
    page.reload()
    assert position(page) == before
    assert page.get_attribute("#squares button >> nth=1", "data-square") == "a2"

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#moves [aria-current=true]")).to_have_text("3. c3")
    page.click("#prune")
    expect(page.locator("#moves")).to_have_text("1. f52. d63. c54. f4")
    page.click("#choices .line >> nth=0 >> button >> nth=2")
    expect(page.locator("#moves [aria-current=true]")).to_contain_text("5. ")


def test_a_position_is_set_up_and_proved_values_are_whole(serve, visit):
    page = visit(serve())
    page.click("#edit")
    for brush in "XO":
        page.check(f"[name=brush][value={brush}]")
        for index, cell in enumerate(FIFTEEN[:64]):
            if cell == brush != position(page)[index]:
                put(page, "abcdefgh"[index % 8] + str(index // 8 + 1))
    page.click("#accept")
    expect(page.locator("#progress")).to_contain_text("Solved")
    assert {move: int(value) for move, value in values(page).items()} == solved([FIFTEEN])[0]


def test_no_value_of_another_position_is_ever_shown(serve, visit):
    page = visit(serve("--depth", "9", "--probcut", "off"))
    page.evaluate("""() => {
      window.shown = [];
      const board = document.getElementById("board");
      new MutationObserver(() => {
        const all = [...board.querySelectorAll(".value")].map(one => [one.dataset.move, one.textContent]);
        if (all.length) shown.push([board.dataset.position, Object.fromEntries(all)]);
      }).observe(board, {childList: true});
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
    depths = [solved(boards, "--probcut", "off", "--depth", str(depth)) for depth in range(1, 10)]
    assert len(boards) > 10
    for board, seen in shown:
        right = (depth[boards.index(board)] for depth in depths)
        assert any(
            seen.keys() == one.keys() and all(abs(float(seen[m]) - one[m]) < 0.051 for m in seen)
            for one in right
        )


def test_games_are_pasted_dropped_searched_reviewed_and_saved(serve, visit, tmp_path):
    page = visit(serve("--level", "8"), refusals=["400"])
    put(page, "f5", "f6")
    paste(page, "f5d6z9")
    expect(page.locator("#notice")).to_contain_text("'z9' is not a move")
    expect(page.locator("#moves")).to_have_text("1. f52. f6")
    expect(page.locator("#paste")).to_have_value("f5d6z9")

    page.evaluate(
        """text => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "games.pgn"));
      document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }""",
        ARCHIVE,
    )
    expect(page.locator("#list button")).to_have_count(3)
    page.click("#list button >> nth=2")
    expect(page.locator("#moves button")).to_have_count(4)
    page.click("#previous")
    expect(page.locator("#moves")).to_have_text("1. f52. f6")
    page.fill("#find", "south tiger")
    page.click("#list button:has-text('onerror')")
    expect(page.locator(".seat.white span")).to_have_text(NAME)
    assert page.locator("main img").count() == 0

    page.fill("#find", "north south")
    expect(page.locator("#list button")).to_have_count(1)
    page.click("#list button")
    expect(page.locator("#moves button")).to_have_count(43)
    page.click("#copy")
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == GAME
    page.select_option("#format", "pgn")
    with page.expect_download() as download:
        page.click("#save")
    saved = tmp_path / "saved.pgn"
    download.value.save_as(saved)
    command = ["reluca", "analyze", saved, "--level", "8", "--json"]
    review = json.loads(subprocess.check_output(command))
    assert review["black"]["name"] == "North" and review["winner"] == "black"

    tab(page, "Review")
    page.click("#start-review")
    expect(page.locator("#reviewing")).to_contain_text("Searched")
    turn = review["moves"][review["turning_point"] - 1]
    expect(page.locator("#comment")).to_contain_text(f"{turn['number']}. ")
    expect(page.locator("#comment")).to_contain_text(f"best was {turn['best']}")
    assert len(page.get_attribute("#graph .curve", "points").split()) == 44


def test_openings_have_a_name_book_values_and_the_archives_moves(serve, visit, tmp_path):
    (tmp_path / "games.pgn").write_text(ARCHIVE)
    page = visit(serve("games.pgn", "--depth", "4"))
    tab(page, "Openings")
    put(page, "f5")
    row = page.locator("#explorer tr:has-text('d6')")
    expect(row).to_have_text(re.compile(r"d6[-+]?\d\.\d\d21 / 0 / 150%Perpendicular"))
    page.fill("#player", "north")
    page.select_option("#with", "black")
    expect(row).to_contain_text("10 / 0 / 10%")
    row.locator("button").click()
    expect(page.locator("#opening")).to_have_text("Perpendicular")


def test_a_game_is_played_with_hints_and_take_backs_and_then_reviewed(serve, visit):
    page = visit(serve("--level", "6"))
    tab(page, "Play")
    for field, value in {
        "color": "white",
        "skill": "beginner",
        "minutes": "15",
        "from": "balanced",
    }.items():
        page.select_option(f"#{field}", value)
    page.click("#begin")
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
    expect(turn).to_have_text(re.compile(r"\d+ to \d+\."))
    page.click("#to-review")
    expect(page.locator("#reviewing")).to_contain_text("Searched")
    expect(page.locator("#players")).to_contain_text("Reluca, beginner")


def test_a_game_goes_on_after_a_load_and_is_saved_with_its_resignation(serve, visit):
    page = visit(serve("--depth", "1"))
    tab(page, "Play")
    page.press("#begin", "Enter")
    expect(page.locator("#hint")).to_be_focused()
    put(page, "f5")
    paste(page, GAME)
    page.click("#previous")
    expect(page.locator("#moves button")).to_have_count(2)
    tab(page, "Play")
    page.click("#resign")
    tab(page, "Games")
    page.select_option("#format", "sgf")
    page.click("#copy")
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert "RE[W+R" in page.evaluate("navigator.clipboard.readText()")


def test_a_clock_runs_out(serve, visit):
    page = visit(serve("--depth", "1"))
    page.clock.install()
    tab(page, "Play")
    page.select_option("#minutes", "1")
    page.click("#begin")
    page.clock.run_for(61_000)
    expect(page.locator("#turn")).to_have_text("You lose on time.")


def test_practice_tells_a_slip_at_once_and_is_played_out(serve, visit):
    page = visit(serve())
    tab(page, "Practice")
    page.fill("#empties", "9")
    page.click("#pose")
    task = page.locator("#task")
    expect(task).to_contain_text("to move and")
    start = position(page)
    scores = solved([start])[0]
    assert start.count("-") == 9 and not values(page)
    worst = min(scores, key=scores.get)
    put(page, worst)
    expect(task).to_contain_text(f"{worst} gives away {max(scores.values()) - scores[worst]} discs")
    expect(page.locator("#why .line")).to_have_count(1)
    page.click("#answers >> text=Hint")
    expect(page.locator("#why .line")).to_have_count(2)
    assert position(page) == start

    page.get_by_role("button", name="Start again").click()
    while "to move" in task.text_content():
        scores = solved([position(page)])[0]
        put(page, max(scores, key=scores.get))
        expect(task).to_have_text(re.compile("to move|Perfect"))
    expect(task).to_contain_text("Perfect play")


def test_problems_come_from_the_loaded_games_and_from_a_players_mistakes(serve, visit, tmp_path):
    play = "match --a depth=1,name=Weak --b depth=2 --hash 1 --pairs 20 --out games.jsonl"
    subprocess.run(["reluca", *play.split()], cwd=tmp_path, check=True, capture_output=True)
    page = visit(serve("games.jsonl", "--depth", "2"))
    tab(page, "Practice")
    page.select_option("#source", "games")
    page.click("#pose")
    expect(page.locator("#task")).to_contain_text("to move and")
    page.select_option("#source", "mistakes")
    page.click("#pose")
    expect(page.locator("#notice")).to_contain_text("no games of yours yet")
    page.fill("#me", "weak")
    page.click("#pose")
    expect(page.locator("#task")).to_contain_text("In the game you played")
    expect(page.locator(".seat[aria-current=true]")).to_contain_text("Weak")
    put(page, page.text_content("#task").strip()[-3:-1])
    expect(page.locator("#task")).to_contain_text("gives away")


def test_the_search_shows_its_depths_and_causes(serve, visit):
    page = visit(serve("--depth", "10"))
    tab(page, "Search")
    expect(page.locator("#depths tr")).to_have_count(11)

    def column(table, number):
        cells = page.locator(f"#{table} td:nth-child({number})").all_text_contents()
        return [int(cell.replace(",", "")) for cell in cells]

    assert sum(column("depths", 2)) == column("depths", 3)[0] == sum(column("causes", 2))


def test_a_phone_and_a_keyboard_reach_everything(serve, visit):
    server = serve("--depth", "6", GAME[:20])
    phone = visit(server, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    expect(phone.locator("#moves button")).to_have_count(10)
    phone.tap("[data-square=c5]")
    expect(phone.locator("#moves button")).to_have_count(11)
    for name in phone.get_by_role("tab").all():
        name.tap()
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360

    page = visit(server)
    expect(page.locator("#moves button")).to_have_count(10)
    for key in ["Home", "Tab", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#moves [aria-current=true]")).to_have_text("1. d3")


def becomes_idle(server):
    for _ in range(60):
        before = server.ticks()
        time.sleep(1)
        if server.ticks() == before:
            return True
    return False


def test_tabs_are_apart_a_closed_one_stops_its_search_and_a_lost_server_is_told(serve, visit):
    server = serve()
    first, second = (visit(server, refusals=["ERR_"]) for _ in range(2))
    put(first, "f5")
    put(second, "c4", "e3")
    second.click("#deeper")
    expect(second.locator("#deeper")).to_have_text("Stop")
    first.reload()
    expect(first.locator("#moves")).to_have_text("1. f5")
    expect(first.locator("#board .value")).to_have_count(3)
    expect(second.locator("#deeper")).to_have_text("Stop")
    second.close()
    assert becomes_idle(server)

    server.stop()
    expect(first.locator("#gone")).to_contain_text("f5")
    expect(first.locator("#gone")).to_be_visible()
