"""What a player does on the page, and what they see there."""

import json
import subprocess

from playwright.sync_api import expect

GAME = "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3"
# Black takes every disc with the ninth move.
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"
FIFTEEN = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 740, "height": 360}}


def pgn(games):
    tags = '[Black "{}"]\n[White "{}"]\n[Date "{}"]\n[Result "{}"]\n{}\n\n'
    return "".join(tags.format(*game) for game in games)


def put(page, *moves):
    for move in moves:
        page.click(f"[data-square={move}]")


def tab(page, name):
    page.click(f"#tab-{name}")


def retype(page, field, text):
    """Replaces a field's text. In Firefox, Playwright's own `fill` adds to a number instead."""
    page.press(field, "ControlOrMeta+a")
    page.keyboard.type(text)


def position(page):
    return page.get_attribute("#board", "data-position")


def lines(page):
    """The line of each move in the list."""
    return page.eval_on_selector_all("#moves button", "all => all.map(one => one.dataset.line)")


def current_line(page):
    script = "document.querySelector('#moves [aria-current=true]')?.dataset.line ?? ''"
    return page.evaluate(script)


def values(page):
    script = "all => Object.fromEntries(all.map(one => [one.dataset.move, one.textContent]))"
    return page.eval_on_selector_all("#board .value", script)


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")


def reload(page):
    page.reload()
    settle(page)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def told(page, text):
    expect(page.locator("#notices")).to_contain_text(text)


def paste(page, text):
    tab(page, "games")
    page.fill("#paste", text)
    page.click("#read")
    settle(page)


def drop(page, files):
    """Drops files, each a name with its text."""
    script = """files => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    page.evaluate(script, files)


def review(page):
    tab(page, "review")
    page.click("#start-review")
    expect(page.locator("#reviewing")).to_contain_text("Searched", timeout=180_000)


def begin_game(page, **terms):
    tab(page, "play")
    for field, value in terms.items():
        page.select_option(f"#{field}", value)
    page.click("#begin")
    page.wait_for_selector("#resign")


def clipboard(page):
    told(page, "Copied")
    return page.evaluate("navigator.clipboard.readText()")


def solved(boards, *flags):
    command = ["reluca", "solve", "-", "--json", "--multipv", "64", *flags]
    run = subprocess.run(
        command, input="\n".join(boards), text=True, capture_output=True, check=True
    )
    every = map(json.loads, run.stdout.splitlines())
    return [{line["pv"][0]: line["score"] for line in one["lines"]} for one in every]
