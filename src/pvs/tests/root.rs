//! The moves and lines at the root.

use super::*;

#[test]
fn the_roots_moves_are_neither_pruned_nor_smoothed() {
    let mut pvs = engine(frozen());
    for position in random_positions(49, 20, 20..=50) {
        let outcome = pvs.answer(&to_depth(position.board, 1).lines(64));
        assert_eq!(outcome.lines.len() as u32, position.board.moves().count_ones());
        for line in outcome.lines {
            let child = position.board.play(line.moves[0].square().unwrap());
            assert_eq!(line.score.value(), -pvs.estimate(child), "{position}");
        }
    }
}

#[test]
fn a_forced_pass_is_searched_and_a_finished_game_is_not() {
    let passing = engine(frozen()).answer(&solve(history(WHITE_PASSES).current().board));
    assert_eq!(
        (passing.best_move(), passing.score()),
        (Some(Move::Pass), Score::Exact { discs: -60 })
    );
    let over = engine(frozen()).answer(&to_depth(history(WIPE_OUT).current().board, 5));
    assert_eq!(
        (over.best_move(), over.score(), over.nodes),
        (None, Score::Exact { discs: -64 }, 0)
    );
}

#[test]
fn multi_pv_lists_each_move_once_even_beside_a_wipe_out() {
    let board = history(&WIPE_OUT[..16]).current().board;
    for depth in [1, 6] {
        let mut found =
            ranking(&engine(frozen()).answer(&Query { lines: 5, ..to_depth(board, depth) }));
        assert_eq!((found[0].0.as_str(), found[0].1.value()), ("f4", 64 * DISC));
        found.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(
            found.iter().map(|(name, _)| name).collect::<Vec<_>>(),
            ["f2", "f3", "f4", "f5", "f6"]
        );
    }
    let wide = WIDE.parse::<Position>().unwrap().board;
    assert_eq!(engine(frozen()).answer(&Query { lines: 64, ..to_depth(wide, 4) }).lines.len(), 34);
}

#[test]
fn mirrored_moves_get_one_value_from_one_search() {
    // The start has four symmetries. The last board is symmetric along a diagonal.
    for (transcript, distinct) in [("", 1), ("c4c3d3", 1)] {
        let position = history(transcript).current();
        let board = position.board;
        let all = engine(frozen()).answer(&to_depth(board, 6).lines(64));
        assert_eq!(all.lines.len() as u32, board.moves().count_ones());
        let mut classes = std::collections::HashMap::new();
        for line in &all.lines {
            let class = board.play(line.moves[0].square().unwrap()).canonical();
            assert_eq!(*classes.entry(class).or_insert(line.score), line.score);
            line.moves.iter().fold(position, |at, &played| at.play(played).unwrap());
        }
        assert_eq!(classes.len(), distinct);
        assert_eq!(engine(frozen()).answer(&to_depth(board, 1)).nodes, distinct as u64);
    }
    let only = |name: &str| {
        let allowed = MoveSet::named(&Position::START, &[name]).unwrap();
        let outcome = engine(frozen()).answer(&Query { allowed, ..to_depth(Board::START, 6) });
        assert_eq!(outcome.best_name(), name);
        (outcome.score(), outcome.nodes)
    };
    assert_eq!([only("c4"), only("f5"), only("e6")], [only("d3"); 3]);
}
