"""What only the static site does."""

import gzip
import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from player import (
    FIFTEEN,
    GAME,
    clipboard,
    drop,
    lines,
    paste,
    position,
    put,
    review,
    saved,
    tab,
    told,
)

pytestmark = pytest.mark.site
MANUAL = Path(__file__).parents[2] / "docs/web.md"


def wait_for_offline_copy(page):
    page.wait_for_function("() => navigator.serviceWorker.controller !== null")


def with_engine(page, body):
    """Runs JavaScript that has the module's `engine`."""
    start = "const { Reluca } = await import(new URL('engine/reluca.js', location));"
    return page.evaluate(f"async () => {{ {start} const engine = await Reluca.start(); {body} }}")


@pytest.mark.main_path
def test_it_reviews_a_game_offline(serve, visit):
    site = serve()
    page = visit(site)
    wait_for_offline_copy(page)
    site.stop()
    page.reload()
    paste(page, GAME)
    review(page)
    saved(page)


def test_the_first_visit_is_small_asks_no_other_host_and_can_be_installed(serve, visit):
    site = serve()
    page = visit(site)
    fetched = page.evaluate("performance.getEntriesByType('resource').map((one) => one.name)")
    assert all(address.startswith(site.address) for address in fetched)
    (version,) = site.files.glob("v*")
    files = [file for file in version.rglob("*") if file.is_file()]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) < 8_000_000
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert not manifest["errors"] and manifest["manifest"]["startUrl"] == site.address


def test_an_update_comes_whole_or_not_at_all_and_keeps_the_studies(serve, visit):
    site = serve()
    page = visit(site)
    put(page, "f5")
    saved(page)
    wait_for_offline_copy(page)
    (old,) = site.files.glob("v*")
    new = old.rename(site.files / "v2")
    for file in [site.files / "index.html", site.files / "service-worker.js"]:
        text = file.read_text()
        file.write_text(text.replace(old.name, "v2") + "\n")

    def versions_after_update():
        page.evaluate("""async () => {
          const { installing } = await (await navigator.serviceWorker.ready).update();
          while (installing && !["activated", "redundant"].includes(installing.state)) {
            await new Promise((resolve) => installing.addEventListener("statechange", resolve));
          }
        }""")
        page.reload()
        saved(page)
        fetched = page.evaluate("performance.getEntriesByType('resource').map((one) => one.name)")
        return {address.removeprefix(site.address).split("/")[0] for address in fetched}

    hidden = (new / "web/page/files.js").rename(site.root / "hidden")
    assert versions_after_update() == {old.name}
    hidden.rename(new / "web/page/files.js")
    assert versions_after_update() == {"v2"}
    assert lines(page) == ["f5"]


def test_links_carry_a_game_or_a_position_and_a_damaged_one_changes_nothing(serve, visit):
    site = serve()
    page = visit(site)
    paste(page, '[Black "Ann & Bo"]\nf5d6c3')
    page.click("#share-line")
    fragment = clipboard(page).removeprefix(site.address)
    page.keyboard.press("Escape")
    page.click("#share-position")
    told(page, "this position")
    position_link = clipboard(page)
    other = visit(site, device="other", fragment=fragment)
    expect(other.locator(".seat.black")).to_contain_text("Ann & Bo")
    other.goto(site.address + fragment[:-2])
    told(other, "This link is damaged")
    assert lines(other)[-1] == "f5d6c3"
    other.goto(position_link)
    expect(other.locator("#moves button")).to_have_count(0)
    assert position(other) == position(page)


def test_one_file_takes_studies_and_drills_to_another_device(serve, visit):
    site = serve()
    page = visit(site)
    paste(page, '[Repertoire "Black"]\n1. f5 d6 2. c3 *')
    saved(page)
    tab(page, "train")
    page.click("#drill")
    page.click("#solution")
    expect(page.locator("#due")).to_contain_text("1 due")
    tab(page, "studies")
    with page.expect_download() as download:
        page.click("#backup")
    backup = download.value.path().read_text()

    other = visit(site, device="other")
    for text, note in [(backup[:-9], "damaged"), (backup, "1 study added"), (backup, "0 studies")]:
        drop(other, {"backup.json": text})
        told(other, note)
    tab(other, "train")
    expect(other.locator("#due")).to_contain_text("1 due and 0 new")


@pytest.mark.parametrize(
    "fault, message",
    [("QuotaExceededError", "storage is full"), ("SecurityError", "refuses its storage")],
)
def test_storage_that_fails_is_said_and_the_work_is_saved_later(serve, visit, fault, message):
    page = visit(serve())
    for worker in page.workers:
        worker.evaluate(f"""() => {{
          self.put = IDBObjectStore.prototype.put;
          IDBObjectStore.prototype.put = () => {{ throw new DOMException("", "{fault}"); }};
        }}""")
    put(page, "f5")
    told(page, message)
    for worker in page.workers:
        worker.evaluate("() => { IDBObjectStore.prototype.put = self.put; }")
    saved(page)


def test_a_worker_that_dies_is_said_and_replaced(serve, visit):
    page = visit(serve())
    put(page, "f5")
    for worker in page.workers:
        worker.evaluate("() => { setTimeout(close); }")
    told(page, "The engine stopped")
    put(page, "d6")
    expect(page.locator("#board .value")).to_have_count(5)
    saved(page)


def test_a_browser_without_webassembly_is_told_so(serve, browser):
    page = browser.new_page()
    page.add_init_script("delete window.WebAssembly")
    page.goto(serve().address)
    expect(page.locator("#loading")).to_contain_text("lacks WebAssembly")
    page.close()


@pytest.mark.main_path
def test_a_search_has_the_nodes_of_the_native_build(serve, visit):
    page = visit(serve())
    for game, depth in [(GAME[:30], 14), (FIFTEEN, 15), (GAME[:80], 20)]:
        solve = ["reluca", "solve", "--json", "--hash", "16", "--depth", str(depth), "--", game]
        native = json.loads(subprocess.check_output(solve))
        found = with_engine(page, f"return engine.ask({{ position: '{game}', depth: {depth} }});")
        for field in ["nodes", "score", "pv"]:
            assert found[field] == native[field]


@pytest.mark.main_path
def test_a_search_is_cancelled_and_a_bad_request_is_refused(serve, visit):
    script = """
      const stopper = new AbortController();
      const onProgress = ({ depth }) => depth >= 10 && stopper.abort();
      const best = await engine.ask({ position: "f5" }, { onProgress, signal: stopper.signal });
      return [best, await engine.ask({ position: "z9" }).catch((error) => error.message)];
    """
    best, refusal = with_engine(visit(serve()), script)
    assert best["cancelled"] and best["depth"] >= 10 and "z9" in refusal


def test_the_example_of_the_manual_runs(serve, browser):
    site = serve()
    example = re.search(r"```html\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    (site.files / "example.html").write_text(example)
    page = browser.new_page()
    page.goto(site.address + "example.html")
    expect(page.locator("#answer")).to_have_text(re.compile(r"d3 is worth -?\d"))
    page.close()
