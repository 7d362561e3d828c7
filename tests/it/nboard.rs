//! What a person sees in the NBoard window: the book, learning, signs of work and hints.

use std::collections::HashMap;

use crate::harness::{Sandbox, WHITE_PASSES, eventually};

const OWN_BOOK: &str = "--user-book own.book --book on";

fn moves(transcript: &str) -> String {
    let start = "---------------------------O*------*O--------------------------- *";
    let mut commands = format!("set game (;GM[Othello]BO[8 {start}];)\n");
    for at in (0..transcript.len()).step_by(2) {
        commands += &format!("move {}\n", &transcript[at..at + 2]);
    }
    commands
}

fn is_from_book(lines: &[String]) -> bool {
    lines[0].starts_with("book ")
}

#[test]
fn a_game_learned_at_any_level_comes_back_where_it_is_as_good_as_a_search() {
    let sandbox = Sandbox::new();
    let game = moves(&WHITE_PASSES[..30]);
    let mut engine = sandbox.start(OWN_BOOK);
    assert!(!is_from_book(&engine.nboard(&format!("{game}set depth 10\nhint 2"))));
    assert_eq!(engine.nboard("set depth 1\nlearn"), ["learned"]);
    for (level, from_book) in [(1, false), (10, true), (18, true), (19, false)] {
        let lines = sandbox.start(OWN_BOOK).nboard(&format!("{game}set depth {level}\nhint 2"));
        assert_eq!(is_from_book(&lines), from_book, "{level}: {lines:?}");
    }
    assert!(sandbox.log().iter().any(|entry| entry["book"] == true && entry["nodes"] == 0));
    assert!(!is_from_book(
        &sandbox.start("--user-book own.book").nboard(&format!("{game}set depth 10\nhint 2"))
    ));
}

#[test]
fn a_damaged_book_is_reported_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("own.book", "damaged");
    let lines = sandbox.start(OWN_BOOK).nboard("set depth 1\nlearn");
    assert!(
        lines[0].starts_with("status warning: cannot read own.book")
            && lines[1].starts_with("status error:")
    );
    assert_eq!(sandbox.read("own.book"), "damaged");
}

#[test]
fn a_shallow_book_that_is_already_saved_replaces_no_better_search() {
    let sandbox = Sandbox::new();
    sandbox.pipe("book --level 1 --games - --out own.book", WHITE_PASSES).succeeded();
    let game = moves(&WHITE_PASSES[..62]);
    for limit in ["--level 12", "--nodes 50000", "--movetime 20"] {
        let lines = sandbox.start(&format!("{OWN_BOOK} {limit}")).nboard(&format!("{game}go"));
        assert!(lines[0].starts_with("info depth 1 "), "{limit}: {lines:?}");
    }
}

#[test]
fn a_weak_level_leaves_the_book_early() {
    let sandbox = Sandbox::new();
    for (level, game, from_book) in [(1, "f5", true), (1, "f5d6", false), (3, "f5d6c3d3c4", true)] {
        let lines =
            sandbox.start(OWN_BOOK).nboard(&format!("{}set depth {level}\nhint 1", moves(game)));
        assert_eq!(is_from_book(&lines), from_book, "{level} {game}");
    }
}

#[test]
fn long_learning_shows_its_work_answers_meanwhile_and_saves_as_it_goes() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start(OWN_BOOK);
    let lines =
        engine.ask(&format!("{}set depth 60\nlearn", moves(&WHITE_PASSES[..60])), "nodestats");
    assert_eq!(lines[0], "status Working: learning the game");
    let lines = engine.ask("set depth 1\nping 7\ngo", "===");
    assert!(lines.contains(&"pong 7".into()) && !lines.contains(&"learned".into()), "{lines:?}");
    engine.read_to(|line| line == "status Working: learning the game");
    eventually("a part is saved", || sandbox.path("own.book").exists());
}

#[test]
fn long_searches_show_their_status_and_rising_nodes() {
    for request in ["go", "hint 2", "analyze"] {
        let sandbox = Sandbox::new();
        let mut engine = sandbox.start("");
        engine.ask(&format!("{}set depth 60\n{request}", moves("f5d6")), "status Working");
        let [first, second] = [(); 2].map(|()| {
            let line = engine.read_to(|line| line.starts_with("nodestats")).pop().unwrap();
            line.split(' ').nth(1).unwrap().parse::<u64>().unwrap()
        });
        assert!(first < second, "{request}");
    }
}

#[test]
fn only_the_best_moves_of_the_latest_depth_stay_on_the_board() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("");
    let mut drops = 0;
    for length in (10..40).step_by(2) {
        // The GUI's rule: a new label erases what is older than the previous one.
        let mut board: HashMap<String, usize> = HashMap::new();
        let mut labels: Vec<String> = Vec::new();
        for line in engine.nboard(&format!("{}set depth 6\nhint 2", moves(&WHITE_PASSES[..length])))
        {
            let words: Vec<&str> = line.split(' ').collect();
            if words[0] != "search" {
                assert!(board.len() <= 2, "{board:?} before {line}");
                continue;
            }
            if labels.last().is_none_or(|label| label != words[4]) {
                board.retain(|_, label| *label == labels.len());
                labels.push(words[4].into());
            }
            board.insert(words[1][..2].into(), labels.len());
        }
        drops += labels.len() - 6;
    }
    assert!(drops > 0);
}
