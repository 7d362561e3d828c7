//! The threads run in lockstep here, so that each race comes out the same way every time.

use crate::games::othello::testing::random_positions;
use crate::games::othello::{Board, Move};
use crate::pvs::tests::frozen;
use crate::pvs::{Pvs, Settings};
use crate::search::{Limits, Outcome, Parameters, Query, Score};

fn in_lockstep(threads: usize) -> Settings {
    let parameters = Parameters { simulated_speed: 1000, ..Parameters::DEFAULT };
    Settings { threads, parameters, ..frozen() }
}

fn answer(settings: Settings, query: &Query<Board>) -> Outcome<Move> {
    Pvs::new(settings).unwrap().answer(query)
}

fn scores(outcome: &Outcome<Move>) -> Vec<Score> {
    outcome.lines.iter().map(|line| line.score).collect()
}

#[test]
fn a_search_repeats_exactly_and_every_thread_helps_to_end_it_sooner() {
    let board = random_positions(40, 1, 36..=36)[0].board;
    for lines in [1, 64] {
        let query = Query::from(board).depth(14).lines(lines);
        let alone = answer(in_lockstep(1), &query);
        let first = answer(in_lockstep(8), &query);
        let second = answer(in_lockstep(8), &query);
        assert_eq!(first.thread_nodes, second.thread_nodes);
        assert_eq!(first.elapsed, second.elapsed);
        assert_eq!(scores(&first), scores(&second));
        assert!(first.thread_nodes.iter().all(|&nodes| nodes > 0), "{:?}", first.thread_nodes);
        assert!(3 * first.elapsed < 2 * alone.elapsed, "{:?}, {:?}", first.elapsed, alone.elapsed);
    }
}

#[test]
fn no_number_of_threads_changes_a_value_without_probcut() {
    let cases = [(2, 1), (3, 64), (7, 3), (16, 1), (16, 64)].into_iter().cycle();
    for (position, (threads, lines)) in random_positions(41, 10, 20..=50).into_iter().zip(cases) {
        let query = Query::from(position.board).depth(6).lines(lines);
        let alone = answer(Settings { probcut: false, ..frozen() }, &query);
        let together = answer(Settings { probcut: false, ..in_lockstep(threads) }, &query);
        assert_eq!(scores(&together), scores(&alone), "{position}");
    }
}

#[test]
fn solves_that_are_interrupted_anywhere_leave_a_sound_table() {
    let cases = [(2, 1), (5, 64), (16, 1)].into_iter().cycle();
    for (position, (threads, lines)) in random_positions(42, 6, 16..=17).into_iter().zip(cases) {
        let solve = Query::new(position.board, Limits::default()).lines(lines);
        let alone = answer(frozen(), &solve);
        let mut pvs = Pvs::new(in_lockstep(threads)).unwrap();
        for sixteenths in 1..8 {
            let limit = alone.nodes * sixteenths / 16;
            let stopped = pvs.answer(&solve.nodes(limit));
            // The bare solver finishes the position that it has begun.
            assert!(stopped.nodes < limit + 5000 * threads as u64, "{position}");
        }
        assert_eq!(scores(&pvs.answer(&solve)), scores(&alone), "{position}");
    }
}
