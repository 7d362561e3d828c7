use std::iter::repeat;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use rand::RngExt;

use super::network::{Inference, NetworkSource};
use super::tree::ROOT;
use super::*;
use crate::cpu::Cpu;
use crate::games::features::{Encoded, Inputs};
use crate::games::othello::testing::{
    WHITE_PASSES, WIPE_OUT, history, property_config, random_positions,
};
use crate::games::splendor::tests::random_game;
use crate::games::splendor::{Held, Move, Position, Table};
use crate::games::{Game, Moves, Outcomes, Playable, othello};
use crate::search::{Limits, MoveSet};

const BUNDLE: Refill = Refill::Bundle { plies: 1, batched: true };
const CAPPED: Refill = Refill::Capped { outcomes: 2, widen: Some(8) };
const REFILLS: [Refill; 5] = [
    Refill::Independent,
    Refill::Distinct,
    BUNDLE,
    Refill::Bundle { plies: 99, batched: true },
    CAPPED,
];
const PLAIN: Settings = Settings {
    cpuct: 0.8,
    reuse: false,
    refill: Refill::Independent,
    eager: false,
    hash_mebibytes: 64,
    parameters: Parameters::DEFAULT,
};

fn searcher<S: Playable>(settings: Settings) -> Puct<S> {
    Puct::new(settings, teacher_trained()).unwrap()
}

fn teacher_trained<S: Playable>() -> AnyEvaluator<S> {
    AnyEvaluator::network(NetworkSource::TeacherTrained.load().unwrap(), Cpu::fastest())
}

fn search<S: State, E: LeafEvaluator<S>>(
    puct: &mut Puct<S, E>,
    view: S,
    simulations: u64,
) -> Vec<Candidate<S::Move>> {
    assert_eq!(puct.answer(&Query::from(view).nodes(simulations)).nodes, simulations);
    puct.candidates()
}

fn decisions(seed: u64) -> Vec<Table> {
    let mut game = random_game(seed);
    game.pop();
    game
}

/// One move, and then one of sixteen cards, of which the first five win and the others lose.
#[derive(Clone, Copy, PartialEq)]
enum Lottery {
    Start,
    Drawing,
    Drawn(u8),
}

const LOTTERY_VALUE: f32 = (5.0 - 11.0) / 16.0;

impl State for Lottery {
    type Move = u8;

    fn seat(&self) -> usize {
        0
    }

    fn next(&self) -> Next {
        match self {
            Self::Start => Next::Decision,
            Self::Drawing => Next::Chance(Outcomes(0xffff)),
            Self::Drawn(card) => Next::Over(if *card < 5 { 1 } else { -1 }),
        }
    }

    fn moves(&self) -> Moves<u8> {
        Moves::from_iter([0])
    }

    fn apply(&mut self, _: u8) {
        *self = Self::Drawing;
    }

    fn draws(&self, _: u8) -> bool {
        true
    }

    fn reveal(&mut self, card: u8) {
        *self = Self::Drawn(card);
    }

    fn view(&self) -> Self {
        *self
    }

    fn progress(&self) -> u32 {
        0
    }
}

/// Calls every position level and all moves alike.
struct Ignorant;

impl<S: State> LeafEvaluator<S> for Ignorant {
    fn evaluate(&mut self, states: &[S], predictions: &mut Vec<PolicyValue<S::Move>>) {
        predictions.extend(states.iter().map(PolicyValue::uniform));
    }
}

/// The mean error and the mean squared error of the lottery's value, over many seeds.
fn lottery_errors(refill: Refill, simulations: u64) -> (f32, f32) {
    const SEEDS: u64 = 10_000;
    let mut puct = Puct::new(Settings { refill, ..PLAIN }, Ignorant).unwrap();
    (0..SEEDS).fold((0.0, 0.0), |(mean, square), seed| {
        puct.new_game(seed);
        let error = search(&mut puct, Lottery::Start, simulations)[0].value - LOTTERY_VALUE;
        (mean + error / SEEDS as f32, square + error * error / SEEDS as f32)
    })
}

#[test]
fn every_way_of_drawing_is_unbiased() {
    for refill in REFILLS {
        for simulations in [1, 5, 8, 21] {
            let (bias, square) = lottery_errors(refill, simulations);
            // Four standard errors.
            assert!(bias.abs() < 0.04 * square.sqrt(), "{refill} at {simulations}: {bias}");
        }
    }
}

#[test]
fn the_errors_are_those_of_sampling_with_and_without_replacement() {
    let variance = 1.0 - LOTTERY_VALUE * LOTTERY_VALUE;
    for (refill, simulations, expected) in [
        (Refill::Independent, 8, variance / 8.0),
        (Refill::Distinct, 8, variance / 15.0),
        (BUNDLE, 8, variance / 15.0),
        (Refill::Distinct, 16, 0.0),
        (Refill::Capped { outcomes: 1, widen: None }, 40, variance),
        (Refill::Capped { outcomes: 8, widen: None }, 40, variance / 15.0),
    ] {
        let square = lottery_errors(refill, simulations).1;
        assert!((square - expected).abs() <= 0.05 * expected, "{refill}: {square}, not {expected}");
    }
}

#[test]
fn a_capped_node_widens_at_the_squares() {
    let mut puct = Puct::new(Settings { refill: CAPPED, ..PLAIN }, Ignorant).unwrap();
    for (simulations, outcomes) in [(1, 1), (8, 2), (9, 3), (32, 3), (33, 4), (73, 5), (9000, 16)] {
        search(&mut puct, Lottery::Start, simulations);
        let chance = puct.tree.children(ROOT).next().unwrap();
        assert_eq!(puct.tree.children(chance).count(), outcomes, "{simulations}");
    }
}

#[test]
fn only_the_two_likeliest_refills_get_a_bundle() {
    let mut puct = Puct::new(Settings { refill: BUNDLE, cpuct: 100.0, ..PLAIN }, Ignorant).unwrap();
    // One round of the 30 first moves, of which two cost eight leaves.
    let candidates = search(&mut puct, Table::dealt(1).view(), 30 + 14);
    let visits: Vec<u32> = candidates.iter().map(|candidate| candidate.visits).collect();
    assert_eq!(visits, [[8; 2].as_slice(), &[1; 28]].concat());
    assert!(matches!(
        [candidates[0].action, candidates[1].action],
        [Move::Reserve(_), Move::Reserve(_)]
    ));
}

proptest! {
    #![proptest_config(property_config(4))]

    #[test]
    fn hidden_cards_never_change_a_seeded_search(seed: u64) {
        let mut rng = random::stream(seed, 0);
let mut with_blind_cards = 0;
        for refill in REFILLS {
            // With reuse, a leak could also come from the search of the other seat.
            let mut searchers = [(); 2].map(|()| searcher(Settings { refill, reuse: true, ..PLAIN }));
            for table in (0..4).flat_map(|game| decisions(seed ^ game).into_iter().take(12)) {
                let other = Table::imagined(table.mover_view(), rng.random());
                with_blind_cards += usize::from(other.position() != table.position());
                let [first, second] = &mut searchers;
                prop_assert_eq!(search(first, table.view(), 40), search(second, other.view(), 40));
                prop_assert!(table.view().opponent().held().all(|held| !matches!(held, Held::Blind(_))));
            }
        }
        prop_assert!(with_blind_cards > 0);
    }

    #[test]
    fn lazy_and_eager_children_give_the_same_search(seed: u64) {
        for refill in REFILLS {
            let [mut lazy, mut eager] = [false, true].map(|eager| searcher(Settings { refill, eager, reuse: true, ..PLAIN }));
            let mut bytes = [0, 0];
            for table in decisions(seed).iter().take(60) {
                prop_assert_eq!(search(&mut lazy, table.view(), 60), search(&mut eager, table.view(), 60));
                bytes = [bytes[0] + lazy.tree_bytes(), bytes[1] + eager.tree_bytes()];
            }
            prop_assert!(bytes[0] < bytes[1]);
        }
    }

    #[test]
    fn one_simulation_picks_the_policys_move(seed: u64) {
        for refill in REFILLS {
            let mut puct = searcher(Settings { refill, ..PLAIN });
            for view in decisions(seed).iter().map(Table::view) {
                let outcome = puct.answer(&Query::from(view).nodes(1));
                prop_assert_eq!(outcome.best_move(), Some(puct.evaluator().evaluate_one(&view).top_move()));
                prop_assert_eq!(outcome.tree, Some(TreeFacts { visits: 1, mean_depth: 1.0, ..Default::default() }));
            }
        }
    }
}

fn paths_and_batches_agree<S: Playable>(views: &[S]) {
    for source in [NetworkSource::Embedded, NetworkSource::TeacherTrained] {
        let inference = |cpu| Inference::new(source.load::<S>().unwrap(), cpu);
        let mut portable = inference(Cpu::Portable);
        let singly: Vec<_> = views.iter().map(|view| portable.evaluate_one(view)).collect();
        for cpu in Cpu::available() {
            let mut network = inference(cpu);
            let mut batched = Vec::new();
            views.chunks(7).for_each(|batch| network.evaluate(batch, &mut batched));
            assert!(batched == singly, "{cpu:?}");
        }
    }
}

#[test]
fn every_cpu_path_and_batch_size_gives_the_same_bits() {
    paths_and_batches_agree(&decisions(1).iter().map(Table::view).collect::<Vec<_>>());
    let mut boards = random_positions(1, 60, 4..=58);
    boards.push(history(WHITE_PASSES).current());
    paths_and_batches_agree(&boards);
}

#[test]
fn a_symmetry_of_the_features_is_a_symmetry_of_the_board() {
    for position in random_positions(2, 20, 10..=50) {
        for index in 0..othello::Position::SYMMETRIES {
            let board = position.board.transformed(othello::Symmetry::nth(index));
            let [shown, real] = [(position, index), (othello::Position { board, ..position }, 0)]
                .map(|(view, symmetry)| {
                    let mut inputs = Inputs::new(othello::Position::LAYOUT);
                    inputs.push(&view, symmetry);
                    let slots =
                        inputs.slots.chunks(inputs.layout.slot_features).map(<[i16]>::to_vec);
                    let outputs = inputs.actions.iter().map(|a| a.output).chain(repeat(u8::MAX));
                    let mut actions: Vec<_> = outputs.zip(slots).collect();
                    actions.sort();
                    (inputs.globals, actions)
                });
            assert_eq!(shown, real);
        }
    }
}

#[test]
fn the_tree_is_reused_across_the_reply_and_both_refills() {
    let refill = Refill::Capped { outcomes: 2, widen: None };
    let mut puct =
        Puct::new(Settings { reuse: true, refill, cpuct: 100.0, ..PLAIN }, Ignorant).unwrap();
    let mut view = Table::dealt(3).view();
    search(&mut puct, view, 20_000);
    let mut node = ROOT;
    // A reserve, its refill, the opponent's reserve, and its refill.
    for _ in 0..2 {
        let tree = &puct.tree;
        let reserves =
            tree.children(node).filter(|&child| view.draws(tree.edge(node, child).action));
        let chance = reserves.max_by_key(|&child| tree[child].visits).unwrap();
        view.apply(tree.edge(node, chance).action);
        node = tree.children(chance).max_by_key(|&child| tree[child].visits).unwrap();
        view.reveal(tree[node].label);
    }
    let kept = puct.tree[node].visits - 1;
    let facts = puct.answer(&Query::from(view).nodes(10)).tree.unwrap();
    assert!(kept > 0 && (facts.inherited, facts.visits) == (kept, kept + 10), "{kept}, {facts:?}");
    puct.new_game(0);
    assert_eq!(puct.answer(&Query::from(view).nodes(10)).tree.unwrap().inherited, 0);
}

#[test]
fn the_tree_grows_with_the_simulations_until_hash_caps_it() {
    for refill in REFILLS {
        let mut puct = searcher(Settings { refill, hash_mebibytes: 1, ..PLAIN });
        let view = Table::dealt(1).view();
        search(&mut puct, view, 1000);
        assert!(puct.tree_bytes() < 1000 * 400 && !puct.tree.has_overflowed());
        let visits: u32 = search(&mut puct, view, 15_000).iter().map(|c| c.visits).sum();
        assert!(
            visits == 15_000 && puct.tree.has_overflowed() && puct.tree.reserved_bytes() <= 1 << 20
        );
    }
}

#[test]
fn the_value_follows_the_mover_when_one_seat_decides_twice() {
    // Player 2 must return a token, and then wins by the noble that comes.
    let view: Position =
        "market:C29,C12,C0,C8,C44,C42,C40,C43,C89,C74,C72,C75 nobles:N4,N6,N9 turn:61 \
        tokens:-/WWWUUUGGGRRR bought:-/C24,C25,C26,C1,C2,C73,C32,C33,C34,C77,C81"
            .parse()
            .unwrap();
    let mut puct = Puct::new(PLAIN, Ignorant).unwrap();
    assert!(search(&mut puct, view, 200)[0].value > 0.9);

    let before = history(&WIPE_OUT[..16]).current();
    let best = search(&mut Puct::new(PLAIN, Ignorant).unwrap(), before, 200)[0];
    assert_eq!((best.action.to_string(), best.value), ("f4".into(), 1.0));
    let passes = search(&mut searcher(PLAIN), history(WHITE_PASSES).current(), 2000)[0];
    assert!(passes.action == othello::Move::Pass && passes.value < -0.5, "{passes:?}");
}

#[test]
fn reports_come_at_each_doubling_and_at_the_end() {
    let mut puct = searcher(PLAIN);
    let mut reports = Vec::new();
    let query = Query::from(Table::dealt(1).view()).nodes(20);
    puct.search(&query, &StopFlag::default(), &mut |i| {
        reports.push((i.nodes, i.so_far.nodes));
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(reports, [(1, 1), (1, 2), (2, 4), (4, 8), (8, 16), (4, 20)]);
}

#[test]
fn a_depth_that_cannot_be_reached_still_ends_the_search() {
    let mut puct = searcher(Settings { hash_mebibytes: 1, ..PLAIN });
    let game = decisions(2);
    for table in [&game[0], &game[game.len() - 1]] {
        assert!(
            puct.answer(&Query::new(table.view(), Limits::to_depth(1000))).best_move().is_some()
        );
    }
    assert_eq!(puct.answer(&Query::new(game[0].view(), Limits::to_depth(3))).reach.depth, 3);
}

#[test]
fn a_network_file_that_is_cut_altered_or_for_another_game_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net");
    let matrices = NetworkSource::Embedded.matrices::<Position>().unwrap();
    std::fs::write(&path, matrices.encode::<Position>().unwrap()).unwrap();
    let whole = std::fs::read(&path).unwrap();
    let source = NetworkSource::File(path.clone());
    assert!(source.matrices::<Position>().unwrap() == matrices);
    let refusal = |content: &[u8]| {
        std::fs::write(&path, content).unwrap();
        format!("{:#}", source.load::<Position>().err().expect("the file is refused"))
    };
    assert!(refusal(othello::Position::NETWORKS[0]).contains("for othello, not for splendor"));
    assert!(refusal(&whole[..5000]).contains("not a whole safetensors file"));
    assert!(refusal(b"").contains("empty"));
    for index in (0..340).chain([5000, whole.len() - 1]) {
        let mut altered = whole.clone();
        altered[index] ^= 1;
        refusal(&altered);
    }
    let mut misfit = matrices.clone();
    misfit.trunk.swap(0, 1);
    std::fs::write(&path, misfit.encode::<Position>().unwrap()).unwrap();
    assert!(refusal(&std::fs::read(&path).unwrap()).contains("do not fit together"));
}

#[test]
fn a_search_without_time_keeps_only_the_top_of_a_large_tree() {
    let kept_bytes = |limits: Limits, stop: &StopFlag| {
        let mut puct = searcher(Settings { reuse: true, hash_mebibytes: 16, ..PLAIN });
        let start = othello::Position::START;
        let best = puct.answer(&Query::from(start).nodes(20_000)).best_move().unwrap();
        let outcome = puct.search(&Query::new(start.after(best), limits), stop, &mut unwatched);
        assert!(outcome.best_move().is_some());
        puct.tree_bytes()
    };
    let once = Limits { nodes: Some(1), ..Limits::default() };
    let no_time =
        Limits { time: Some(crate::search::TimeBudget::fixed(Default::default())), ..once };
    let stopped = StopFlag::default();
    stopped.raise();
    let whole = kept_bytes(once, &StopFlag::default());
    assert!(kept_bytes(no_time, &StopFlag::default()) < whole / 4);
    assert!(kept_bytes(once, &stopped) < whole / 4);
}

fn trees(threads: usize) -> RootParallel<Position> {
    RootParallel::new(&teacher_trained(), PLAIN, threads).unwrap()
}

#[test]
fn threads_share_the_simulations_exactly_and_repeat_themselves() {
    let query = Query::from(decisions(3)[9].view()).nodes(1001).lines(3);
    let search = |threads| {
        let mut reported = Vec::new();
        let outcome = trees(threads).search(&query, &StopFlag::default(), &mut |iteration| {
            reported.push(iteration.clone());
            ControlFlow::Continue(())
        });
        assert_eq!(reported.iter().map(|iteration| iteration.nodes).sum::<u64>(), 1001);
        let last = reported.pop().unwrap().so_far;
        assert!(last.nodes == 1001 && outcome.nodes == 1001 && last.lines == outcome.lines);
        outcome
    };
    assert_eq!(search(1).lines, searcher(PLAIN).answer(&query).lines);
    assert_eq!(search(2).thread_nodes, [501, 500]);
    assert_eq!(search(8).thread_nodes, [334, 334, 333]);
    assert_eq!(search(2).lines, search(2).lines);
}

#[test]
fn helpers_end_when_the_caller_stops_declines_or_panics() {
    let view = decisions(3)[9].view();
    let mut trees = trees(3);
    for query in [Query::from(view), Query::from(view).nodes(u64::MAX / 2)] {
        let stop = StopFlag::default();
        let stopped = trees.search(&query, &stop, &mut |_| {
            stop.raise();
            ControlFlow::Continue(())
        });
        let declined = trees.search(&query, &StopFlag::default(), &mut |_| ControlFlow::Break(()));
        for outcome in [stopped, declined] {
            assert_eq!(outcome.thread_nodes.iter().sum::<u64>(), outcome.nodes);
        }
        let panicking = || trees.search(&query, &StopFlag::default(), &mut |_| panic!("no more"));
        assert!(catch_unwind(AssertUnwindSafe(panicking)).is_err());
    }
}

#[test]
fn a_search_chooses_only_among_the_allowed_moves_and_the_next_among_all() {
    let view = decisions(3)[9].view();
    let moves = view.moves();
    let wanted = [moves[1], moves[moves.len() - 1]];
    let query = Query::from(view).nodes(600).lines(64);
    let allowed = MoveSet::named(&view, &wanted.map(|one| one.to_string())).unwrap();
    let restricted = Query { allowed, ..query };
    for threads in [1, 2] {
        let settings = Settings { reuse: true, ..PLAIN };
        let mut trees = RootParallel::new(&teacher_trained(), settings, threads).unwrap();
        let mut search = |query| trees.search(query, &StopFlag::default(), &mut unwatched);
        let before = search(&query);
        let outcome = search(&restricted);
        assert!(outcome.lines.iter().all(|line| wanted.contains(&line.moves[0])));
        assert_eq!(outcome.root_moves.len(), 2);
        assert!((outcome.root_moves.iter().map(|one| one.prior).sum::<f32>() - 1.0).abs() < 1e-4);
        assert_eq!(search(&query).root_moves, before.root_moves);
        assert_eq!(before.root_moves.len(), moves.len());
        assert_eq!(before.root_moves.iter().map(|one| one.visits).sum::<u32>(), 600);
        assert_eq!(before.best_move(), Some(before.root_moves[0].action));
    }
}

fn batches_spend_the_budget_exactly<S: Playable>(refill: Refill) {
    let positions = crate::games::random_decisions::<S>(4);
    let ends = [positions[0], positions[positions.len() - 3], positions[positions.len() - 1]];
    for (batch, simulations) in [(2, 1), (16, 301), (4096, 9000)] {
        let parameters = Parameters { batch, ..Parameters::DEFAULT };
        let mut puct = searcher::<S>(Settings { refill, parameters, hash_mebibytes: 1, ..PLAIN });
        for position in ends {
            let candidates = search(&mut puct, position, simulations);
            let visits: u32 = candidates.iter().map(|candidate| candidate.visits).sum();
            assert_eq!(u64::from(visits), simulations);
            assert!(candidates.iter().all(|candidate| candidate.value.abs() <= 1.0));
            assert!(!puct.tree[ROOT].is_pending() && puct.tree.reserved_bytes() <= 1 << 20);
        }
    }
}

#[test]
fn batches_spend_the_budget_exactly_within_the_hash() {
    batches_spend_the_budget_exactly::<othello::Position>(Refill::Independent);
    for refill in REFILLS {
        batches_spend_the_budget_exactly::<Position>(refill);
    }
}
