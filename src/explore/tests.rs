use super::archive::{Branch, Results};
use super::repertoire::Repertoire;
use super::*;
use crate::book::{Book, BookLookup};
use crate::engine::options::Options;
use crate::games::othello::testing::{WHITE_PASSES, history, random_positions};
use crate::games::othello::{Color, Move, Position, Square, Symmetry, squares};
use crate::pvs::Pvs;
use crate::records::{Ending, Record};
use crate::search::{DISC, Limits, Query, StopFlag};

fn searcher() -> Pvs {
    Pvs::new(Options { hash: 1, ..Options::default() }.settings().unwrap()).unwrap()
}

/// Calls `test` with a valuer that has no book.
fn with_valuer(limits: Limits, test: impl FnOnce(&mut Valuer)) {
    let mut book = BookLookup::of(Book::default());
    test(&mut Valuer::new(&mut book, &mut searcher(), limits, &StopFlag::default()));
}

/// Each game with Black's margin.
fn archive(games: &[(&str, i32)]) -> Vec<ArchivedGame> {
    let entry = |&(moves, margin): &(&str, i32)| {
        ArchivedGame::new(Record {
            stated: Some(Ending::by_margin(margin)),
            ..Record::new(history(moves))
        })
    };
    games.iter().map(entry).collect()
}

fn branches(archive: &[ArchivedGame], moves: &str) -> Vec<(String, [u32; 3])> {
    let reached = PositionGames::find(archive, history(moves).current());
    let describe = |branch: &Branch| {
        let Results { wins, draws, losses, .. } =
            Results::of(&branch.games, reached.position.mover);
        (branch.square.to_string(), [wins, draws, losses])
    };
    reached.branches.iter().map(describe).collect()
}

#[test]
fn mirrors_and_transpositions_meet_and_moves_come_as_they_were_asked() {
    let games = archive(&[
        ("f5d6c3d3c4f4", 2),
        ("f5d6c4d3c3f4", -2),
        ("c4e3f6e6f5c5", 0),
        ("f5d6c3d3c4b3", -8),
        ("e6f6", 4),
    ]);
    assert_eq!(branches(&games, ""), [("f5".into(), [2, 1, 2])]);
    assert_eq!(
        branches(&games, "f5d6c3d3c4"),
        [("f4".into(), [1, 1, 1]), ("b3".into(), [1, 0, 0])]
    );
    assert_eq!(branches(&games, "c4e3f6e6f5")[0].0, "c5");
    assert_eq!(PositionGames::find(&games, history("f5f6").current()).games.len(), 1);
}

#[test]
fn a_forced_pass_is_played_and_a_game_comes_back_whole() {
    let longer =
        format!("{WHITE_PASSES}{}", history(WHITE_PASSES).current().past_pass().legal_moves()[0]);
    let games = archive(&[(&longer, 60)]);
    assert_eq!(branches(&games, WHITE_PASSES)[0].1, [1, 0, 0]);
    assert_eq!(games[0].record().history, history(&longer));
}

#[test]
fn a_repertoire_points_out_the_line_that_loses_and_the_move_that_is_bad() {
    let games = archive(
        &[[("f5d6c3d3", 10); 12].as_slice(), &[("f5f6e6f4g7", -20); 6], &[("f5f4", 2)]].concat(),
    );
    let games: Vec<&ArchivedGame> = games.iter().collect();
    with_valuer(Limits::to_depth(8), |valuer| {
        let repertoire = Repertoire::new(&games, Color::Black, Position::START, 2, valuer);
        let found = serde_json::json!(repertoire.report());
        assert_eq!(found["moves"][0]["moves"].as_array().unwrap().len(), 2);
        let weak = found["weak"].as_array().unwrap();
        assert!(weak[0]["line"] == "f5f6" && weak[0]["score"] == 0.0);
        assert!(weak.iter().any(|spot| spot["line"] == "f5f6e6f4g7" && spot["better"].is_string()));
    });
}

#[test]
fn a_move_has_one_value_in_every_orientation() {
    for position in [Position::START, history("f5d6c3").current()] {
        let square = Square::first(position.board.moves());
        let mut values = Vec::new();
        for symmetry in Symmetry::all() {
            let turned = Position { board: position.board.transformed(symmetry), ..position };
            let square = Square::first(symmetry.apply(square.bit()));
            with_valuer(Limits::to_depth(9), |valuer| {
                values.push((
                    valuer.value(turned, square).score,
                    valuer.good_replies(turned, square),
                ));
            });
        }
        assert!(values.iter().all(|value| *value == values[0]), "{values:?}");
    }
}

#[test]
fn good_replies_are_those_within_two_discs_of_the_best() {
    let mut pvs = searcher();
    with_valuer(Limits::default(), |valuer| {
        for position in random_positions(41, 20, 10..=12) {
            for square in squares(position.board.moves()) {
                let reached = position.after(Move::Place(square));
                let value = |reply| {
                    let query = Query::new(reached.board.play(reply), Limits::default());
                    -pvs.answer(&query).score().value()
                };
                let values: Vec<i32> = squares(reached.board.moves()).map(value).collect();
                let is_good =
                    |value: &&i32| values.iter().all(|other| *other - **value <= 2 * DISC);
                let expected = values.iter().filter(is_good).count() as u32;
                assert_eq!(valuer.good_replies(position, square), expected);
            }
        }
    });
}

#[test]
fn there_is_a_position_to_learn_after_each_good_reply() {
    let f5 = "f5".parse::<Move>().unwrap().square().unwrap();
    with_valuer(Limits::to_depth(6), |valuer| {
        let start = Position::START;
        let replies = valuer.good_replies(start, f5);
        let counts = [2, 3, 4].map(|last_move| valuer.positions_to_learn(start, f5, last_move));
        assert_eq!(counts, [0, replies, replies]);
        assert!(valuer.positions_to_learn(start, f5, 5) >= 2 * replies);
    });
}
