mod fuzz;
mod loose;
mod structured;
mod studies;

use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::games::Game;
use crate::games::othello::testing::{
    FIFTEEN, WHITE_PASSES, history, property_config, random_game,
};
use crate::random;

const FORMATS: [Format; 5] =
    [Format::Transcript, Format::Ggf, Format::Sgf, Format::Pgn, Format::Obf];
/// Black has to pass before the last move.
const WITH_PASS: &str = "d3c3b3b2f5a3a1c1e3";

fn read(bytes: impl Into<Vec<u8>>) -> Vec<Result<Record, String>> {
    let entry = |entry: FileEntry| entry.into_record().map_err(|cause| format!("{cause:#}"));
    Reader::from_bytes("file", bytes)
        .map_or_else(|cause| vec![Err(format!("{cause:#}"))], |all| all.map(entry).collect())
}

fn transcripts(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    read(bytes).into_iter().map(|record| record.unwrap().history.transcript()).collect()
}

/// A random game, often from a later start, and often unfinished.
fn arbitrary_record(seed: u64, names: [String; 2]) -> Record {
    let mut rng = random::stream(seed, 0);
    let empties = rng.random_range(0..40_u32).saturating_sub(20);
    let whole = random_game(&mut rng, empties);
    let skipped = if rng.random() { 0 } else { rng.random_range(0..=whole.plies().len()) };
    let mut record = Record::new(History::new(whole.positions().nth(skipped).unwrap()));
    whole.plies()[skipped..].iter().for_each(|&(_, played)| record.history.push(played));
    record.state(rng.random_bool(0.5).then(|| Ending::by_margin(rng.random_range(-64..=64)))).ok();
    Record { players: names, event: "Club night".into(), ..record }
}

proptest! {
    #![proptest_config(property_config(300))]

    #[test]
    fn each_format_round_trips(seed: u64, name in r#"[A-Z][ -Z\\^-~\u{e9}\u{65e5}]{0,12}[a-z\\")]"#) {
        let records = [seed, !seed].map(|seed| arbitrary_record(seed, [name.clone(), String::new()]));
        for format in FORMATS {
            let again = read(records.each_ref().map(|record| format.write(record)).join("\n"));
            prop_assert_eq!(again.len(), 2);
            for (again, record) in again.into_iter().map(Result::unwrap).zip(&records) {
                match format {
                    Format::Obf => prop_assert_eq!(again.history.current(), record.history.current()),
                    Format::Transcript => prop_assert_eq!(again.history.notation(), record.history.notation()),
                    _ => prop_assert_eq!(Record { number: 0, ..again }, Record { doubt: None, ..record.clone() }),
                }
            }
        }
    }

    #[test]
    fn no_name_can_change_a_game(name in r#"[\[\]()\\";\n\u{ff3d}\u{ff3b}\u{201d}BGM f5]{0,16}"#) {
        let record = Record { players: [name.clone(), name], ..Record::new(history(WITH_PASS)) };
        for format in [Format::Ggf, Format::Sgf, Format::Pgn] {
            prop_assert_eq!(transcripts(format.write(&record)), [WITH_PASS]);
        }
    }

    #[test]
    fn arbitrary_bytes_give_entries_and_no_panic(start in 0..5_usize, bytes: Vec<u8>) {
        let start: &[u8] = [&b""[..], b"(;", b"[", b"\xff\xfe", b"\x14\x01\x01\x01\x02\0\0\0\0\0\0\0\0\0\0\0"][start];
        prop_assert!(!read([start, &bytes].concat()).is_empty());
    }

    #[test]
    fn damaged_games_give_entries_and_no_panic(seed: u64, edits: Vec<(usize, u8)>) {
        for format in FORMATS {
            let mut bytes = format.write(&arbitrary_record(seed, Default::default())).into_bytes();
            for &(place, byte) in edits.iter().take(seed as usize % 6) {
                let length = bytes.len();
                bytes[place % length] = byte;
            }
            prop_assert!(!read(bytes).is_empty());
        }
    }
}

#[test]
fn transcripts_are_read_as_people_type_them() {
    for text in [
        "D3C3B3B2F5A3A1C1E3",
        "d3 c3 b3 b2 f5 a3 a1 c1 pa e3",
        "d3, c3, b3, b2, f5, a3, a1, c1, PASS, e3\r\n\r\n",
        "d3-c3-b3-b2-f5-a3-a1-c1-e3",
        "1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. -- e3",
        "1.d3 2.c3 3.b3 4.b2 5.f5 6.a3 7.a1 8.c1 9.e3",
        "1. d3 c3\n2. b3 b2\n3. f5 a3\n\n4. a1 c1\n5. e3\n",
        "Club night, round 2\n\n  d3c3b3b2f5a3a1c1--e3  % a comment",
        "\u{ff24}\u{ff13}\u{3000}\u{ff43}\u{ff13}b3b2f5a3a1c1e3",
    ] {
        assert_eq!(transcripts(text), [WITH_PASS], "{text}");
    }
    assert_eq!(transcripts("1. f5d6c3\n2. f5f6e6\n"), ["f5d6c3", "f5f6e6"]);
}

#[test]
fn lines_are_joined_only_where_they_belong_together() {
    for (text, games) in [
        ("1. f5d6\n2. f5f6\n3. f5f4", &["f5d6", "f5f6", "f5f4"][..]),
        ("1. f5\n1... d6\n2. c3", &["f5d6c3"]),
        ("[Openings]\nf5d6\nf5f6", &["f5d6", "f5f6"]),
        ("(my games)\nf5d6", &["f5d6"]),
        ("[Event \"a\"]\n1. f5 d6 \u{bd}-\u{bd} \nf5f6", &["f5d6", "f5f6"]),
    ] {
        assert_eq!(transcripts(text), games, "{text}");
    }
    let rows: Vec<&str> = (0..8).map(|row| &FIFTEEN[8 * row..8 * row + 8]).collect();
    for mover in [" X", "\nBlack"] {
        assert_eq!(read(format!("{}{mover}\nf5", rows.join("\n"))), read(format!("{FIFTEEN}\nf5")));
    }
}

#[test]
fn a_faulty_first_game_is_no_title_and_an_open_one_swallows_nothing() {
    for text in [
        "i5d6\nf5f6",
        "f 5 d 6\nf5f6",
        "Tiger f5d6x3\nf5f6",
        "['f5', 'd6', 'c3', 'a1']\nf5f6",
        "56 64 33 34 43 46 66 36\n65 53 63 35 24 25 26 16\nf5f6",
        "[Event \"a\"]\n1. f5 d6 {oops\n\n[Event \"b\"]\n1. f5 {fine} f6 *",
        "(;GM[2];B[fe];W[df]\n(;GM[2];B[fe];W[ff])",
    ] {
        let [Err(_), Ok(second)] = &read(text)[..] else { panic!("{text}") };
        assert_eq!(second.history.transcript(), "f5f6");
    }
}

#[test]
fn every_encoding_and_line_end_gives_the_same_records() {
    let record = Record {
        players: ["Ren\u{e9}e".into(), String::new()],
        ..Record::new(history(WHITE_PASSES))
    };
    for format in FORMATS {
        let text = format!("{0}\n{0}\n", format.write(&record));
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for variant in [
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.clone().into_bytes(),
            text.chars().map(|character| character as u8).collect(),
            text.replace('\n', "\r").into_bytes(),
            format!("My games\n\n{}", text.replace('\n', "\n\n")).into_bytes(),
        ] {
            assert_eq!(read(variant), read(text.as_str()), "{format:?}");
        }
    }
}

#[test]
fn the_three_sgf_dialects_and_variations_are_read() {
    for text in [
        "(;GM[2]SZ[8];B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];W[ec])",
        "(;GM[2]AB[e4][d5]AW[d4][e5]PL[B]B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];B[PA];W[e3];)",
        r"(;SZ[8]C[B\[a1\]];B[df];W[cf];B[bf];W[bg];B[fd];W[af];B[ah];W[ch];B[];W[ef])",
        "(;GM[2];B[dc];W[cc](;B[bc];W[bb];B[fe](;W[ac];B[aa];W[ca];W[ec])(;W[ac]))(;B[cd]))",
    ] {
        assert_eq!(transcripts(text), [WITH_PASS], "{text}");
    }
}

#[test]
fn a_fault_names_its_place_and_costs_one_game() {
    let good = |format: Format| format.write(&Record::new(history("f5d6")));
    for (bad, message) in [
        ("f5d6a1".to_owned(), "line 2 (game 2): move 3: a1 is illegal: Black flips nothing"),
        ("f5d6c33".to_owned(), "move 3: 'c33' is not a move"),
        ("f5d6c".to_owned(), "move 3: 'c' is not a move"),
        ("f5 pass".to_owned(), "move 2: pass is illegal"),
        ("not a game".to_owned(), "'not a game' is not a game"),
        (FIFTEEN[1..].to_owned(), "63 cells"),
        (FIFTEEN.replace('O', "0"), "cell 3 is '0'"),
        (format!("{FIFTEEN}; G7:+99;"), "is not a score"),
        (good(Format::Ggf).replace("W[D6]", "B[D6]"), "move 2: d6 is illegal: White is to move"),
        (good(Format::Ggf).replace(";)", ""), "cut short"),
        (good(Format::Ggf).replace("6];)", ""), "cut short"),
        (good(Format::Ggf).replace("TY[8]", "TY[8a]"), "anti-Othello is not supported"),
        (good(Format::Ggf).replace("BO[8", "BO[10"), "board size 10 is not supported"),
        (good(Format::Sgf).replace("SZ[8]", "SZ[6]"), "board size 6 is not supported"),
        (good(Format::Pgn).replace("d6", "d9"), "move 2: d9 is not a move"),
        ("f5".repeat(text_stream::MAX_ITEM_BYTES), "longer than the limit"),
    ] {
        let records = read(format!("f5\n{bad}\n{}\nf5d6c3", good(Format::Ggf)));
        assert_eq!(
            records.iter().map(Result::is_ok).collect::<Vec<_>>(),
            [true, false, true, true],
            "{bad:.99}"
        );
        assert!(
            records[1].as_ref().is_err_and(|found| found.contains(message)),
            "{:?}",
            records[1]
        );
    }
}

#[test]
fn what_is_no_game_file_is_refused_once() {
    for (bytes, message) in [
        (String::new(), "no games"),
        ("hello".into(), "'hello' is not a game"),
        ("\0".repeat(100), "not a text file"),
        ("(;".repeat(100_000), "nested deeper"),
        (format!("[Event \"\"]\n{}", "(".repeat(100_000)), "nested deeper"),
        (
            format!("[Event \"\"]\nf5{}", "\n".repeat(text_stream::MAX_ITEM_BYTES)),
            "longer than the limit",
        ),
        ("f\x005\x00d\x006\x00".into(), "UTF-16 without a byte-order mark"),
        (
            format!("[Event \"\"]\nf5{}d6", " ".repeat(text_stream::MAX_ITEM_BYTES + 1)),
            "longer than the limit",
        ),
        (format!("(;C[{}", "x\n".repeat(text_stream::MAX_ITEM_BYTES)), "longer than the limit"),
    ] {
        assert!(matches!(&read(bytes)[..], [Err(found)] if found.contains(message)), "{message}");
    }
}

#[test]
fn a_wthor_file_gives_its_games_and_tells_when_it_is_cut() {
    let header = [20, 26, 1, 1, 2, 0, 0, 0, 0, 0, 0xea, 0x07, 8, 0, 24, 0];
    let mut game = [0; 68];
    game[..10].copy_from_slice(&[1, 0, 2, 0, 3, 0, 40, 30, 56, 64]);
    let [Ok(first), Err(second)] = &read([&header[..], &game, &game[..30]].concat())[..] else {
        panic!("one of each")
    };
    assert_eq!(
        (first.history.transcript(), first.result(), first.perfect_play),
        ("f5d6".into(), Some(16), Some((-4, 24)))
    );
    assert_eq!((first.date.as_str(), first.players[1].as_str()), ("2026", "player 3"));
    assert!(second.contains("game 2: the file is cut short"));
}

#[test]
fn ggf_clocks_count_down_and_a_spent_one_is_none() {
    let game = Format::Ggf.write(&Record::new(history("f5d6"))).replace("F5", "F5/-1,25/4.5E1");
    let left = |clock: &str| {
        ggf::parse(&game.replace("TI[0]", clock)).unwrap().1.map(|c| c.get().map(|t| t.0.as_secs()))
    };
    assert_eq!(left("TI[1:00/2/30]"), [Some(17), Some(62)]);
    assert_eq!(left("TB[0:30]TW[05:00//02:00]"), [None, Some(300)]);
    assert_eq!(left("TI[0:00]"), [None, None]);
}

#[test]
fn a_game_is_found_among_other_words_and_a_mistyped_move_is_not_passed_over() {
    for text in [
        "17,Ann Lake,Bo Reed,d3c3b3b2f5a3a1c1e3,1-0",
        "https://viewer.example/#d3c3b3b2f5a3a1c1e3",
        "Round 1\nBlack: Ann\n\nMoves: +d3-c3+b3-b2+f5-a3+a1-c1-e3: +02\n\nThanks",
        "1. d3 c3 2. b3\nb2 3. f5 a3 4.\na1 c1 5. -- e3 0-13",
        "d3\nc3\nb3\nb2\nf5\na3\na1\nc1\ne3",
    ] {
        assert_eq!(transcripts(text), [WITH_PASS], "{text}");
    }
    for text in
        ["Ann: f5 d6 c9", "Ann: f5 d6 c", "Ann: f5 d6 oops c3", "Ann: i5 d6 c3", "Ann: f5d6c"]
    {
        assert!(matches!(&read(text)[..], [Err(_)]), "{text}");
    }
    let table = read("White;Black;moves\n\"Reed; Bo\";Ann;f5d6");
    assert_eq!(table[0].as_ref().unwrap().players, ["Ann", "Reed; Bo"]);
}

#[test]
fn a_result_that_the_board_does_not_give_survives_every_format() {
    let over = Record::new(history("e6f4e3f6g5d6e7f5c5"));
    for record in [over, Record::new(history("f5d6"))] {
        for cause in [ending::Cause::Time, ending::Cause::Resignation] {
            let stated = Some(Ending::won_by(Color::White).through(Some(cause)));
            for format in [Format::Ggf, Format::Sgf, Format::Pgn] {
                let again = read(format.write(&Record { stated, ..record.clone() })).remove(0);
                let ending = again.unwrap().ending().unwrap();
                assert_eq!((ending.winner, ending.cause), (Some(Color::White), Some(cause)));
            }
        }
    }
}

#[test]
fn characters_and_line_ends_may_straddle_blocks() {
    let game =
        "[Black \"\u{65e5}\u{672c}\"]\r\n[FEN \"startpos\"]\r\nf5 *\r\n(;PB[a\u{ff3d}b];B[fe])\r\n";
    let trickle = std::io::BufReader::with_capacity(1, Trickle(game.as_bytes()));
    let names = Reader::new("file", trickle)
        .unwrap()
        .map(|entry| (entry.place, entry.record.unwrap().players[0].clone()));
    let expected =
        [("file: line 1 (game 1)", "\u{65e5}\u{672c}"), ("file: line 4 (game 2)", "a\u{ff3d}b")];
    assert_eq!(
        names.collect::<Vec<_>>(),
        expected.map(|(place, name)| (place.into(), name.into()))
    );
}

/// Gives a byte at a time.
struct Trickle(&'static [u8]);

impl std::io::Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}
