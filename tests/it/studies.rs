//! Annotated games through the commands.

use crate::harness::Sandbox;

/// White's third move loses every disc.
const LESSON: &str = "[Event \"Lesson\"]\n[Round \"2\"]\n\n{A short game} 1. e6 f4 (1... f6!? {Safer}) \
                      2. e3 f6 3. g5 d6 4. e7 f5!? {Too greedy} 5. c5 64-0\n";

#[test]
fn a_format_without_room_says_so_once() {
    let sandbox = Sandbox::new();
    let note = |format| {
        sandbox.pipe(&format!("convert - --to {format}"), &LESSON.repeat(3)).succeeded().stderr
    };
    assert_eq!(
        note("ggf"),
        "note: this format has no room for comments, marks, tags, variations\n"
    );
    assert_eq!(note("pgn") + &note("sgf"), "");
    assert_eq!(sandbox.run("convert f5d6 --to obf").succeeded().stderr, "");
}

#[test]
fn a_review_stands_beside_the_notes_and_a_second_one_replaces_it() {
    let sandbox = Sandbox::new();
    for format in ["pgn", "sgf"] {
        let review = |text: &str, depth| {
            sandbox
                .pipe(&format!("analyze - --depth {depth} --to {format}"), text)
                .succeeded()
                .stdout
        };
        let once = review(LESSON, 4);
        assert_eq!(review(&once, 4), once);
        assert_eq!(review(&review(LESSON, 1), 4), once);

        let pgn = sandbox.pipe("convert - --to pgn", &once).succeeded().stdout;
        for kept in
            ["[Round \"2\"]", "{A short game}", "f6!? {Safer}", "f5!? {Too greedy} {[Reluca] "]
        {
            assert!(pgn.contains(kept), "{kept}: {pgn}");
        }
        assert!(pgn.contains("[Reluca] The best move."), "{pgn}");
    }
}

#[test]
fn a_line_of_the_review_stays_once_a_person_has_written_in_it() {
    let sandbox = Sandbox::new();
    let review = |text: &str| sandbox.pipe("analyze - --depth 4 --to pgn", text).succeeded().stdout;
    let edited = review(LESSON).replacen(
        "{[Reluca] The best move",
        "{Remember this} {[Reluca] The best move",
        1,
    );
    let again = review(&edited);
    assert_eq!(again.matches("{Remember this}").count(), 1);
    assert_eq!(review(&again), again);
}

#[test]
fn drawn_moves_are_not_judged() {
    let sandbox = Sandbox::new();
    let early_loss = |event: &str, flags: &str| {
        let game = format!("[Event \"{event}\"]\ne6f6c4e7e8c3g5e3f5b4 *");
        let review =
            sandbox.pipe(&format!("analyze - --depth 3 --json {flags}"), &game).succeeded();
        let moves = review.last_object()["moves"].as_array().unwrap().clone();
        let early = moves.iter().filter(|it| it["number"].as_u64() <= Some(8));
        early.map(|it| it["loss"].as_f64().unwrap()).sum::<f64>()
    };
    assert!(early_loss("Club", "") > 0.0 && early_loss("XOT cup", "--skip 0") > 0.0);
    assert_eq!([early_loss("Club", "--skip 8"), early_loss("XOT cup", "")], [0.0; 2]);
}
