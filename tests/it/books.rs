//! `book`: building, showing, importing and exporting.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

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
fn variations_are_learned_and_count_as_no_game() {
    let sandbox = Sandbox::new();
    sandbox.write("study.pgn", "[Event \"Study\"]\n\n1. f5 d6 (1... f6 2. e6) 2. c3 *\n");
    let run = sandbox.run("book --games study.pgn --depth 1 --hash 1 --out ours").succeeded();
    assert!(run.stdout.starts_with("6 positions"), "{}", run.stdout);
    assert_eq!(shown(&sandbox, "--book-file ours")[0]["games"], 1);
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

/// The moves that `book show` lists.
fn shown(sandbox: &Sandbox, words: &str) -> Vec<Value> {
    let object = sandbox.run(&format!("book show {words} --json")).succeeded().last_object();
    object["moves"].as_array().unwrap().clone()
}

/// Imports one of the samples of Egaroucid's format as the book `ours`, and gives the messages.
fn import_sample(sandbox: &Sandbox, name: &str) -> String {
    let sample = project(&format!("tests/samples/egaroucid/{name}.egbk3"));
    sandbox.run(&format!("book import '{}' --out ours", sample.display())).succeeded().stderr
}

#[test]
fn each_value_of_the_embedded_book_has_its_own_depth() {
    let moves = shown(&Sandbox::new(), "f5d6c3d3c4");
    assert!(moves[0]["depth"].as_u64() >= Some(18) && moves.last().unwrap()["depth"] == 8);
}

#[test]
fn explore_takes_from_the_book_only_the_values_that_are_deep_enough() {
    let sandbox = Sandbox::new();
    let game =
        "f5d6c3d3c6b3c4b6c2f3a4d2f4a3a2c5e3e2d1f2b4e6f6b5f1g3h3g4e1c1a7g1f7d7e7c7g6g5h6h4h5g2";
    sandbox.write("game.txt", game);
    sandbox.run("book --games game.txt --level 12 --hash 1 --out ours").succeeded();
    let position = &game[..2 * 40];
    let worst = shown(&sandbox, &format!("{position} --book-file ours")).pop().unwrap();
    assert_eq!(worst["depth"], 8);

    let played = format!("{position}{}", worst["move"].as_str().unwrap());
    let explore = format!("explore - --moves {position} --book-file ours --hash 1 --json");
    let valued = &sandbox.pipe(&explore, &played).succeeded().last_object()["moves"][0];
    let solved = sandbox.run(&format!("solve {played} --hash 1 --json")).succeeded().last_object();
    let truth = -solved["score"].as_f64().unwrap();
    assert_eq!(json!([valued["value"], valued["exact"]]), json!([truth, true]));
}

#[test]
fn a_shallow_leaf_keeps_its_level_and_is_not_played() {
    let sandbox = Sandbox::new();
    import_sample(&sandbox, "shallow-leaf");
    // The release imported the second without the leaf's level.
    let released = format!("'{}'", project("tests/samples/v2/shallow-leaf.book").display());
    for (book, depth) in [("ours", 1), (&released, 0)] {
        let leaf = &shown(&sandbox, &format!("f5 --book-file {book}"))[0];
        assert_eq!(json!([leaf["move"], leaf["value"], leaf["depth"]]), json!(["f4", 3.0, depth]));
        let engine = format!("--book on --book-file {book} --depth 4");
        let run = sandbox.pipe(&engine, "play b f5\ngenmove w\n").succeeded();
        assert!(run.stdout.to_lowercase().contains("d6"), "{}", run.stdout);
    }
}

#[test]
fn an_illegal_leaf_is_dropped_and_counted() {
    let sandbox = Sandbox::new();
    assert!(import_sample(&sandbox, "illegal-leaf").contains("dropped 1 leaf"));
    assert_eq!(shown(&sandbox, "f5 --book-file ours").len(), 1);
}

#[test]
fn every_exported_record_has_a_leaf_or_links_all_moves_and_keeps_its_value() {
    for sample in ["no-leaves", "shallow-leaf", "illegal-leaf"] {
        let sandbox = Sandbox::new();
        import_sample(&sandbox, sample);
        sandbox.run("book export ours --to edax --out book.dat").succeeded();
        for (board, (value, _, moves)) in read_edax(&bytes(&sandbox, "book.dat")) {
            let sets = [&board[..8], &board[8..]];
            let [own, other] = sets.map(|set| u64::from_le_bytes(set.try_into().unwrap()));
            let cell =
                |bit: u32| b"-XO"[(own >> bit & 1 | (other >> bit & 1) << 1) as usize] as char;
            let position = format!("{} X", (0..64).map(cell).collect::<String>());
            let legal = position.parse::<reluca::Position>().unwrap().legal_moves();
            let has_leaf = !moves.contains_key(&65);
            assert!(has_leaf || moves.len() - 1 == legal.len(), "{sample}: {position}");
            let best = moves.values().map(|&(score, _)| i16::from(score)).max();
            assert_eq!(best, Some(value), "{sample}: {position}");
        }
    }
}

#[test]
fn good_replies_and_positions_to_learn_follow_the_books_values() {
    let sandbox = Sandbox::new();
    let best = &shown(&sandbox, "f5d6c3d3c4 --learn-to 8")[0];
    let replies = shown(&sandbox, &format!("f5d6c3d3c4{}", best["move"].as_str().unwrap()));
    let value = |reply: &Value| reply["value"].as_f64().unwrap();
    let good = replies.iter().filter(|reply| value(reply) >= value(&replies[0]) - 2.0).count();
    assert!(good > 1 && best["good_replies"] == good && best["to_learn"] == good, "{best}");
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
