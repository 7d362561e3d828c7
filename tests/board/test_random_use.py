"""Thousands of random clicks, double clicks, keys, reloads and restarts."""

import os
import random

from playwright.sync_api import expect

from player import GAME, drop, settle
from rules import after

ACTIONS = int(os.environ.get("RELUCA_ACTIONS", "300" if "RELUCA_SITE" in os.environ else "2000"))
KEYS = "ArrowLeft ArrowRight ArrowUp ArrowDown Home End Enter Space Tab Escape".split()
PASTES = [GAME, GAME[:12], "f5d6z9", "1. f5 {Note} d6 (1... f6) *", "f5d6\nf5f6\n", '[Foo "bar"]']

LOOK = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const moves = document.getElementById("moves");
  return {
    start: moves?.dataset.start,
    position: document.getElementById("board").dataset.position,
    line: moves?.querySelector("[aria-current=true]")?.dataset.line ?? "",
    isPreview: all("#board-area.preview").length > 0,
    work: [...all("#moves button").map((one) => one.dataset.line), ...all("#moves .comment").map((one) => one.textContent)],
    isOwnWork: document.getElementById("saved").textContent !== "",
  };
}"""
PLACE = """([selector, chance]) => {
  const all = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const chosen = all[Math.floor(chance * all.length)];
  chosen?.scrollIntoView({ block: "nearest" });
  const box = chosen?.getBoundingClientRect();
  return box ? [box.x + box.width / 2, box.y + box.height / 2] : [1, 1];
}"""
PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
TARGETS = [".legal", ".legal", "#tabs button", *["#panel :is(button, input):enabled"] * 3]
TARGETS += [
    "#notes :is(button, textarea)",
    "#moves button",
    "#top button, nav button, .notice button",
]


def act(page, host, rng):
    chance = rng.random()
    if chance < 0.7:
        place = page.evaluate(PLACE, [rng.choice(TARGETS), rng.random()])
        page.mouse.click(*place, click_count=1 if chance < 0.55 else 2)
    elif chance < 0.92:
        page.keyboard.press(rng.choice([*KEYS, "a", "Control+z", "Control+y"]))
    elif chance < 0.95:
        page.evaluate(PASTE, rng.choice(PASTES))
    elif chance < 0.96:
        drop(page, {"dropped.txt": rng.choice(PASTES)})
    elif chance < 0.992:
        page.reload()
    else:
        host.restart()


def look(page):
    settle(page)
    seen = page.evaluate(LOOK)
    if seen["start"] and not seen["isPreview"]:
        assert seen["position"] == after(seen["line"], seen["start"])
    return seen


def keeps(later, earlier):
    """A comment may have been typed on in."""
    return all(any(part in other for other in later["work"]) for part in earlier["work"])


def press(page, button):
    expect(page.locator("#gone")).to_have_count(0)
    page.dispatch_event(button, "click")
    return look(page)


def test_random_use_never_breaks_the_page_and_loses_nothing(serve, visit):
    host = serve("--level", "4", "--threads", "1")
    page = visit(host)
    rng = random.Random(int(os.environ.get("RELUCA_SEED", "1")))
    before = look(page)
    recovered = 0
    for number in range(ACTIONS):
        act(page, host, rng)
        seen = look(page)
        is_gone = before["isOwnWork"] and seen["start"] and not keeps(seen, before)
        # What has left the board must come back by undo, or by redo if it was undone.
        if is_gone and not any(is_recovered(page, before, way) for way in ["#undo", "#redo"]):
            raise AssertionError(f"action {number} lost {before}, and left {seen}")
        recovered += bool(is_gone)
        before = look(page) if is_gone else seen
    assert recovered > ACTIONS // 200


def is_recovered(page, before, button):
    """Takes up to three steps that way, since a double click may have made two, and goes back."""
    steps, is_found = 0, False
    while not is_found and steps < 3 and page.is_enabled(button):
        is_found = keeps(press(page, button), before)
        steps += 1
    for _ in range(steps):
        press(page, "#redo" if button == "#undo" else "#undo")
    return is_found
