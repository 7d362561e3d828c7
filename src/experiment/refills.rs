//! The matches of the refill study. B draws independently.

use anyhow::Result;

use super::{Finding, Lab, estimates};
use crate::arena::bout::Bout;
use crate::games::splendor::Position;
use crate::puct::Refill;

const BASE: &str = "sims=128";

pub fn distinct(lab: &mut Lab<Position>) -> Result<()> {
    let summary = lab.play(100, "refill=distinct,sims=128,late-sims=512", BASE)?;
    let finding = Finding::score("distinct, 128 and 512 from 11 points, against 128", &summary);
    lab.report(finding.published("0.450; +89 =2 -109"))?;
    let summary = lab.play(1000, "refill=distinct,sims=128", BASE)?;
    lab.report(Finding::score("distinct at equal leaves", &summary))
}

pub fn bundle(lab: &mut Lab<Position>) -> Result<()> {
    estimates::bundle_error(lab)?;
    let summary = lab.play(200, "refill=bundle,sims=128", BASE)?;
    let finding = Finding::score("bundle at equal leaves", &summary);
    lab.report(finding.published("0.4425 [0.396, 0.489]; +176 =2 -222"))
}

/// Equal time is as many leaves as the match at equal leaves shows to take B's time.
pub fn batch(lab: &mut Lab<Position>) -> Result<()> {
    let (base, bout) = (lab.entrant(BASE)?, lab.bout(400));
    for (place, plies) in [("at the root", 1), ("at every node", u32::MAX)] {
        let play = |lab: &Lab<Position>, bout: Bout, batched, leaves: f64| {
            let mut bundler = lab.entrant(&format!("sims={}", leaves.round().max(1.0)))?;
            bundler.settings.refill = Refill::Bundle { plies, batched };
            let summary = lab.duel(bout, &bundler, &base)?;
            let [a, b] = summary.cpu_seconds();
            anyhow::Ok((summary, a / b.max(1e-9)))
        };
        let (_, single_cost) =
            play(lab, Bout { pairs: bout.pairs.div_ceil(4), ..bout }, false, 128.0)?;
        let (summary, cost) = play(lab, bout, true, 128.0)?;
        let ours = format!("{single_cost:.2} one by one, {cost:.2} as a batch");
        lab.report(Finding::new(format!("bundles {place}: time of a leaf, over B's"), cost, ours))?;
        lab.report(Finding::score(format!("bundles {place}: equal leaves"), &summary))?;
        let leaves = 128.0 / cost.clamp(0.1, 10.0);
        let (summary, cost) = play(lab, bout, true, leaves)?;
        let mut finding = Finding::score(format!("bundles {place}: equal time"), &summary);
        finding.ours += &format!("; {leaves:.0} leaves in {cost:.2} of B's time");
        lab.report(finding.published("left open"))?;
    }
    Ok(())
}

pub fn late_budget(lab: &mut Lab<Position>) -> Result<()> {
    let (late, base) = (lab.entrant("sims=112,late-sims=256")?, lab.entrant(BASE)?);
    let summary = lab.duel(lab.bout(200), &late, &base)?;
    lab.report(
        Finding::score("112 and 256 from 11 points, against 128", &summary).published("0.506"),
    )?;
    let summary = lab.duel(Bout { seed: !lab.seed, ..lab.bout(800) }, &late, &base)?;
    lab.report(
        Finding::score("the same on new deals", &summary).published("0.485 [0.461, 0.510]"),
    )?;
    let counts = late.counts.get();
    let cost = counts.simulations as f64 / counts.searches.max(1) as f64;
    lab.report(
        Finding::new("mean simulations a move", cost, format!("{cost:.1}")).published("126.8"),
    )
}

pub fn capped(lab: &mut Lab<Position>) -> Result<()> {
    for (simulations, pairs, cap) in [
        (128, 600, "outcomes=1,widen=none"),
        (128, 600, "outcomes=3,widen=none"),
        (128, 600, "default"),
        (1024, 200, "default"),
    ] {
        let base = format!("sims={simulations}");
        let summary = lab.play(pairs, &format!("{base},refill=capped,{cap}"), &base)?;
        lab.report(Finding::score(format!("capped at {simulations}, {cap}"), &summary))?;
    }
    Ok(())
}
