//! The matches of the refill study. B draws independently.

use anyhow::Result;

use super::{Finding, Harness, estimates};
use crate::arena::runner::Match;
use crate::games::splendor::Position;
use crate::puct::Refill;

const BASE: &str = "sims=128";

pub fn distinct(harness: &mut Harness<Position>) -> Result<()> {
    let summary = harness.play(100, "refill=distinct,sims=128,late-sims=512", BASE)?;
    let finding = Finding::score("distinct, 128 and 512 from 11 points, against 128", &summary);
    harness.report(finding.published("0.450; +89 =2 -109"))?;
    let summary = harness.play(1000, "refill=distinct,sims=128", BASE)?;
    harness.report(Finding::score("distinct at equal leaves", &summary))
}

pub fn bundle(harness: &mut Harness<Position>) -> Result<()> {
    estimates::bundle_error(harness)?;
    let summary = harness.play(200, "refill=bundle,sims=128", BASE)?;
    let finding = Finding::score("bundle at equal leaves", &summary);
    harness.report(finding.published("0.4425 [0.396, 0.489]; +176 =2 -222"))
}

/// Equal time is as many leaves as the match at equal leaves shows to take B's time.
pub fn batch(harness: &mut Harness<Position>) -> Result<()> {
    let base = harness.player(BASE)?;
    let plan = harness.match_of(400);
    for (place, plies) in [("at the root", 1), ("at every node", u32::MAX)] {
        let play = |harness: &Harness<Position>, plan: Match, batched, leaves: f64| {
            let mut bundler = harness.player(&format!("sims={}", leaves.round().max(1.0)))?;
            bundler.settings.refill = Refill::Bundle { plies, batched };
            let summary = harness.play_match(plan, &bundler, &base)?;
            let [a, b] = summary.cpu_seconds();
            anyhow::Ok((summary, a / b.max(1e-9)))
        };
        let (_, single_cost) =
            play(harness, Match { pairs: plan.pairs.div_ceil(4), ..plan }, false, 128.0)?;
        let (summary, cost) = play(harness, plan, true, 128.0)?;
        let ours = format!("{single_cost:.2} one by one, {cost:.2} as a batch");
        harness.report(Finding::new(
            format!("bundles {place}: time of a leaf, over B's"),
            cost,
            ours,
        ))?;
        harness.report(Finding::score(format!("bundles {place}: equal leaves"), &summary))?;
        let leaves = 128.0 / cost.clamp(0.1, 10.0);
        let (summary, cost) = play(harness, plan, true, leaves)?;
        let mut finding = Finding::score(format!("bundles {place}: equal time"), &summary);
        finding.ours += &format!("; {leaves:.0} leaves in {cost:.2} of B's time");
        harness.report(finding.published("left open"))?;
    }
    Ok(())
}

pub fn late_budget(harness: &mut Harness<Position>) -> Result<()> {
    let late = harness.player("sims=112,late-sims=256")?;
    let base = harness.player(BASE)?;
    let summary = harness.play_match(harness.match_of(200), &late, &base)?;
    harness.report(
        Finding::score("112 and 256 from 11 points, against 128", &summary).published("0.506"),
    )?;
    let summary =
        harness.play_match(Match { seed: !harness.seed, ..harness.match_of(800) }, &late, &base)?;
    harness.report(
        Finding::score("the same on new deals", &summary).published("0.485 [0.461, 0.510]"),
    )?;
    let counts = late.counts.get();
    let cost = counts.simulations as f64 / counts.searches.max(1) as f64;
    harness.report(
        Finding::new("mean simulations a move", cost, format!("{cost:.1}")).published("126.8"),
    )
}

pub fn capped(harness: &mut Harness<Position>) -> Result<()> {
    for (simulations, pairs, cap) in [
        (128, 600, "outcomes=1,widen=none"),
        (128, 600, "outcomes=3,widen=none"),
        (128, 600, "default"),
        (1024, 200, "default"),
    ] {
        let base = format!("sims={simulations}");
        let summary = harness.play(pairs, &format!("{base},refill=capped,{cap}"), &base)?;
        harness.report(Finding::score(format!("capped at {simulations}, {cap}"), &summary))?;
    }
    Ok(())
}
