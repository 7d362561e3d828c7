//! A plain fuzzer. It damages samples of one format at random, and checks that reading them never
//! panics or hangs, and that each game that is read can be written and read again.
//!
//! The ordinary test is short. For a long run, give the seconds for each parser:
//!
//!     RELUCA_FUZZ_SECONDS=600 cargo test --lib records::tests::fuzz -- --nocapture

use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;

use super::*;

const SHORT_RUN: u64 = 500;
/// Inputs that gave a new kind of outcome are damaged further, up to so many.
const MAX_SAMPLES: usize = 2000;
const MAX_INPUT_BYTES: usize = 20_000;

/// Text that means something to one of the parsers.
const WORDS: [&str; 40] = [
    "\n",
    "\n\n",
    "\r",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ";",
    ",",
    ":",
    "\"",
    "\\",
    "--",
    "pass",
    "f5",
    "b9",
    "1.",
    "1-0",
    "!?",
    "$",
    "%",
    "> ",
    "é",
    "黒",
    "ｆ５",
    "\u{feff}",
    "-1",
    "64",
    "1e999",
    "99999999999999999999",
    "null",
    "Black: ",
    "(;GM[2]",
    "AB[aa:hh]",
    "TAG[",
    "[FEN \"",
    "[Result \"",
    " X",
];

fn damage(rng: &mut random::Rng, input: &mut Vec<u8>, samples: &[Vec<u8>]) {
    let start = rng.random_range(0..=input.len());
    let end = (start + rng.random_range(0..12)).min(input.len());
    let other = samples.choose(rng).unwrap();
    let piece = &other[rng.random_range(0..=other.len())..];
    match rng.random_range(0..7) {
        0 => input.truncate(start),
        1 => drop(input.drain(start..end)),
        2 => drop(input.splice(start..(start + 1).min(end), [rng.random()])),
        3 => drop(input.splice(start..(start + 1).min(end), [rng.random_range(b' '..=b'~')])),
        4 => drop(input.splice(start..start, piece.iter().copied().take(rng.random_range(1..200)))),
        5 => drop(input.splice(start..end, WORDS.choose(rng).unwrap().bytes())),
        _ => drop(input.splice(start..start, WORDS.choose(rng).unwrap().bytes())),
    }
    input.truncate(MAX_INPUT_BYTES);
}

/// Gives the kinds of outcome: a few words of each error, without its numbers and quotations.
fn check(input: &[u8], is_live: bool) -> String {
    let Ok(reader) = Reader::from_bytes("", input) else { return String::new() };
    let reader = if is_live { reader.line_by_line() } else { reader };
    let entries: Vec<FileEntry> = reader.take(input.len() + 2).collect();
    assert!((1..=input.len() + 1).contains(&entries.len()), "the reader does not end");
    let mut kinds = String::new();
    for FileEntry { record, .. } in entries.into_iter().take(4) {
        match record {
            Ok(record) => {
                check_rewriting(&record);
                kinds.push('+');
            }
            Err(cause) => {
                let message = format!("{cause:#}");
                let words = message.split(' ').filter(|word| {
                    word.len() > 3 && word.bytes().all(|it| it.is_ascii_lowercase())
                });
                kinds.extend(words.take(3));
            }
        }
    }
    kinds
}

fn check_rewriting(record: &Record) {
    let lines = |record: &Record| record.lines().iter().map(Record::transcript).collect::<Vec<_>>();
    for format in [Format::Pgn, Format::Sgf, Format::Ggf] {
        let text = format.write(record);
        let [Ok(again)] = &read(&*text)[..] else { panic!("{text}\ngives {:?}", read(&*text)) };
        assert_eq!(
            (again.transcript(), again.winner()),
            (record.transcript(), record.winner()),
            "{text}"
        );
        if !matches!(format, Format::Ggf) {
            assert_eq!(lines(again), lines(record), "{text}");
        }
    }
}

fn fuzz(mut samples: Vec<Vec<u8>>) {
    let seconds = std::env::var("RELUCA_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let rng = &mut random::stream(seconds, 0);
    let originals = samples.len();
    let mut known = std::collections::HashSet::new();
    let mut runs = 0;
    while runs < SHORT_RUN || Instant::now() < deadline {
        let choices = if rng.random() { originals } else { samples.len() };
        let mut input = samples[rng.random_range(0..choices)].clone();
        for _ in 0..rng.random_range(1..5) {
            damage(rng, &mut input, &samples);
        }
        let is_live = rng.random_bool(0.1);
        let Ok(kinds) = std::panic::catch_unwind(|| check(&input, is_live)) else {
            panic!("the input was b\"{}\"", input.escape_ascii());
        };
        if samples.len() < MAX_SAMPLES && known.insert(kinds) {
            samples.push(input);
        }
        runs += 1;
    }
    println!("{runs} inputs, {} kinds of outcome", known.len());
}

/// The pastes whose names end in one of these ways.
fn pastes(endings: &[&str]) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pastes");
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| endings.iter().any(|ending| path.extension().unwrap() == *ending));
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

fn with_studies(mut samples: Vec<Vec<u8>>, format: Format) -> Vec<Vec<u8>> {
    let write = |seed| format.write(&studies::random_study(seed).to_game().unwrap()).into_bytes();
    samples.extend((0..8).map(write));
    samples
}

#[test]
fn pgn() {
    fuzz(with_studies(pastes(&["pgn"]), Format::Pgn));
}

#[test]
fn sgf() {
    fuzz(with_studies(pastes(&["sgf"]), Format::Sgf));
}

#[test]
fn ggf() {
    fuzz(with_studies(pastes(&["ggf"]), Format::Ggf));
}

#[test]
fn table() {
    fuzz(pastes(&["csv"]));
}

#[test]
fn json() {
    let mut samples = pastes(&["json"]);
    samples.push(serde_json::to_vec(&studies::random_study(3)).unwrap());
    samples.push(
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/v2/match.jsonl"))
            .to_vec(),
    );
    fuzz(samples);
}

#[test]
fn loose_text_and_boards() {
    fuzz(pastes(&["txt", "gam", "fen", "xml"]));
}

#[test]
fn wthor() {
    let header = [20, 26, 1, 1, 2, 0, 0, 0, 0, 0, 0xea, 0x07, 8, 0, 24, 0];
    let mut game = vec![1, 0, 2, 0, 3, 0, 64, 64, 65, 46, 35, 66, 57, 64, 75, 56, 53];
    game.resize(68, 0);
    fuzz(vec![[&header[..], &game, &game].concat()]);
}
