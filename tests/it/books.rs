//! `book`: building, showing, importing and exporting.

use std::collections::BTreeMap;
use std::fs;

use crate::harness::{SMALL_WEIGHTS, Sandbox, WHITE_PASSES, project, shared};

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

#[test]
fn a_book_is_the_same_after_kills_and_reruns_and_with_any_number_of_jobs() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", format!("f5d6c3\nf5d6c3\n{WHITE_PASSES}\n"));
    let build = format!(
        "book --depth 9 --hash 1 --weights '{SMALL_WEIGHTS}' --games games.txt --positions 900"
    );
    sandbox.run(&format!("{build} --out clean --jobs 4")).succeeded();
    let size = bytes(&sandbox, "clean").len() as u64;
    for bytes in [1, size / 8] {
        sandbox.kill_at(&format!("{build} --out killed --jobs 1"), "killed", bytes);
    }
    for _ in 0..2 {
        let run = sandbox.run(&format!("{build} --out killed")).succeeded();
        assert!(
            run.stdout.starts_with("900 positions")
                && bytes(&sandbox, "killed") == bytes(&sandbox, "clean")
        );
    }
    let shown = sandbox.run("book show --book-file killed --json").succeeded().last_object();
    assert!(shown["moves"][0]["games"] == 3 && shown["moves"][0]["depth"] == 9);
}

#[test]
fn a_book_of_version_1_is_imported_whole_and_its_games_count_once() {
    let sandbox = Sandbox::new();
    let sample = format!("'{}'", project("tests/samples/v1/small.book").display());
    let show = |book: &str| {
        sandbox.run(&format!("book show c4 --book-file {book} --json")).succeeded().last_object()
    };
    sandbox.run(&format!("book import {sample} --out new")).succeeded();
    assert!(show("new") == show(&sample) && show("new")["moves"][0]["value"] == -1.81);

    sandbox.pipe("book --games - --depth 1 --out learned", "f5f4\n").succeeded();
    for _ in 0..2 {
        sandbox.run("book import learned --out new").succeeded();
    }
    assert!(show("new")["moves"].as_array().unwrap().iter().any(|one| one["games"] == 1));
}

#[test]
fn a_bad_source_is_named_and_no_book_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.run("book --positions 9 --depth 1 --out ours").succeeded();
    sandbox.run("book export ours --to edax --out book.dat").succeeded();
    let before = [bytes(&sandbox, "ours"), bytes(&sandbox, "book.dat")];
    sandbox.write("cut.dat", &before[1][..before[1].len() - 1]);
    sandbox
        .run("book import cut.dat --out ours")
        .failed_with("cut.dat: record 9: the file is cut short");
    sandbox.run("book import ours --out book.dat").failed_with("`reluca book import` converts it");
    sandbox.run("book export ours --to edax --out ours").failed_with("also an input");
    sandbox.run("analyze f5 --depth 1 --html book.dat").failed_with("would be lost");
    assert!(before == [bytes(&sandbox, "ours"), bytes(&sandbox, "book.dat")]);
}

/// By board: the value, the level, and the score of each move, with `true` for a link.
type EdaxBook = BTreeMap<Vec<u8>, (i16, u8, BTreeMap<u8, (i8, bool)>)>;

fn read_edax(file: &[u8]) -> EdaxBook {
    let mut records = EdaxBook::new();
    let mut rest = &file[42..];
    while !rest.is_empty() {
        let links = usize::from(rest[38]);
        let record = rest.split_off(..42 + 2 * links).unwrap();
        let moves =
            record[40..].chunks(2).enumerate().map(|(at, it)| (it[1], (it[0] as i8, at < links)));
        let value = i16::from_le_bytes([record[32], record[33]]);
        records.insert(record[..16].to_vec(), (value, record[39], moves.collect()));
    }
    assert_eq!(file[38..42], (records.len() as u32).to_le_bytes());
    records
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_book_of_edax_survives_import_and_export() {
    let sandbox = Sandbox::new();
    let original = shared("data/peers/edax-book.dat");
    sandbox.run(&format!("book import '{original}' --out ours")).succeeded();
    sandbox.run("book export ours --to edax --out back.dat").succeeded();
    let back = read_edax(&bytes(&sandbox, "back.dat"));
    let original = read_edax(&fs::read(original).unwrap());
    assert!(original.len() > 1000 && back.len() == original.len());
    for (board, (value, level, moves)) in &original {
        let (its_value, its_level, its_moves) = &back[board];
        assert!((value, level) == (its_value, its_level), "{board:?}");
        assert!(
            moves.iter().all(|(square, entry)| its_moves.get(square) == Some(entry)),
            "{board:?}"
        );
    }
    sandbox.write("theirs.dat", fs::read(shared("data/peers/edax-book.dat")).unwrap());
    sandbox.run("book export ours --to edax --out theirs.dat").failed_with("would be lost");
    sandbox.run("book export ours --to edax --out back.dat").succeeded();
}
