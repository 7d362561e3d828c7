//! Whether search makes the same network stronger, and what it does on the way.

use anyhow::Result;

use super::{Finding, Lab};
use crate::arena::contestant::Rule;
use crate::games::Playable;
use crate::games::splendor::{self, Table, rule_based};
use crate::learn::policy::teacher;
use crate::puct::Evaluator;
use crate::search::Query;

pub const PAIRS: u64 = 300;
/// As many as the published check had.
const CHECKED_POSITIONS: usize = 1138;
const SELF_PLAY_POSITIONS: usize = 20_000;

pub fn teacher(lab: &mut Lab<splendor::Position>) -> Result<()> {
    let summary = lab.bout(PAIRS).play::<Table>(["teacher", "greedy"], |side| {
        Ok(Box::new(Rule([rule_based::teacher, rule_based::greedy][side])))
    })?;
    lab.report(Finding::score("the teacher against a greedy buyer", &summary))
}

pub fn gain<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    let searcher = lab.entrant("sims=32")?;
    let summary = lab.bout(PAIRS).play(["sims=32", "the raw policy"], |side| {
        if side == 0 {
            return searcher.summon();
        }
        let mut network = searcher.inference();
        Ok(Box::new(Rule(move |view: &S| network.judge(view).favourite())))
    })?;
    lab.report(
        Finding::score("32 simulations against the raw policy", &summary).published("0.658"),
    )?;
    let low = lab.play(PAIRS, "sims=32", "sims=8")?;
    lab.report(Finding::score("32 against 8", &low).published("above 0.5"))?;
    let high = lab.play(PAIRS, "sims=128", "sims=32")?;
    lab.report(Finding::score("128 against 32", &high).published("0.664"))?;
    let gap = high.difference(&low);
    let finding =
        Finding::estimate("the second gain less the first", gap.difference, gap.interval, "");
    lab.report(finding.published("includes 0"))
}

/// Of searches that are not independent, so it has no interval.
fn share(measure: &str, count: usize, all: usize) -> Finding {
    let share = count as f64 / all.max(1) as f64;
    Finding::new(measure, share, format!("{:.1}% of {all}", 100.0 * share))
}

pub fn overrule<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    let searches = lab.collect("", SELF_PLAY_POSITIONS, |game, _| game)?;
    let agreed =
        lab.each(&lab.entrant("")?, &searches[..CHECKED_POSITIONS], |puct, &(view, _)| {
            let searched = puct.answer(&Query::from(view).nodes(1)).best_move();
            searched == Some(puct.evaluator().judge(&view).favourite())
        })?;
    let agreed = agreed.into_iter().filter(|&agrees| agrees).count();
    let (measure, ours) =
        ("one simulation picks the policy's top move", format!("{agreed} of {CHECKED_POSITIONS}"));
    lab.report(
        Finding::new(measure, agreed as f64 / CHECKED_POSITIONS as f64, ours)
            .published("1138 of 1138"),
    )?;
    let overruled = searches.iter().filter(|(_, facts)| facts.overruled).count();
    lab.report(
        share("32 simulations overrule the policy", overruled, searches.len()).published("29%"),
    )
}

pub fn reuse<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    let searches = lab.collect("reuse=on", SELF_PLAY_POSITIONS, |game, _| game)?;
    let reused = searches.iter().filter(|(_, facts)| facts.inherited > 0).count();
    lab.report(
        share("self-play moves that inherit visits, at 32", reused, searches.len())
            .published("75%"),
    )?;
    let visits: f64 = searches.iter().map(|(_, facts)| f64::from(facts.visits)).sum();
    let mean = visits / searches.len() as f64;
    lab.report(
        Finding::new("mean root visits in self-play", mean, format!("{mean:.1}")).published("34.7"),
    )?;
    for simulations in [32, 128] {
        let fresh = lab.entrant(&format!("sims={simulations}"))?;
        let reusing = lab.entrant(&format!("sims={simulations},reuse=on"))?;
        let summary = lab.duel(lab.bout(PAIRS), &reusing, &fresh)?;
        let counts = reusing.counts.get();
        let measure = format!("match moves that inherit visits, at {simulations}");
        lab.report(
            share(&measure, counts.inheriting as usize, counts.searches as usize)
                .published("never"),
        )?;
        lab.report(Finding::score(format!("reuse against none, at {simulations}"), &summary))?;
    }
    Ok(())
}

pub fn self_play<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    let (shipped, first) =
        (lab.entrant("sims=128")?, lab.entrant("sims=128,weights=teacher-trained")?);
    let summary = lab.duel(lab.bout(PAIRS), &shipped, &first)?;
    let finding = Finding::score("the network against the teacher-trained one, at 128", &summary);
    lab.report(finding.published("no gain"))?;
    for (name, entrant) in [("network", &shipped), ("teacher-trained network", &first)] {
        let summary = lab.bout(PAIRS).play([name, "the teacher"], |side| {
            if side == 0 {
                return entrant.summon();
            }
            let mut teacher = teacher::teacher::<S>()?;
            Ok(Box::new(Rule(move |view: &S| teacher(view).0)))
        })?;
        lab.report(Finding::score(format!("the {name} at 128 against the teacher"), &summary))?;
    }
    Ok(())
}
