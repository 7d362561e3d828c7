//! `reluca tournament`.

use anyhow::Result;

use super::flags::Flags;
use super::series::{self, Series};
use super::statistics::Totals;
use crate::arena::pair::{Conditions, Entrant, Roster};
use crate::arena::spec::Spec;
use crate::arena::tournament::Schedule;
use crate::engine::options::{Options, with_game};
use crate::games::Playable;

/// Rate several players by a round robin of paired games; running it again resumes
#[derive(clap::Args)]
#[command(after_help = "A SPEC is as in match, and may have a name. Examples:
  reluca tournament depth=4 depth=6 depth=8,name=Deep --pairs 100 --out depths.jsonl
  reluca tournament level=6 level=4 'cmd=gtp-rhino -l 3,protocol=gtp' --gauntlet --pairs 50")]
pub struct Args {
    /// The players
    #[arg(required = true, num_args = 1.., value_name = "SPEC")]
    players: Vec<String>,
    /// Only the first player meets the others
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    series: series::Args,
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    Schedule::require_size(args.players.len())?;
    with_game!(options.game, S => play::<S>(args, options, flags))
}

fn play<S: Playable>(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    let specs = (1..).map(|number| format!("player {number}")).zip(&args.players).collect();
    let series = Series::<S>::new(&args.series, specs, options, flags)?;
    let entrant = |(_, spec): &(_, Spec<S>)| Entrant {
        name: spec.name.clone(),
        spec: spec.description.clone(),
    };
    let roster =
        Roster { players: series.players.iter().map(entrant).collect(), gauntlet: args.gauntlet };
    Schedule::require_distinct_names(&roster)?;
    let mut conditions =
        Conditions::new::<S::Game>(Default::default(), series.seed, series.openings_id())?;
    conditions.tournament = Some(roster);
    let schedule = Schedule::new(conditions.clone())?;
    let totals = Totals::new(conditions, args.series.statistics.confidence, None)?;
    let openings = series.list.as_ref().map_or(0, |list| list.openings.len());
    let last = args.series.pairs * schedule.round();
    series.play(&args.series, totals, last, |number| schedule.planned_pair(number, openings))
}
