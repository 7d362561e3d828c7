//! Variations, comments, marks and tags.

use rand::seq::IndexedRandom;

use super::*;
use crate::records::ending::Cause;
use crate::records::study::{MAX_MOVES, MAX_TEXT_BYTES};

/// Pieces of text that mean something in PGN or SGF.
const PIECES: [&str; 24] = [
    "good",
    " ",
    "\n",
    "\n\n",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "\\",
    ";",
    "%",
    "#",
    "\"",
    ":",
    "f5",
    "1-0",
    "$1",
    "\n[Event \"x\"]",
    "(;GM[2]",
    "\u{5c71}\u{7530}",
    "\u{ff5d}\u{ff3d}",
    "\u{201d}",
];

fn random_text(rng: &mut random::Rng, chance: f64) -> String {
    let length = if rng.random_bool(chance) { rng.random_range(1..8) } else { 0 };
    let text: String = (0..length).map(|_| *PIECES.choose(rng).unwrap()).collect();
    text.trim().to_owned()
}

/// Adds a line of up to `length` moves below `node`, with notes and variations.
fn grow(rng: &mut random::Rng, node: &mut Node, position: Position, length: u32) {
    let Some(&played) = position.past_pass().legal_moves().choose(rng) else { return };
    let mut child = Node {
        mark: rng.random_bool(0.2).then(|| *Mark::ALL.choose(rng).unwrap()),
        comment_before: random_text(rng, 0.1),
        comment: random_text(rng, 0.3),
        review: random_text(rng, 0.1).replace('\n', "."),
        ..Node::new(played)
    };
    if rng.random_bool(0.05) {
        child.properties.push(Tag::new("NAG", "14"));
    }
    if length > 1 {
        grow(rng, &mut child, position.past_pass().after(played), length - 1);
    }
    node.children.push(child);
    while rng.random_bool(0.12) {
        let length = rng.random_range(1..6);
        grow(rng, node, position, length);
    }
}

pub fn random_study(seed: u64) -> Study {
    let rng = &mut random::stream(seed, 0);
    let empties = if rng.random() { 60 } else { rng.random_range(4..30) };
    let mut study = Study::new(random_game(rng, empties).current());
    let length = rng.random_range(1..80);
    grow(rng, &mut study.root, study.start, length);
    study.root.comment = random_text(rng, 0.5);
    for name in ["Black", "White", "Event", "Site", "Round", "Coach_2", "OT", "PB", "B", "LB", "BO"]
    {
        study.set_tag(name, &random_text(rng, 0.4).replace('\n', " "));
    }
    study.set_tag("Result", ["", "1-0", "0-1", "20-44", "32-32"].choose(rng).unwrap());
    study
        .set_tag("Termination", ["", "normal", "resignation", "Lost on time"].choose(rng).unwrap());
    study.to_game().unwrap().study()
}

fn study(text: &str) -> Study {
    let [game] = &read(text)[..] else { panic!("not one game: {text}") };
    game.as_ref().unwrap_or_else(|cause| panic!("{cause}: {text}")).study()
}

fn through(format: Format, original: &Study) -> Study {
    study(&format.write(&original.to_game().unwrap()))
}

proptest! {
    #![proptest_config(property_config(300))]

    #[test]
    fn a_study_survives_pgn_and_sgf_and_each_to_the_other(seed: u64) {
        let original = random_study(seed);
        for [first, second] in [[Format::Pgn, Format::Sgf], [Format::Sgf, Format::Pgn]] {
            let once = through(first, &original);
            prop_assert_eq!(&once, &original);
            prop_assert_eq!(&through(second, &once), &original);
        }
        let json = serde_json::to_string(&original).unwrap();
        prop_assert_eq!(serde_json::from_str::<Study>(&json).unwrap(), original);
    }
}

#[test]
fn pgn_and_sgf_as_others_write_them_give_the_same_study() {
    let pgn = study(
        "[Event \"Lesson\"] [Round \"3\"]\n{Openings} 1.f5 $1 d6!? {Perpendicular}\n\
         ( {Also} 1...f6 (the diagonal) 2. e6 ) (1... f4?!) 2. c3?? ; Just an example\n*",
    );
    let sgf = study(
        "(;GM[2]RO[3]EV[Lesson]C[Openings];TE[1]B[fe](;C[Perpendicular]W[df]IT[];B[cc]BM[2]\n\
         C[Just an \\\nexample])(;C[Also];W[ff]C[the diagonal];B[ef])(;W[fd]DO[]))",
    );
    assert_eq!(pgn, sgf);
    let game = pgn.to_game().unwrap();
    let lines: Vec<String> = game.lines().iter().map(Record::transcript).collect();
    assert_eq!(lines, ["f5d6c3", "f5f6e6", "f5f4"]);
    assert_eq!(
        Format::Pgn.write(&game).split_once("\n\n").unwrap().1,
        "{Openings}\n1. f5! d6!? {Perpendicular} (1... {Also} f6 {the diagonal} 2. e6) (1... f4?!)\n\
         2. c3?? {Just an example}\n*\n"
    );
}

#[test]
fn a_variation_past_the_last_move_does_not_lengthen_the_game() {
    let game = study("[Result \"1-0\"]\n1. f5 d6 (1... d6 2. c3) 1-0").to_game().unwrap();
    assert_eq!((game.transcript(), game.lines().len()), ("f5d6".into(), 2));
}

#[test]
fn sgf_keeps_its_clocks_and_labels_the_right_way_up() {
    let flipped = study("(;SZ[8];B[df]BL[30]LB[cf:aa][ef:b]TR[aa])");
    let written = Format::Sgf.write(&flipped.to_game().unwrap());
    assert!(written.ends_with(";B[dc]BL[30]LB[cc:aa][ec:b]TR[ah])"), "{written}");
}

#[test]
fn a_faulty_or_oversized_study_is_refused_with_the_cause() {
    let many = "(1. f5) ".repeat(MAX_MOVES);
    let long = "x".repeat(MAX_TEXT_BYTES);
    for (text, cause) in [
        ("[Event \"\"] 1. f5 d6 (1... a1) *", "in a variation: move 2: a1 is illegal"),
        ("[Event \"\"] 1. f5 d6 (1... d9) *", "in a variation: move 2: d9 is not a move"),
        ("[Event \"\"] 1. f5 d6 (1... f6) 2. a1 *", "(game 1): move 3: a1 is illegal"),
        ("(;GM[2];B[fe](;W[df])(;W[aa]))", "in a variation: move 2: a1 is illegal"),
        ("(;GM[2];B[fe](;W[aa])(;W[df]))", "(game 1): move 2: a1 is illegal"),
        (&format!("[Event \"\"] 1. f5 {many}"), "more moves than the limit"),
        (&format!("[Event \"\"] 1. f5 {{{long}}}"), "longer than the limit"),
    ] {
        let found = read(text);
        assert!(matches!(&found[..], [Err(found)] if found.contains(cause)), "{found:.200?}");
    }
    let mut edited = Study::new(Position::START);
    edited.root.child("a1".parse().unwrap());
    assert!(edited.to_game().unwrap_err().to_string().contains("move 1: a1 is illegal"));
}

#[test]
fn a_result_that_contradicts_the_board_needs_a_cause() {
    // Black wins 13-0.
    let game = Record::new(history("e6f4e3f6g5d6e7f5c5"));
    for (format, right, wrong, with_cause) in [
        (Format::Pgn, "64-0", "0-1", "0-1\"] [Termination \"time"),
        (Format::Sgf, "B+64", "W+2", "W+T"),
        (Format::Ggf, "+64", "-2", "-2:t"),
    ] {
        let stating = |result| read(format.write(&game).replacen(right, result, 1)).remove(0);
        assert!(stating(wrong).unwrap_err().contains("but the board ends 13-0"));
        let ending = stating(with_cause).unwrap().ending().unwrap();
        assert_eq!((ending.winner, ending.cause), (Some(Color::White), Some(Cause::Time)));
    }
    let stating =
        |result| read(Format::Pgn.write(&game).replace("64-0", result)).remove(0).unwrap();
    assert_eq!((stating("13-0").doubt, stating("1-0").doubt), (None, None));
    let miscounted = stating("40-24");
    assert!(miscounted.result() == Some(64) && miscounted.doubt.is_some());
}

#[test]
fn sgf_results_are_read_as_servers_write_them() {
    for (text, expected) in [("0-1", "W+"), ("B+12.00", "B+12"), ("W+Resign", "W+R"), ("Draw", "0")]
    {
        let game = read(format!("(;GM[2]RE[{text}];B[fe])")).remove(0).unwrap();
        assert_eq!(game.ending().unwrap().text(), expected);
    }
}

#[test]
fn a_comment_that_looks_like_a_tag_once_it_is_tamed_survives_pgn() {
    let mut study = Study::new(Position::START);
    study.root.child("f5".parse().unwrap()).comment = "First\n[\u{1}Event \"x\"]".into();
    let text = Format::Pgn.write(&study.to_game().unwrap());
    let [Ok(again)] = &read(&*text)[..] else { panic!("{text}") };
    assert_eq!(again.study().root.children[0].comment, "First\n[ Event \"x\"]");
}
