//! The counts of nodes, and what lowers them.

use super::*;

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
