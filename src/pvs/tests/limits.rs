//! Searches that end at a limit, on a clock or in their callback.

use super::*;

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
    let on_short_clocks: Vec<_> = (10..20).map(|doublings| confidences(1 << doublings)).collect();
    let ends_with_a_surer_pass = |passes: &Vec<u32>| matches!(passes[..], [85, .., 95 | 99]);
    assert!(on_short_clocks.iter().any(ends_with_a_surer_pass), "{on_short_clocks:?}");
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
