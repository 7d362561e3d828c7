//! The instruments that need no match: the error of a chance node, depth, memory and time.

use std::time::Duration;

use anyhow::Result;
use rand::RngExt;

use super::{Finding, Harness};
use crate::arena::stats::Moments;
use crate::games::splendor::{Move, Position, Stage};
use crate::games::{Next, Outcomes, State, sign};
use crate::platform::ThreadTime;
use crate::puct::{ChanceSampler, LeafEvaluator, Puct, Refill};
use crate::random;
use crate::search::Query;

const POSITIONS: usize = 512;
/// The estimates of one chance node whose errors are averaged.
const TRIALS: u32 = 32;

/// The network's value for seat 0, averaged over every way in which the chances can fall.
fn expected_value(network: &mut impl LeafEvaluator<Position>, state: Position) -> f64 {
    match state.next() {
        Next::Over(margin) => margin.signum().into(),
        Next::Decision => (sign(state.seat()) * network.evaluate_one(&state).value).into(),
        Next::Chance(all) => {
            let values = all.iter().map(|outcome| expected_value(network, state.revealed(outcome)));
            values.sum::<f64>() / f64::from(all.count())
        }
    }
}

/// Each move that turns up a card, with the cards that may come.
fn refills(view: &Position) -> impl Iterator<Item = (Move, Outcomes)> {
    view.moves().into_iter().filter(|&legal| view.draws(legal)).filter_map(|legal| {
        let Next::Chance(outcomes) = view.after(legal).next() else { return None };
        Some((legal, outcomes))
    })
}

/// Two root mean squared errors, from the squared errors of two methods on the same positions.
fn errors(harness: &Harness<Position>, measure: &str, squares: &[[f64; 2]]) -> Finding {
    let mean =
        |side: usize| squares.iter().map(|pair| pair[side]).sum::<f64>() / squares.len() as f64;
    let ratio = mean(1) / mean(0);
    // The usual linear approximation to the error of a ratio of means.
    let mut residuals = Moments::default();
    squares.iter().for_each(|[first, second]| residuals.add((second - ratio * first) / mean(0)));
    let error = residuals.error((1.0 - harness.confidence) / 2.0).unwrap_or(0.0);
    let fall = |ratio: f64| 1.0 - ratio.max(0.0).sqrt();
    let [value, low, high] = [ratio, ratio + error, ratio - error].map(fall);
    let ours = format!(
        "{:.4} to {:.4}, {:.1}% lower [{:.1}, {:.1}]; {} nodes",
        mean(0).sqrt(),
        mean(1).sqrt(),
        100.0 * value,
        100.0 * low,
        100.0 * high,
        squares.len()
    );
    Finding { interval: Some([low, high]), ..Finding::new(measure, value, ours) }
}

pub fn distinct_error(harness: &mut Harness<Position>) -> Result<()> {
    let of_sixteen = |view: &Position| refills(view).find(|(_, outcomes)| outcomes.count() == 16);
    let views = harness.positions(POSITIONS, |view| of_sixteen(view).is_some())?;
    let nodes = views
        .iter()
        .filter_map(|view| of_sixteen(view).map(|(legal, all)| (view.after(legal), all)));
    let mut network = harness.player("")?.evaluator();
    let mut rng = random::stream(harness.seed, 0);
    let squares = nodes.map(|(state, all)| {
        let mut values = [0.0; 128];
        all.iter().for_each(|card| {
            values[usize::from(card)] = expected_value(&mut network, state.revealed(card))
        });
        let truth = values.iter().sum::<f64>() / 16.0;
        [Refill::Independent, Refill::Distinct].map(|refill| {
            let mut sampler = ChanceSampler::new(refill, random::stream(rng.random(), 0));
            let square = |_| {
                let mut drawn = Vec::new();
                for _ in 0..8 {
                    drawn.push(sampler.draw(all, drawn.iter().map(|&card| (card, 1))));
                }
                (drawn.iter().map(|&card| values[usize::from(card)]).sum::<f64>() / 8.0 - truth)
                    .powi(2)
            };
            (0..TRIALS).map(square).sum::<f64>() / f64::from(TRIALS)
        })
    });
    let finding = errors(
        harness,
        "RMSE of 8 draws from 16, independent to distinct",
        &squares.collect::<Vec<_>>(),
    );
    harness.report(finding.published("27.6% lower"))
}

/// The error of the likeliest move that turns up a card, after a search.
pub fn bundle_error(harness: &mut Harness<Position>) -> Result<()> {
    let views = harness.positions(POSITIONS, |view| refills(view).next().is_some())?;
    let square = |puct: &mut Puct<Position>, view: &Position| {
        let mut prediction = puct.evaluator().evaluate_one(view);
        prediction.policy.retain(|edge| view.draws(edge.action));
        let likeliest = prediction.top_move();
        let truth =
            f64::from(sign(view.seat())) * expected_value(puct.evaluator(), view.after(likeliest));
        puct.answer(&Query::from(*view).nodes(128));
        let visited = puct.candidates().into_iter().find(|candidate| candidate.action == likeliest);
        visited.map(|candidate| (f64::from(candidate.value) - truth).powi(2))
    };
    let independent = harness.each(&harness.player("")?, &views, square)?;
    let bundled = harness.each(&harness.player("refill=bundle")?, &views, square)?;
    let both = independent.into_iter().zip(bundled).filter_map(|(a, b)| Some([a?, b?]));
    let finding = errors(harness, "RMSE at 128, independent to bundle", &both.collect::<Vec<_>>());
    harness.report(finding.published("0.108 to 0.078"))
}

pub fn depth(harness: &mut Harness<Position>) -> Result<()> {
    let views = harness.positions(POSITIONS, |view| view.stage == Stage::Act)?;
    for (simulations, refill, published) in [
        (512, "iid", "17.7"),
        (512, "distinct", "16.1"),
        (512, "capped", ""),
        (128, "iid", "12.9"),
        (128, "bundle", "12.8"),
    ] {
        let depths =
            harness.each(&harness.player(&format!("refill={refill}"))?, &views, |puct, view| {
                puct.answer(&Query::from(*view).nodes(simulations))
                    .tree
                    .unwrap_or_default()
                    .mean_depth
            })?;
        let limits = [0.0, depths.iter().copied().fold(0.0, f64::max)];
        let finding =
            harness.mean(format!("mean depth at {simulations}, {refill}"), depths, limits);
        harness.report(finding.published(published))?;
    }
    Ok(())
}

pub fn lazy(harness: &mut Harness<Position>) -> Result<()> {
    let views = harness.positions(POSITIONS, |view| view.stage == Stage::Act)?;
    let lazy = harness.player("")?;
    let mut eager = harness.player("")?;
    eager.settings.eager = true;
    let mut searchers = [lazy.puct()?, eager.puct()?];
    let mut same = 0;
    let mut bytes = [0; 2];
    let mut times = [Duration::ZERO; 2];
    // In turns, so that a busy machine slows both alike.
    for (number, view) in views.iter().enumerate() {
        for side in [number % 2, 1 - number % 2] {
            let began = ThreadTime::now();
            searchers[side].new_game(harness.seed.wrapping_add(number as u64));
            searchers[side].answer(&Query::from(*view).nodes(512));
            times[side] += began.elapsed();
            bytes[side] += searchers[side].tree_bytes();
        }
        same += usize::from(searchers[0].candidates() == searchers[1].candidates());
    }
    let measure = "lazy and eager searches that agree, at 512";
    let ours = format!("{same} of {POSITIONS}");
    harness.report(
        Finding::new(measure, same as f64 / POSITIONS as f64, ours).published("the same search"),
    )?;
    let memory = bytes[0] as f64 / bytes[1] as f64;
    let time = times[0].div_duration_f64(times[1]);
    for (measure, ratio) in [("memory, lazy over eager", memory), ("time, lazy over eager", time)] {
        harness.report(Finding::new(measure, ratio, format!("{ratio:.2}")).published("less"))?;
    }
    Ok(())
}
