use super::repertoire::Repertoire;
use super::*;
use crate::book::{Book, BookLookup};
use crate::engine::options::Options;
use crate::games::othello::testing::{WHITE_PASSES, history};
use crate::pvs::Pvs;
use crate::records::Ending;
use crate::search::Limits;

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
    let crossing = Crossing::find(archive, history(moves).current());
    let describe = |branch: &Branch| {
        let Results { wins, draws, losses, .. } =
            Results::of(&branch.games, crossing.position.mover);
        (branch.square.to_string(), [wins, draws, losses])
    };
    crossing.branches.iter().map(describe).collect()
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
    assert_eq!(Crossing::find(&games, history("f5f6").current()).games.len(), 1);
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
    let pvs = &mut Pvs::new(Options { hash: 1, ..Options::default() }.settings().unwrap()).unwrap();
    let mut valuer =
        Valuer { book: BookLookup::of(Book::default()), pvs, limits: Limits::to_depth(8) };
    let games: Vec<&ArchivedGame> = games.iter().collect();
    let found = Repertoire::new(&games, Color::Black, Position::START, 2, &mut valuer).json();
    assert_eq!(found["moves"][0]["moves"].as_array().unwrap().len(), 2);
    let weak = found["weak"].as_array().unwrap();
    assert!(weak[0]["line"] == "f5f6" && weak[0]["score"] == 0.0);
    assert!(weak.iter().any(|spot| spot["line"] == "f5f6e6f4g7" && spot["better"].is_string()));
}
