//! `reluca match`.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::flags::Flags;
use super::output::Inputs;
use super::{Jobs, progress, statistics};
use crate::arena::bout;
use crate::arena::ledger::{Conditions, Ending, Ledger, Pair};
use crate::arena::openings::List;
use crate::arena::referee::Referee;
use crate::arena::spec::Spec;
use crate::engine::options::{Options, with_game};
use crate::games::Playable;
use crate::jobs::Shard;

/// Play paired games between two players; running it again resumes
#[derive(clap::Args)]
#[command(
    after_help = "A SPEC is 'random', engine options or an outside engine; for Splendor also 'teacher' or
'greedy'. Examples:
  reluca match --a depth=8 --b depth=6 --pairs 200 --out 8-vs-6.jsonl
  reluca match --a probcut=on --b probcut=off --clock 2 --pairs 5000 --sprt
  reluca match --a level=6 --b 'cmd=gtp-rhino -l 3,protocol=gtp' --pairs 20
  reluca match --game splendor --a sims=128 --b teacher --pairs 300"
)]
pub struct Args {
    /// The player whose score is reported
    #[arg(long, value_name = "SPEC")]
    a: String,
    /// Its opponent
    #[arg(long, value_name = "SPEC")]
    b: String,
    /// How many openings to play, each with both colours
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    pairs: u64,
    /// Games or positions to start from, in any format [default: random balanced ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Each player's time for a game, in seconds
    #[arg(long, value_name = "MAIN[+INCREMENT]")]
    clock: Option<String>,
    /// How long an outside engine without a clock may stay silent [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// The match file, which gets a line for each pair
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1", conflicts_with = "sprt")]
    shard: Shard,
    #[command(flatten)]
    statistics: statistics::Args,
    #[command(flatten)]
    jobs: Jobs,
}

/// `flags` are the engine options on the command line, which hold for both players.
pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    with_game!(options.game, S => play::<S>(args, options, flags))
}

fn play<S: Playable>(args: Args, options: &Options, given: &Flags) -> Result<()> {
    let mut flags: Vec<_> = given.items().collect();
    flags.retain(|(key, _)| key != "seed" && key != "game");
    flags.extend(args.clock.clone().map(|clock| ("clock".into(), clock)));
    flags.extend(args.timeout.clone().map(|timeout| ("timeout".into(), timeout)));
    let default_user_book = options.default_user_book.clone();
    let base = &Options { game: options.game, default_user_book, ..Options::default() };
    let a = Spec::<S>::parse(&args.a, &flags, base).context("--a")?;
    let b = Spec::<S>::parse(&args.b, &flags, base).context("--b")?;
    given.warn_of_idle(&[a.algorithms(), b.algorithms()].concat());
    let seed = options.seed.unwrap_or(0);
    let list = args
        .openings
        .as_deref()
        .map(|path| List::read(super::open_games(path)?, seed))
        .transpose()?;
    if let Some(List { openings, .. }) = &list {
        let count = openings.len() as u64;
        ensure!(
            args.pairs <= count,
            "there are only {count} distinct openings, and a repeated one tells nothing new"
        );
    }
    let names = [a.description.clone(), b.description.clone()];
    let conditions =
        Conditions::new::<S::Game>(names, seed, list.as_ref().map(|list| list.id.clone()))?;

    let mut summary = args.statistics.summary(Some(conditions.clone()));
    let inputs = Inputs::default().and(args.out.iter().chain(&args.openings));
    let mut export = args.statistics.export(&inputs.and(a.files()).and(b.files()))?;
    let resume =
        |path| Ledger::open(path, |pair| summary.add(&pair).and_then(|()| export.add(&pair)));
    let mut ledger = args.out.as_deref().map(resume).transpose()?;
    let done: HashSet<u64> = summary.numbers().collect();
    let decided = summary.is_decided();
    let missing =
        || (1..=args.pairs).filter(|&n| !decided && args.shard.takes(n) && !done.contains(&n));

    let summon = || {
        let contestants = [a.summon().context("--a")?, b.summon().context("--b")?];
        Ok(Referee { contestants, clocks: [a.clock, b.clock] })
    };
    let bar = progress::bar(missing().count() as u64, "pairs");
    let saves = args.out.is_some() || args.statistics.ggf.is_some();
    let record = |pair: Pair| {
        ledger.as_mut().map_or(Ok(()), |ledger| ledger.append(&pair))?;
        summary.add(&pair)?;
        export.add(&pair)?;
        let said = bar.suspend(|| announce(&pair, args.statistics.json));
        if saves { super::unless_unread(said) } else { said }?;
        bar.inc(1);
        if !bar.is_hidden() {
            bar.set_message(summary.brief());
        }
        Ok(if summary.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let jobs = args.jobs.count(a.threads().max(b.threads()));
    bout::play_pairs(&conditions, missing(), list.as_ref(), jobs, summon, record)?;
    bar.finish_and_clear();
    export.finish()?;
    args.statistics.print(&summary)
}

fn announce(pair: &Pair, json: bool) -> Result<()> {
    for game in &pair.games {
        if let Ending::Forfeit(forfeit) = &game.ending {
            super::tell(&format!(
                "pair {}: {:?} forfeits: {}",
                pair.pair, forfeit.by, forfeit.cause
            ));
        }
    }
    if json { say!("{}", pair.json()) } else { Ok(()) }
}
