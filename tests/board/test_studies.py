"""The board keeps a person's work."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from player import GAME, drop, lines, paste, put, reload, review, saved, tab, told


@pytest.mark.main_path
def test_a_study_is_whole_after_the_tab_is_closed_and_the_host_killed(serve, visit):
    host = serve("--level", "6")
    page = visit(host)
    paste(page, f'[Black "North"]\n[White "South"]\n{GAME[:24]}')
    review(page)
    verdict = page.text_content("#players")
    page.click("#moves [data-line=f5]")
    put(page, "f6", "e6")
    page.fill("#note", "The diagonal {as} <b>usual</b>")
    page.click("#notes [title=Interesting]")
    saved(page)
    moves = page.text_content("#moves")
    assert "3. e6!?The diagonal {as} <b>usual</b>" in moves
    page.close()
    host.restart()

    page = visit(host)
    expect(page.locator("#moves")).to_have_text(moves)
    tab(page, "review")
    expect(page.locator("#players")).to_have_text(verdict)


@pytest.mark.main_path
def test_work_is_saved_while_a_search_goes_on(serve, visit):
    page = visit(serve("--depth", "2"))
    put(page, "f5")
    saved(page)
    expect(page.locator("#deeper")).not_to_have_text("Stop")
    page.click("#deeper")
    expect(page.locator("#progress")).to_have_text(re.compile(r"Depth \d\d"))
    page.fill("#note", "Written during the search")
    saved(page)
    expect(page.locator("#deeper")).to_have_text("Stop")


@pytest.mark.main_path
def test_studies_are_found_renamed_deleted_and_had_back(serve, visit):
    page = visit(serve("--depth", "2"))
    put(page, "f5", "d6")
    page.fill("#note", "Remember this")
    page.click("#fresh")
    put(page, "c4")
    saved(page)
    tab(page, "studies")
    entries = page.locator("#study-list .entry")
    expect(entries).to_have_count(2)
    page.fill("#find-study", "remember")
    expect(entries).to_have_count(1)
    entries.get_by_text("Rename").click()
    page.fill("#new-name", "../Tiger")
    page.press("#new-name", "Enter")
    told(page, "cannot have")
    page.fill("#new-name", "Tiger")
    page.press("#new-name", "Enter")
    entries.get_by_text("Tiger").click()
    expect(page.locator("#name")).to_have_text("Tiger")
    page.keyboard.press("Escape")
    entries.get_by_text("Delete").click()
    expect(entries).to_have_count(0)
    assert not lines(page)
    page.keyboard.press("Control+z")
    expect(entries).to_have_count(1)
    expect(page.locator("#moves")).to_have_text("1. f52. d6Remember this")
    page.click("#redo")
    expect(entries).to_have_count(0)


def test_an_archive_is_remembered_until_it_is_closed(serve, visit):
    host = serve("--depth", "2")
    page = visit(host)
    drop(page, {"lines.txt": "f5d6c3\nf5f6e6\n"})
    expect(page.locator("#list button")).to_have_count(2)
    page.close()
    host.restart()
    page = visit(host)
    tab(page, "games")
    page.click("text=Make one study")
    expect(page.locator("#moves button")).to_have_count(5)
    page.click("#archives >> text=Close")
    expect(page.locator("#list")).to_have_count(0)
    page.click("#undo")
    expect(page.locator("#list button")).to_have_count(2)


def test_two_tabs_never_overwrite_each_other(serve, visit):
    host = serve("--depth", "2")
    first = visit(host)
    put(first, "f5")
    saved(first)
    second = visit(host)
    put(first, "d6")
    saved(first)
    put(second, "f6")
    told(second, "Your version is saved as")
    tab(second, "studies")
    expect(second.locator("#study-list .entry")).to_have_count(2)
    reload(first)
    assert (lines(first)[-1], lines(second)[-1]) == ("f5d6", "f5f6")


@pytest.mark.server
def test_a_file_is_plain_pgn_and_one_that_is_damaged_outside_is_left_alone(serve, visit):
    server = serve("--depth", "2")
    page = visit(server)
    put(page, "f5", "d6")
    saved(page)
    (file,) = server.studies.glob("*.pgn")
    assert subprocess.check_output(["reluca", "convert", file, "--to", "transcript"]) == b"f5d6\n"
    file.write_text("1. f5 z9")
    told(page, "was changed outside this tab")
    put(page, "c3")
    told(page, "Your version is saved as")
    tab(page, "studies")
    expect(page.locator("#study-list")).to_contain_text("Cannot be read")
    assert file.read_text() == "1. f5 z9"


@pytest.mark.server
def test_work_that_cannot_be_saved_stays_on_the_page_until_it_can(serve, visit):
    server = serve("--depth", "2")
    page = visit(server)
    server.studies.rmdir()
    server.studies.write_text("This file is in the way of the folder.")
    put(page, "f5", "d6")
    told(page, "Not saved")
    page.close()
    page = visit(server)
    assert lines(page) == ["f5", "f5d6"]
    server.studies.unlink()
    server.studies.mkdir()
    saved(page)
    assert len(list(server.studies.glob("*.pgn"))) == 1


@pytest.mark.server
def test_a_backup_merges_into_another_folder_without_doubling(serve, visit, tmp_path):
    first = serve("--depth", "2")
    page = visit(first)
    put(page, "f5", "d6")
    saved(page)
    tab(page, "studies")
    with page.expect_download() as download:
        page.click("#backup")
    backup = download.value.path().read_text()
    first.stop()
    for file in first.studies.glob("*.pgn"):
        file.unlink()

    page = visit(serve("--depth", "2"), device="other")
    for note in ["1 study added", "0 studies added"]:
        drop(page, {"backup.json": backup})
        told(page, note)
    assert len(list((tmp_path / "studies").glob("*.pgn"))) == 1
