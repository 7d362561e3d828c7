//! `reluca book`.

use std::path::PathBuf;

use anyhow::Result;

use super::Jobs;
use super::batch::Tally;
use super::progress::{self, Bars};
use crate::book::Consultant;
use crate::engine::Blueprint;
use crate::engine::options::Options;
use crate::files::{Draft, IfBusy};
use crate::games::othello::Position;

pub const DEFAULT_LEVEL: u32 = 12;

/// Build an opening book, or add to one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca book --positions 2000 --depth 18 --out my.book
  reluca book --games my-games.ggf --out my.book")]
pub struct Args {
    /// The book file; what it already holds is kept
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Follow the best lines until the book has this many positions
    #[arg(long, value_name = "N", required_unless_present = "games")]
    positions: Option<usize>,
    /// First learn these games, in any format
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let blueprint = Blueprint::with_pvs(options)?;
    let limits = options.limits_or_level(DEFAULT_LEVEL);
    let jobs = args.jobs.count(options.threads);
    // A place that cannot be written is found out before the work.
    Draft::new(&args.out, IfBusy::Wait)?;
    let mut tally = Tally::default();
    if let Some(games) = &args.games {
        let bar = progress::spinner("games");
        blueprint.learn_games(&args.out, super::open_games(games)?, limits, jobs, |learned| {
            bar.suspend(|| tally.check(learned));
            bar.inc(1);
        })?;
    }
    let wanted = args.positions.unwrap_or(0);
    let book = blueprint.grow_book(&args.out, wanted, limits, jobs, &Bars::default())?;

    let positions = book.positions();
    let first = Consultant::new(book, 0)
        .moves(Position::START)
        .first()
        .map(|best| f64::from(best.value) / 100.0);
    let worth = first.map(|discs| format!("; the start is worth {discs:+.2}")).unwrap_or_default();
    say!("{positions} positions in {}{worth}", args.out.display())?;
    tally.finish()
}
