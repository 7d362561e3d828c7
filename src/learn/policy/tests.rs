use super::play::{SelfPlaySettings, SelfPlayer};
use super::record::Record;
use super::rows::Rows;
use crate::cpu::Cpu;
use crate::engine::options::Options;
use crate::games::Playable;
use crate::games::{State, othello, sign, splendor};
use crate::jobs::Shard;
use crate::learn::batch::{Batch, Order};
use crate::puct::AnyEvaluator;
use crate::puct::network::NetworkSource;
use crate::search::StopFlag;

fn searcher_with<S: Playable>(recipe: SelfPlaySettings) -> SelfPlayer<S> {
    let network = NetworkSource::TeacherTrained.load().unwrap();
    let evaluator = AnyEvaluator::network(network, Cpu::fastest());
    SelfPlayer::Search { evaluator, settings: Options::default().puct_settings(), recipe }
}

fn searcher<S: Playable>() -> SelfPlayer<S> {
    searcher_with(SelfPlaySettings::plain(20))
}

fn play<S: Playable>(player: &SelfPlayer<S>, number: u64) -> Record<S> {
    player.play(1, number, &StopFlag::default()).unwrap()
}

fn rows<S: Playable>(self_player: &SelfPlayer<S>, games: u64) -> Rows<S> {
    let folder = tempfile::tempdir().unwrap();
    self_player
        .fill(Order {
            folder: folder.path(),
            seed: 1,
            games,
            shard: Shard::WHOLE,
            jobs: 2,
            progress: &(),
        })
        .unwrap();
    Rows::load(&[folder.path().into()]).unwrap()
}

fn survives_its_file<S: Playable + std::fmt::Debug>() {
    let folder = tempfile::tempdir().unwrap();
    let games = [searcher::<S>(), SelfPlayer::Teacher].map(|self_player| play(&self_player, 0));
    let path = folder.path().join("file");
    let mut batch = Batch { origin: "test".into(), games: games.into() };
    std::fs::write(&path, batch.encode()).unwrap();
    for (_, decision) in batch.games.iter_mut().flat_map(|game| &mut game.decisions) {
        decision.value = decision.value.map(|value| (value * 10_000.0).round() / 10_000.0);
    }
    assert_eq!(Batch::load(&path).unwrap(), batch);
}

#[test]
fn games_survive_their_file() {
    survives_its_file::<splendor::Position>();
    survives_its_file::<othello::Position>();
}

fn labels_follow_the_mover<S: Playable>() {
    let rows = rows(&searcher::<S>(), 20);
    let mut repeats = 0;
    let mut rest = &rows.training[..];
    for game in (0..20).map(|number| play(&searcher::<S>(), number)) {
        let own = rest.split_off(..game.decisions.len()).unwrap();
        // The rows of a game are last first, and its last decision knows the result.
        assert!(own[0].labels[0] * sign(own[0].view.seat()) * game.margin as f32 >= 0.0);
        for row in own {
            assert_eq!(
                (row.labels[1] * sign(row.view.seat())).total_cmp(&0.0).is_gt(),
                game.margin > 0
            );
        }
        repeats += own
            .windows(2)
            .filter(|w| w[0].view.seat() == w[1].view.seat() || w[0].view.moves().len() == 1)
            .count();
    }
    assert!(repeats > 0 && rest.is_empty());
}

#[test]
fn labels_follow_the_mover_through_returns_and_passes() {
    labels_follow_the_mover::<splendor::Position>();
    labels_follow_the_mover::<othello::Position>();
}

#[test]
fn a_recipe_varies_the_openings_and_plays_the_endings_perfectly() {
    let recipe = SelfPlaySettings {
        random_moves: 20,
        exact: 6,
        completed: true,
        ..SelfPlaySettings::plain(20)
    };
    let player = searcher_with::<othello::Position>(recipe);
    let games: Vec<_> = (0..8).map(|number| play(&player, number)).collect();
    for game in &games {
        for (view, decision) in game.decisions.iter().filter(|it| it.0.board.empties() <= 6) {
            let result = sign(view.seat()) * game.margin.signum() as f32;
            assert_eq!(decision.value, Some(result));
        }
        assert!(game.decisions[20..].iter().all(|(_, decision)| !decision.explored));
    }
    // Drawing by visits ends after ten decisions.
    let mut later = games.iter().flat_map(|game| &game.decisions[10..20]);
    assert!(later.any(|(_, decision)| decision.explored));
}

#[test]
fn a_teachers_rows_have_the_outcome_and_one_move() {
    let rows = rows(&SelfPlayer::<splendor::Position>::Teacher, 50);
    assert!(rows.games == 50 && !rows.held_out.is_empty());
    for row in &rows.training {
        assert_eq!(row.labels[0].total_cmp(&0.5).is_gt(), row.labels[1] > 0.0);
        assert_eq!(rows.weights(row).iter().filter(|&&weight| weight > 0).count(), 1);
    }
}

#[cfg(feature = "train")]
mod fitting {
    use super::super::fit::{Schedule, Start, fit};
    use super::super::model::{Example, Model};
    use super::*;
    use crate::games::features::Encoded;
    use crate::puct::network::Inference;
    use crate::puct::{LeafEvaluator, PolicyValue};

    fn inference_agrees_with_candle<S: Playable>() {
        let rows = rows(&SelfPlayer::<S>::Teacher, 3);
        let examples: Vec<Example<S>> =
            rows.training.iter().map(|row| (row, rows.weights(row), 0)).collect();
        let model = Model::new::<S>(&NetworkSource::Embedded.matrices::<S>().unwrap()).unwrap();
        let prediction = model.predict(&examples).unwrap();
        let values = prediction.values.to_vec2::<f32>().unwrap();
        let log_priors = prediction.policy.unwrap().0.to_vec2::<f32>().unwrap();
        let mut inference =
            Inference::new(NetworkSource::Embedded.load::<S>().unwrap(), Cpu::fastest());
        let mut errors = Vec::new();
        for ((row, value), log_priors) in rows.training.iter().zip(values).zip(log_priors) {
            let PolicyValue { value: ours, policy } = inference.evaluate_one(&row.view);
            let priors =
                policy.iter().zip(log_priors).map(|(edge, log)| (edge.prior - log.exp()).abs());
            errors.push(priors.fold((ours - value[0]).abs(), f32::max));
        }
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(mean < 0.01 && errors.iter().all(|&error| error < 0.06), "{mean}: {errors:?}");
    }

    #[test]
    fn our_integer_inference_agrees_with_candle() {
        inference_agrees_with_candle::<splendor::Position>();
        inference_agrees_with_candle::<othello::Position>();
    }

    #[test]
    fn fitting_learns_the_teachers_moves_and_repeats_exactly() {
        let rows = rows(&SelfPlayer::<splendor::Position>::Teacher, 200);
        let fitted = |samples| {
            let schedule = Schedule { samples, rate: 0.01, teacher_share: 0.0, seed: 1 };
            let (matrices, losses) = fit(
                Start::Fresh(splendor::Position::LAYOUT, vec![32, 32]),
                &rows,
                &rows,
                schedule,
                &(),
            )
            .unwrap();
            (matrices, losses.unwrap().policy)
        };
        let untrained = fitted(0).1;
        let trained = fitted(25_000);
        assert!(trained.1 < 0.7 * untrained, "{untrained} to {}", trained.1);
        assert!(fitted(25_000) == trained);
    }
}
