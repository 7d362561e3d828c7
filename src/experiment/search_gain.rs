//! Whether search makes the same network stronger, and what it does on the way.

use anyhow::Result;

use super::{Finding, Harness};
use crate::arena::contestant::Rule;
use crate::games::Playable;
use crate::games::splendor::{self, Table, rule_based};
use crate::learn::policy::teacher;
use crate::puct::LeafEvaluator;
use crate::search::Query;

pub const PAIRS: u64 = 300;
/// As many as the published check had.
const CHECKED_POSITIONS: usize = 1138;
const SELF_PLAY_POSITIONS: usize = 20_000;

pub fn teacher(harness: &mut Harness<splendor::Position>) -> Result<()> {
    let summary = harness.match_of(PAIRS).play::<Table>(["teacher", "greedy"], |side| {
        Ok(Box::new(Rule([rule_based::teacher, rule_based::greedy][side])))
    })?;
    harness.report(Finding::score("the teacher against a greedy buyer", &summary))
}

pub fn gain<S: Playable>(harness: &mut Harness<S>) -> Result<()> {
    let player = harness.player("sims=32")?;
    let summary = harness.match_of(PAIRS).play(["sims=32", "the raw policy"], |side| {
        if side == 0 {
            return player.new_player();
        }
        let mut network = player.evaluator();
        Ok(Box::new(Rule(move |view: &S| network.evaluate_one(view).top_move())))
    })?;
    harness.report(
        Finding::score("32 simulations against the raw policy", &summary).published("0.658"),
    )?;
    let low = harness.play(PAIRS, "sims=32", "sims=8")?;
    harness.report(Finding::score("32 against 8", &low).published("above 0.5"))?;
    let high = harness.play(PAIRS, "sims=128", "sims=32")?;
    harness.report(Finding::score("128 against 32", &high).published("0.664"))?;
    let gap = high.difference(&low);
    let finding =
        Finding::estimate("the second gain less the first", gap.difference, gap.interval, "");
    harness.report(finding.published("includes 0"))
}

/// Of searches that are not independent, so it has no interval.
fn share(measure: &str, count: usize, all: usize) -> Finding {
    let share = count as f64 / all.max(1) as f64;
    Finding::new(measure, share, format!("{:.1}% of {all}", 100.0 * share))
}

pub fn overrule<S: Playable>(harness: &mut Harness<S>) -> Result<()> {
    let searches = harness.collect("", SELF_PLAY_POSITIONS, |game, _| game)?;
    let agreed = harness.each(
        &harness.player("")?,
        &searches[..CHECKED_POSITIONS],
        |puct, &(view, _)| {
            let searched = puct.answer(&Query::from(view).nodes(1)).best_move();
            searched == Some(puct.evaluator().evaluate_one(&view).top_move())
        },
    )?;
    let agreed = agreed.into_iter().filter(|&agrees| agrees).count();
    let measure = "one simulation picks the policy's top move";
    let ours = format!("{agreed} of {CHECKED_POSITIONS}");
    harness.report(
        Finding::new(measure, agreed as f64 / CHECKED_POSITIONS as f64, ours)
            .published("1138 of 1138"),
    )?;
    let overruled = searches.iter().filter(|(_, facts)| facts.overruled).count();
    harness.report(
        share("32 simulations overrule the policy", overruled, searches.len()).published("29%"),
    )
}

pub fn reuse<S: Playable>(harness: &mut Harness<S>) -> Result<()> {
    let searches = harness.collect("reuse=on", SELF_PLAY_POSITIONS, |game, _| game)?;
    let reused = searches.iter().filter(|(_, facts)| facts.inherited > 0).count();
    harness.report(
        share("self-play moves that inherit visits, at 32", reused, searches.len())
            .published("75%"),
    )?;
    let visits: f64 = searches.iter().map(|(_, facts)| f64::from(facts.visits)).sum();
    let mean = visits / searches.len() as f64;
    harness.report(
        Finding::new("mean root visits in self-play", mean, format!("{mean:.1}")).published("34.7"),
    )?;
    for simulations in [32, 128] {
        let fresh = harness.player(&format!("sims={simulations}"))?;
        let reusing = harness.player(&format!("sims={simulations},reuse=on"))?;
        let summary = harness.play_match(harness.match_of(PAIRS), &reusing, &fresh)?;
        let counts = reusing.counts.get();
        let measure = format!("match moves that inherit visits, at {simulations}");
        harness.report(
            share(&measure, counts.inheriting as usize, counts.searches as usize)
                .published("never"),
        )?;
        harness
            .report(Finding::score(format!("reuse against none, at {simulations}"), &summary))?;
    }
    Ok(())
}

pub fn self_play<S: Playable>(harness: &mut Harness<S>) -> Result<()> {
    let shipped = harness.player("sims=128")?;
    let first = harness.player("sims=128,weights=teacher-trained")?;
    let summary = harness.play_match(harness.match_of(PAIRS), &shipped, &first)?;
    let finding = Finding::score("the network against the teacher-trained one, at 128", &summary);
    harness.report(finding.published("no gain"))?;
    for (name, player) in [("network", &shipped), ("teacher-trained network", &first)] {
        let summary = harness.match_of(PAIRS).play([name, "the teacher"], |side| {
            if side == 0 {
                return player.new_player();
            }
            let mut teacher = teacher::teacher::<S>()?;
            Ok(Box::new(Rule(move |view: &S| teacher(view).0)))
        })?;
        harness
            .report(Finding::score(format!("the {name} at 128 against the teacher"), &summary))?;
    }
    Ok(())
}
