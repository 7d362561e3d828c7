//! Which values a search gives, and what they must not depend on.

use super::*;

fn minimax(pvs: &Pvs, board: Board, depth: u32) -> i32 {
    if depth == 0 || board.is_over() {
        return pvs.estimate(board);
    }
    let best =
        squares(board.moves()).map(|square| -minimax(pvs, board.play(square), depth - 1)).max();
    best.unwrap_or_else(|| -minimax(pvs, board.after_pass(), depth))
}

#[test]
fn a_fixed_depth_value_is_plain_minimax_with_or_without_table_and_windows() {
    let mut engines =
        [(true, true, 1), (true, false, 1), (false, true, 1), (false, false, 1), (true, true, 3)]
            .map(|(table, aspiration, threads)| {
                engine(Settings { table, aspiration, threads, probcut: false, ..frozen() })
            });
    let mut positions = random_positions(11, 150, 0..=58);
    // Of moves that mirror each other, the search takes one and minimax the best.
    positions.retain(|position| position.board.symmetries().count() == 1);
    for (position, depth) in positions.into_iter().zip((1..=5).cycle()) {
        let expected = minimax(&engines[0], position.board, depth);
        for pvs in &mut engines {
            assert_eq!(
                pvs.answer(&to_depth(position.board, depth)).score().value(),
                expected,
                "{position}"
            );
        }
    }
}

#[test]
fn deeper_values_also_depend_on_the_depth_alone() {
    let plain = Settings { probcut: false, ..frozen() };
    let mut bare = engine(Settings { table: false, aspiration: false, ..plain.clone() });
    let mut others = [1, 4].map(|threads| engine(Settings { threads, ..plain.clone() }));
    for position in random_positions(12, 16, 10..=50) {
        let expected = bare.answer(&to_depth(position.board, 8)).score();
        for pvs in &mut others {
            // A deeper search leaves results in the table that must not be used.
            pvs.answer(&to_depth(position.board, 9));
            assert_eq!(pvs.answer(&to_depth(position.board, 8)).score(), expected, "{position}");
        }
    }
}

#[test]
fn solved_margins_are_plain_minimax_and_their_lines_reach_them() {
    let mut engines = [true, false].map(|table| engine(Settings { table, ..frozen() }));
    for position in random_positions(13, 400, 0..=10) {
        let expected = minimax(&engines[0], position.board, 64);
        for pvs in &mut engines {
            let outcome = pvs.answer(&solve(position.board));
            assert_eq!(outcome.score(), Score::Exact { discs: expected / DISC }, "{position}");
            let end = outcome.lines[0]
                .moves
                .iter()
                .fold(position, |at, &played| at.play(played).unwrap());
            assert_eq!(
                end.result().unwrap() * position.mover.sign() * DISC,
                expected,
                "{position}"
            );
        }
    }
}

#[test]
fn an_exact_margin_is_the_same_with_any_settings() {
    let mut engines = [
        Settings { table: false, aspiration: false, probcut: false, ..frozen() },
        Settings { cpu: Cpu::Portable, ..frozen() },
        Settings { threads: 2, ..frozen() },
        Settings { threads: 8, ..frozen() },
    ]
    .map(engine);
    for position in random_positions(14, 30, 13..=18) {
        let scores = engines.each_mut().map(|pvs| pvs.answer(&solve(position.board)).score());
        assert!(
            scores[0].is_exact() && scores.iter().all(|&score| score == scores[0]),
            "{position}"
        );
        engines[1].clear();
        let winner =
            engines[1].answer(&Query { goal: Goal::Winner, ..solve(position.board) }).score();
        assert_eq!(winner.value().signum(), scores[0].value().signum(), "{position}");
        assert!(winner.value().abs() <= scores[0].value().abs(), "{position}");
    }
}

#[test]
fn a_surer_pass_takes_more_nodes_and_errs_less() {
    let mut pvs = engine(Settings { weights: Weights::embedded().unwrap(), ..frozen() });
    let mut nodes = [0; 3];
    let mut errors = [0; 3];
    for position in random_positions(52, 40, 18..=18) {
        let [low, high, proved] = [85, 99, 100].map(|confidence| {
            pvs.clear();
            pvs.answer(&Query { confidence, ..solve(position.board) })
        });
        for (index, outcome) in [&low, &high, &proved].into_iter().enumerate() {
            nodes[index] += outcome.nodes;
            errors[index] += (outcome.score().value() - proved.score().value()).abs();
        }
    }
    assert!(nodes[0] < nodes[1] && nodes[1] < nodes[2], "{nodes:?}");
    assert!(errors[0] > errors[1], "{errors:?}");
}

#[test]
fn parameters_at_their_extremes_change_no_value_without_probcut_and_no_exact_one() {
    let ask = |parameters, board: Board| {
        let mut plain = engine(Settings { parameters, probcut: false, ..frozen() });
        let mut cutting = engine(Settings { parameters, threads: 2, ..frozen() });
        [plain.answer(&to_depth(board, 7)).score(), cutting.answer(&solve(board)).score()]
    };
    let mut rng = crate::random::stream(30, 0);
    for position in random_positions(30, 12, 13..=17) {
        let mut parameters = Parameters::DEFAULT;
        for one in PARAMETERS {
            (one.set)(
                &mut parameters,
                if rand::RngExt::random(&mut rng) { one.min } else { one.max },
            );
        }
        assert_eq!(ask(parameters, position.board), ask(Parameters::DEFAULT, position.board));
    }
}

#[test]
fn every_path_and_a_cleared_engine_search_the_same_tree() {
    let mut used: Vec<Pvs> =
        Cpu::available().into_iter().map(|cpu| engine(Settings { cpu, ..frozen() })).collect();
    for position in random_positions(18, 16, 12..=50) {
        let query = Query::new(position.board, Limits { endgame: 17, ..Limits::to_depth(9) });
        let fresh = engine(frozen()).answer(&query);
        for pvs in &mut used {
            pvs.answer(&query);
            pvs.clear();
            let again = pvs.answer(&query);
            assert_eq!(
                (again.nodes, again.lines),
                (fresh.nodes, fresh.lines.clone()),
                "{position}"
            );
        }
    }
}

#[test]
fn a_shallow_search_stays_shallow_after_a_deep_one() {
    for position in random_positions(19, 10, 16..=40) {
        let mut pvs = engine(frozen());
        let fresh = pvs.answer(&to_depth(position.board, 1)).score();
        pvs.answer(&Query { lines: 64, ..to_depth(position.board, 8) });
        assert_eq!(pvs.answer(&to_depth(position.board, 1)).score(), fresh);
    }
}

#[test]
fn stale_and_selective_entries_never_leak_into_an_exact_result() {
    let margins = [("g7", 32), ("b2", 28), ("e7", 22), ("e1", 20), ("a2", 16), ("b1", 12)];
    let expected = margins.map(|(name, margin)| (name.to_owned(), Score::Exact { discs: margin }));
    for (threads, warm, lines) in [(1, false, 64), (1, true, 6), (8, false, 6), (8, true, 64)] {
        let mut pvs = engine(Settings { threads, ..frozen() });
        let children = squares(fifteen().moves()).map(|square| fifteen().play(square));
        if warm {
            for board in children.chain([fifteen()]) {
                [3, 8, 13].into_iter().for_each(|depth| drop(pvs.answer(&to_depth(board, depth))));
            }
        }
        let found = ranking(&pvs.answer(&Query { lines, ..solve(fifteen()) }));
        assert_eq!(found[..6], expected);
        assert_eq!(found.len(), lines.min(10));
        assert!(found[6..].iter().all(|(_, score)| *score == Score::Exact { discs: 10 }));
    }
}

#[test]
fn edited_boards_are_searched_like_any_other() {
    use rand::RngExt;
    let mut rng = crate::random::stream(21, 0);
    let mut pvs = engine(Settings { probcut: false, ..frozen() });
    for round in 0..600 {
        let [a, b, c, own]: [u64; 4] = rng.random();
        let taken = [a & b & c & own.rotate_left(7), a & b, a | b, a | b | c][round % 4];
        let board = Board { own: taken & own, other: taken & !own };
        let depth = if board.empties() <= 8 { 64 } else { 2 };
        assert_eq!(
            pvs.answer(&to_depth(board, depth)).score().value(),
            minimax(&pvs, board, depth),
            "{board:x?}"
        );
    }
}
