"""Measures the board in Chromium, on a quiet machine. It is no test, and asserts no time.

    python3 tests/board/benchmark.py [SITE]

Each line has a measure, its figure and the method, with tabs between them.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from hosts import Server, Site
from player import GAME, put, saved, tab
from rules import after, canonical, legal

POSITIONS = Path(__file__).parents[2] / "src/cli/positions"
# Clicks a square, and gives the milliseconds until the condition holds.
CLICK = """([square, condition]) => new Promise((resolve) => {
  const began = performance.now();
  document.querySelector(`[data-square=${square}]`).click();
  const holds = { values: "#board .value", question: "#solution:enabled" }[condition];
  const isDone = () => document.querySelector(holds) && !document.querySelector(".preview");
  const observer = new MutationObserver(() => isDone() && (observer.disconnect(), resolve(performance.now() - began)));
  observer.observe(document.body, { subtree: true, childList: true, attributes: true });
})"""
# Notes when the first values are on the page. The driver would hear of them later.
WATCH = """window.opened = new Promise((resolve) => {
  const hasValues = () => document.querySelector("main[aria-busy=false] .value");
  const observer = new MutationObserver(() => hasValues() && (observer.disconnect(), resolve(performance.now())));
  observer.observe(document, { subtree: true, childList: true, attributes: true });
})"""
SEARCH = """async ([positions, limits]) => {
  const { Reluca } = await import(new URL("engine/reluca.js", location));
  const engine = await Reluca.start();
  const results = [];
  for (const position of positions) results.push(await engine.ask({ position, ...limits }));
  engine.close();
  return results;
}"""


def report(name, times):
    method = f"The median of {len(times)}; the longest took {max(times):,.0f} ms"
    print(name, f"{statistics.median(times):,.0f} ms", method, sep="\t")


def time_opening(context, host):
    times = []
    for _ in range(5):
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(host.address)
        times.append(page.evaluate("() => window.opened"))
        page.close()
    return times


def time_moves(page):
    """Each move comes while the search of the position before is still running."""
    times = []
    for start in range(0, 60, 2):
        page.wait_for_timeout(300)
        times.append(page.evaluate(CLICK, [GAME[start : start + 2], "values"]))
    return times


def large_repertoire(rng):
    """A tree for Black with 5,000 questions, and Black's move in each canonical position."""
    answers = {}

    def moves(position, number):
        if number > 15 or len(answers) >= 5000 or not legal(position):
            return ""
        if position.endswith("X"):
            chosen = [rng.choice(legal(position))]
            if canonical(position) in answers:
                return ""
            answers[canonical(position)] = canonical(after(chosen[0], position))
        else:
            chosen = legal(position)[:4]
        first, *others = (f"{move} {moves(after(move, position), number + 1)}" for move in chosen)
        return first[:3] + "".join(f"({line}) " for line in others) + first[3:]

    return f'[Repertoire "Black"]\n1. {moves(after(""), 1)} *\n', answers


def measure_server(context, folder):
    server = Server(folder, [])
    for number in range(2000):
        (server.studies / f"Game {number}.pgn").write_text(f'[Round "{number}"]\n{GAME} *\n')
    report(
        "`reluca board`: from opening to values, with 2,000 studies", time_opening(context, server)
    )
    page = context.new_page()
    page.goto(server.address)
    page.click("#fresh")
    report("`reluca board`: from a move to its values", time_moves(page))

    text, answers = large_repertoire(random.Random(1))
    (server.studies / "Repertoire.pgn").write_text(text)
    tab(page, "train")
    page.click("#drill")
    page.wait_for_selector("#solution")
    times = []
    for _ in range(15):
        here = page.get_attribute("#board", "data-position")
        wanted = answers[canonical(here)]
        move = next(one for one in legal(here) if canonical(after(one, here)) == wanted)
        times.append(page.evaluate(CLICK, [move, "question"]))
        page.wait_for_timeout(200)
    report(f"`reluca board`: from an answer to the next of {len(answers):,} drills", times)
    page.close()
    server.stop()


def renderer_megabytes(browser):
    """The resident memory of the largest process that runs pages, without what it shares."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]

    def private(process):
        status = Path(f"/proc/{process['id']}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) * 1024 / 1e6

    return max(private(process) for process in processes if process["type"] == "renderer")


def compare_speed(page, name, limits):
    lines = (POSITIONS / f"{name}.obf").read_text().splitlines()
    positions = [line.split(";")[0] for line in lines]
    flags = [f"--{key}={value}" for key, value in limits.items()]
    solve = ["reluca", "solve", "-", "--json", "--jobs=1", "--hash=16", "--cpu=avx2", *flags]
    ratios = []
    for _ in range(7):
        output = subprocess.check_output(solve, input="\n".join(positions), text=True)
        native = [json.loads(line) for line in output.splitlines()]
        web = page.evaluate(SEARCH, [positions, limits])
        assert [one["nodes"] for one in web] == [one["nodes"] for one in native]
        ratios.append(sum(one["seconds"] for one in native) / sum(one["seconds"] for one in web))
    figure = f"{statistics.median(ratios):.2f} of the native AVX2 speed"
    method = f"The median of {len(ratios)} runs of each in turn, with the same nodes"
    print(f"The site: searching the {name}", figure, method, sep="\t")


def measure_site(browser, built, folder):
    site = Site(built, folder)
    context = browser.new_context()
    page = context.new_page()
    page.goto(site.address)
    page.wait_for_function("() => navigator.serviceWorker.controller !== null")
    page.close()
    report("The site: from opening to values, on a later visit", time_opening(context, site))
    page = context.new_page()
    page.goto(site.address)
    page.wait_for_selector("#board .value")
    report("The site: from a move to its values", time_moves(page))
    tab(page, "review")
    page.click("#start-review")
    put(page, GAME[60:62])
    page.wait_for_selector("#reviewing:has-text('Searched')", timeout=120_000)
    saved(page)
    method = "What its process does not share, after a review beside an analysis"
    print("The site: memory", f"{renderer_megabytes(browser):.0f} MB", method, sep="\t")
    time.sleep(3)
    compare_speed(page, "midgame", {"depth": 18})
    compare_speed(page, "endgame", {})
    site.stop()


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    if sys.argv[1:]:
        measure_site(chromium, sys.argv[1], Path(scratch))
    else:
        measure_server(chromium.new_context(), Path(scratch))
