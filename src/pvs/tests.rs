use std::ops::ControlFlow;
use std::path::Path;

use super::*;
use crate::games::othello::testing::{
    FIFTEEN, WHITE_PASSES, WIDE, WIPE_OUT, history, random_positions,
};
use crate::games::othello::{Position, squares};
use crate::search::parameters::PARAMETERS;
use crate::search::{Cause, Counts, Goal, Limits, MoveSet, ShortCut, TimeBudget};

/// Small weights that never change, so that retraining changes no test.
pub fn frozen() -> Settings {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1/small.weights");
    Settings {
        weights: Weights::load(&path).unwrap(),
        cpu: Cpu::fastest(),
        threads: 1,
        hash_mebibytes: 1,
        table: true,
        aspiration: true,
        probcut: true,
        parameters: Parameters::DEFAULT,
    }
}

fn engine(settings: Settings) -> Pvs {
    Pvs::new(settings).unwrap()
}

fn fifteen() -> Board {
    FIFTEEN.parse::<Position>().unwrap().board
}

fn solve(board: Board) -> Query<Board> {
    Query::new(board, Limits::default())
}

fn to_depth(board: Board, depth: u32) -> Query<Board> {
    Query::new(board, Limits::to_depth(depth))
}

fn minimax(pvs: &Pvs, board: Board, depth: u32) -> i32 {
    if depth == 0 || board.is_over() {
        return pvs.estimate(board);
    }
    let best =
        squares(board.moves()).map(|square| -minimax(pvs, board.play(square), depth - 1)).max();
    best.unwrap_or_else(|| -minimax(pvs, board.after_pass(), depth))
}

fn ranking(outcome: &Outcome<Move>) -> Vec<(String, Score)> {
    outcome.lines.iter().map(|line| (line.moves[0].to_string(), line.score)).collect()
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
fn the_iterations_account_for_every_node() {
    for (threads, position) in [1, 3].into_iter().cycle().zip(random_positions(15, 12, 14..=50)) {
        let mut pvs = engine(Settings { threads, ..frozen() });
        let mut sum = 0;
        let query = Query::new(position.board, Limits { endgame: 18, ..Limits::to_depth(9) });
        let outcome = pvs.search(&query, &StopFlag::default(), &mut |iteration| {
            sum += iteration.nodes;
            assert!(iteration.nodes > 0 && iteration.so_far.nodes == sum);
            ControlFlow::Continue(())
        });
        assert_eq!(outcome.nodes, sum);
        assert!(threads == 1 || outcome.thread_nodes.iter().sum::<u64>() == sum);
    }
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
fn the_causes_add_up_with_any_threads_and_in_interrupted_searches() {
    let mut all = Counts::default();
    for (index, position) in random_positions(31, 36, 16..=40).into_iter().enumerate() {
        let mut pvs = engine(Settings { threads: [1, 2, 5][index % 3], ..frozen() });
        let nodes = (index % 2 == 0).then_some(1 + 700 * index as u64);
        let query =
            Query::new(position.board, Limits { endgame: 18, nodes, ..Limits::to_depth(11) });
        let outcome = pvs.search(&query, &StopFlag::default(), &mut |iteration| {
            assert_eq!(iteration.so_far.counts.nodes(), iteration.so_far.nodes);
            ControlFlow::Continue(())
        });
        assert_eq!(outcome.counts.nodes(), outcome.nodes);
        all += outcome.counts;
    }
    assert!(all.causes.iter().all(|&nodes| nodes > 0), "{all:?}");
    assert!(all.rates.iter().all(|rate| 0 < rate.hits && rate.hits < rate.tries), "{all:?}");
}

#[test]
fn what_is_switched_off_causes_no_nodes() {
    let mut pvs = engine(Settings { table: false, aspiration: false, probcut: false, ..frozen() });
    let counts = pvs.answer(&solve(fifteen())).counts;
    let nodes = |cause: Cause| counts.causes[cause as usize];
    assert_eq!([nodes(Cause::Aspiration), nodes(Cause::Probcut)], [0, 0]);
    assert_eq!([counts[ShortCut::Table].tries, counts[ShortCut::Probcut].tries], [0, 0]);
    assert!(nodes(Cause::Solver) > counts.nodes() / 2);
}

#[test]
fn a_move_that_a_scout_found_better_is_played_before_its_value_is_known() {
    let mut pvs = engine(Settings { probcut: false, aspiration: false, ..frozen() });
    let mut search = |board, limits| {
        pvs.clear();
        pvs.answer(&Query::new(board, limits))
    };
    let mut adopted = 0;
    for position in random_positions(34, 10, 30..=40) {
        let [shallow, deep] = [3, 4].map(|depth| search(position.board, Limits::to_depth(depth)));
        for nodes in (shallow.nodes..deep.nodes).step_by(10) {
            let cut = search(position.board, Limits { nodes: Some(nodes), ..Limits::to_depth(4) });
            if cut.lines[0].moves.len() == 1 {
                assert!(
                    cut.best_move() != shallow.best_move()
                        && cut.score().value() <= deep.score().value()
                );
                adopted += 1;
            }
        }
    }
    assert!(adopted > 0);
}

#[test]
fn depth_1_enters_each_child_once() {
    for position in random_positions(16, 20, 30..=56) {
        let nodes = engine(frozen()).answer(&to_depth(position.board, 1)).nodes;
        assert_eq!(nodes, u64::from(position.board.moves().count_ones()), "{position}");
    }
}

#[test]
fn the_table_and_probcut_each_lower_the_count() {
    let nodes = |table, probcut| -> u64 {
        let mut pvs = engine(Settings { table, probcut, ..frozen() });
        random_positions(17, 6, 30..=50)
            .iter()
            .map(|at| pvs.answer(&to_depth(at.board, 8)).nodes)
            .sum()
    };
    assert!(nodes(true, true) < nodes(true, false) && nodes(true, false) < nodes(false, false));
}

#[test]
fn pruning_by_the_ranker_lowers_the_count() {
    let nodes = |prune_margin| -> u64 {
        let parameters = Parameters { prune_margin, ..Parameters::DEFAULT };
        let mut pvs = engine(Settings { parameters, ..frozen() });
        let positions = random_positions(48, 20, 30..=50);
        positions.iter().map(|at| pvs.answer(&to_depth(at.board, 6)).nodes).sum()
    };
    assert!(nodes(Parameters::DEFAULT.prune_margin) < nodes(400));
}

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
fn only_a_clock_skips_depths() {
    let board = random_positions(50, 1, 41..=41)[0].board;
    let depths = |time| {
        let mut depths = Vec::new();
        let query = Query::new(board, Limits { time: Some(time), ..Limits::to_depth(9) });
        engine(frozen()).search(&query, &StopFlag::default(), &mut |iteration| {
            depths.push(iteration.so_far.depth());
            ControlFlow::Continue(())
        });
        depths
    };
    let mut time = TimeBudget::fixed(Duration::from_secs(3600));
    assert_eq!(depths(time), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    time.target = Some(time.maximum);
    assert_eq!(depths(time), [1, 2, 3, 4, 6, 8, 9]);
}

#[test]
fn on_a_clock_surer_passes_take_the_place_of_a_proof_that_does_not_fit() {
    let board = random_positions(51, 1, 18..=18)[0].board;
    let confidences = |milliseconds| {
        let parameters = Parameters { simulated_speed: 1, ..Parameters::DEFAULT };
        let mut time = TimeBudget::fixed(Duration::MAX);
        time.target = Some(Duration::from_millis(milliseconds));
        let query = Query::new(board, Limits { time: Some(time), ..Limits::default() });
        let mut confidences = Vec::new();
        let mut pvs = engine(Settings { parameters, ..frozen() });
        pvs.search(&query, &StopFlag::default(), &mut |iteration| {
            confidences.extend(iteration.so_far.reach.confidence);
            ControlFlow::Continue(())
        });
        confidences
    };
    assert_eq!(confidences(1 << 30), [85, 100]);
    assert!((10..20).any(|doublings| confidences(1 << doublings).contains(&95)));
}

#[test]
fn foresight_makes_proofs_smaller() {
    let solver_nodes = |foresight_size| {
        let parameters = Parameters { foresight_size, guide_alone: 24, ..Parameters::DEFAULT };
        let mut pvs = engine(Settings { parameters, probcut: false, ..frozen() });
        let positions = random_positions(31, 30, 17..=17);
        let solved = positions.iter().map(|position| pvs.answer(&solve(position.board)));
        solved.map(|outcome| outcome.counts.causes[Cause::Solver as usize]).sum::<u64>()
    };
    assert!(solver_nodes(11) < solver_nodes(24));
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
fn an_interrupted_search_gives_a_legal_move_and_claims_no_proof() {
    let mut exact = 0;
    for limit in (0..24).map(|power| 1 << power) {
        let outcome = engine(frozen())
            .answer(&Query::new(fifteen(), Limits { nodes: Some(limit), ..Limits::default() }));
        assert_ne!(outcome.best_move().unwrap().square().unwrap().bit() & fifteen().moves(), 0);
        // The bare solver finishes the position that it has begun.
        assert!(
            outcome.reach.depth >= 1 && outcome.nodes < limit + 5000,
            "{} for {limit}",
            outcome.nodes
        );
        assert!(!outcome.score().is_exact() || outcome.score() == Score::Exact { discs: 32 });
        exact += u32::from(outcome.score().is_exact());
    }
    assert!((1..20).contains(&exact));
}

#[test]
fn parallel_searches_stop_and_leave_a_sound_table() {
    let mut pvs = engine(Settings { threads: 4, ..frozen() });
    for (position, round) in random_positions(20, 10, 17..=18).into_iter().zip(1..) {
        for limit in (1..20).map(|step| step * round * 700) {
            pvs.answer(&Query::new(
                position.board,
                Limits { nodes: Some(limit), ..Limits::default() },
            ));
        }
        let query = solve(position.board);
        assert_eq!(pvs.answer(&query).score(), engine(frozen()).answer(&query).score());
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

#[test]
fn a_search_that_is_cut_short_never_gives_a_bound_as_a_value() {
    let mut pvs = engine(frozen());
    let mut seen = [false; 2];
    for position in random_positions(35, 8, 18..=18) {
        for goal in [Goal::Margin, Goal::Winner] {
            pvs.clear();
            let whole = pvs.answer(&Query { goal, ..solve(position.board) });
            for nodes in (1..12).map(|part| whole.nodes * part / 12) {
                pvs.clear();
                let cut = pvs.answer(&Query { goal, ..solve(position.board).nodes(nodes) });
                match cut.score() {
                    Score::Likely { percent, .. } => {
                        assert!(goal == Goal::Winner && cut.reach.confidence == Some(percent));
                        seen[0] = true;
                    }
                    Score::AtLeast { .. } => seen[1] = true,
                    Score::Estimate { .. } => {
                        assert!(goal == Goal::Margin || cut.reach.confidence.is_none());
                    }
                    _ => {}
                }
            }
        }
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn a_solve_ends_with_the_pass_that_was_asked_for() {
    let mut pvs = engine(frozen());
    for (empties, asked, last) in [(17, 85, 85), (17, 99, 99), (18, 95, 95), (16, 85, 100)] {
        let board = random_positions(36, 1, empties..=empties)[0].board;
        let outcome = pvs.answer(&Query { confidence: asked, ..solve(board) });
        assert_eq!(outcome.reach.confidence, Some(last));
        assert_eq!(outcome.score().is_exact(), last == 100);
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

#[test]
fn a_callback_that_unwinds_dismisses_the_helpers() {
    let mut pvs = engine(Settings { threads: 3, ..frozen() });
    let query = to_depth(Board::START, 8);
    let search = || pvs.search(&query, &StopFlag::default(), &mut |_| panic!("in the callback"));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(search)).is_err());
    assert_eq!(pvs.answer(&query).depth(), 8);
}

#[test]
fn several_threads_keep_a_node_limit() {
    let parameters = Parameters { simulated_speed: 1000, ..Parameters::DEFAULT };
    let mut pvs = engine(Settings { threads: 2, parameters, ..frozen() });
    for position in random_positions(24, 20, 34..=50) {
        let nodes = pvs.answer(&Query::from(position.board).nodes(100_000)).nodes;
        assert!((100_000..104_000).contains(&nodes), "{nodes} in {position}");
    }
}

#[test]
fn a_solve_that_does_not_fit_falls_back_on_a_deep_search() {
    let board = "--O--O--O-OO-OXXOOOOOXXXOXOOXXXXOXOXXOXXOXXXOOO--XXOOX---XXXXX-- O";
    let board = board.parse::<Position>().unwrap().board;
    let mut pvs = engine(Settings { weights: Weights::embedded().unwrap(), ..frozen() });
    for nodes in [2000, 5000, 20_000, 60_000] {
        pvs.clear();
        let outcome = pvs.answer(&Query::from(board).nodes(nodes));
        assert!(outcome.best_name() == "g7" && outcome.depth() >= 6, "{nodes}: {outcome:?}");
    }
}
