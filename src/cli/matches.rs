//! `reluca match`.

use anyhow::Result;

use super::flags::Flags;
use super::series::{self, Series};
use super::statistics::{Sequential, Totals};
use crate::arena::pair::Conditions;
use crate::arena::runner::PlannedPair;
use crate::engine::options::{Options, with_game};
use crate::games::Playable;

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
#[command(mut_arg("shard", |shard| shard.conflicts_with("sprt")))]
pub struct Args {
    /// The player whose score is reported
    #[arg(long, value_name = "SPEC")]
    a: String,
    /// Its opponent
    #[arg(long, value_name = "SPEC")]
    b: String,
    #[command(flatten)]
    series: series::Args,
    #[command(flatten)]
    sequential: Sequential,
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    with_game!(options.game, S => play::<S>(args, options, flags))
}

fn play<S: Playable>(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    let specs = vec![("--a".into(), &args.a), ("--b".into(), &args.b)];
    let series = Series::<S>::new(&args.series, specs, options, flags)?;
    let names = [0, 1].map(|side| series.players[side].1.description.clone());
    let conditions = Conditions::new::<S::Game>(names, series.seed, series.openings_id())?;
    let confidence = args.series.statistics.confidence;
    let totals = Totals::new(conditions.clone(), confidence, args.sequential.test())?;
    let planned = |number| PlannedPair::of_match(number, &conditions);
    series.play(&args.series, totals, args.series.pairs, planned)
}
