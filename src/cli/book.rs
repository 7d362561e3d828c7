//! `reluca book`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;

use super::Jobs;
use super::batch::Tally;
use crate::book::{Book, Consultant, user};
use crate::engine::options::Options;
use crate::games::othello::{Board, Position};
use crate::jobs;
use crate::progress;
use crate::pvs::Pvs;
use crate::records::{Entry, Reader};

pub const DEFAULT_LEVEL: u32 = 12;
/// Positions that are chosen together, and saved together. It is fixed so that `--jobs` changes
/// nothing.
const ROUND: usize = 16;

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
    let (settings, limits) = (options.settings()?, options.limits_or_level(DEFAULT_LEVEL));
    let (jobs, worker) = (args.jobs.count(options.threads), || Pvs::new(settings.clone()));
    let (mut book, mut tally) = (Book::load_or_new(&args.out)?, Tally::default());

    if let Some(games) = &args.games {
        let (known, bar) = (book.clone(), progress::spinner("games"));
        let learn = |pvs: &mut Pvs, entry: Entry, _: &_| {
            pvs.clear();
            Ok(entry.into_record().map(|record| known.lesson(pvs, &record.history, limits).0))
        };
        jobs::in_order(jobs, Reader::open(games)?, worker, learn, |lesson| {
            if let Some(lesson) = bar.suspend(|| tally.check(lesson)) {
                book = user::add(&args.out, lesson)?;
            }
            bar.inc(1);
            Ok(ControlFlow::Continue(()))
        })?;
    }

    let wanted = args.positions.unwrap_or(0);
    let bar = progress::bar(wanted.saturating_sub(book.positions()) as u64, "positions");
    while book.positions() < wanted {
        let (frontier, mut round) =
            (book.frontier(ROUND.min(wanted - book.positions())), Book::default());
        let study = |pvs: &mut Pvs, board: Board, _: &_| {
            pvs.clear();
            Ok(Book::study(pvs, board, limits).0)
        };
        jobs::in_order(jobs, frontier.into_iter(), worker, study, |studied| {
            round.merge(studied);
            bar.inc(1);
            Ok(ControlFlow::Continue(()))
        })?;
        if round.positions() == 0 {
            break;
        }
        book = user::add(&args.out, round)?;
    }
    bar.finish_and_clear();

    let positions = book.positions();
    let first = Consultant::new(book, 0)
        .moves(Position::START)
        .first()
        .map(|best| f64::from(best.value) / 100.0);
    let worth = first.map(|discs| format!("; the start is worth {discs:+.2}")).unwrap_or_default();
    say!("{positions} positions in {}{worth}", args.out.display())?;
    tally.finish()
}
