//! `reluca problems`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;

use super::batch::Tally;
use super::job_count::Jobs;
use super::messages::tell;
use super::output::{Force, Outputs};
use super::progress;
use super::selection::{Seen, Selection};
use crate::diagram::sheet::{self, Problem};
use crate::engine::options::Options;
use crate::engine::{Engine, EngineFactory};
use crate::random;
use crate::records::{FileEntry, Format, Record};
use crate::search::StopFlag;

/// Find endgame problems in games: positions where only one move keeps the win or the draw
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca problems WTH_2024.wtb --empties 8 --count 12 --html sheet.html > answers.obf
  reluca problems club.pgn --empties 12 --count 6 --seed 2

The games are taken in their order, or with --seed in a random one.")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The empty squares of each problem
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=30))]
    empties: u32,
    /// How many problems to find
    #[arg(long, value_name = "K", default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Also write a sheet to print, with the answers on a page of their own
    #[arg(long, value_name = "SHEET")]
    html: Option<PathBuf>,
    /// The heading of the sheet
    #[arg(long, value_name = "TEXT", default_value = "Othello problems", requires = "html")]
    title: String,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let factory = EngineFactory::with_pvs(options)?;
    let outputs = Outputs::new(args.force).reading_files_of(options);
    let page = outputs.reading(args.selection.paths()?).page(args.html.as_deref(), "problems")?;
    let print = |text: String| if args.html.is_some() { note!("{text}") } else { say!("{text}") };

    let mut seen = Seen::default();
    let mut tally = Tally::default();
    let mut problems: Vec<Problem> = Vec::new();
    // Once this is raised, no more games are read, and the searches under way end.
    let enough = StopFlag::default();
    let mut boards = HashSet::new();
    let candidates = in_chosen_order(args.selection.entries(&mut seen)?, options.seed)
        .take_while(|_| !enough.is_raised())
        .map(|entry| {
            // A position that is a mirror image of an earlier one is the same problem.
            let game = entry.into_record()?.cut(args.empties);
            Ok(game.filter(|game| boards.insert(game.history.current().board.canonical())))
        });
    let solve = |engine: &mut Engine, game: Result<Option<Record>>, _: &StopFlag| {
        Ok(game.map(|game| engine.problem_at_end_of(game?, &enough)))
    };
    let bar = progress::spinner("games");
    factory.in_order(args.jobs.count(options.threads), candidates, solve, |found| {
        bar.inc(1);
        if enough.is_raised() {
            return Ok(());
        }
        let Some(problem) = bar.suspend(|| tally.check(found)).flatten() else { return Ok(()) };
        bar.suspend(|| print(as_obf(&problem)))?;
        problems.push(problem);
        if problems.len() == args.count as usize {
            enough.raise();
        }
        Ok(())
    })?;
    bar.finish_and_clear();

    if !problems.is_empty() {
        page.save_html(|| sheet::html(&args.title, &problems))?;
    }
    seen.stopped_early = enough.is_raised();
    if !problems.is_empty() && !seen.stopped_early {
        tell(&format!(
            "note: the games have only {} of the {} problems",
            problems.len(),
            args.count
        ));
    }
    args.selection.finish(seen, tally)?;
    ensure!(
        !problems.is_empty(),
        "no game has a position with {} empty squares in which only one move keeps the win or the draw",
        args.empties
    );
    Ok(())
}

fn in_chosen_order<'a>(
    entries: impl Iterator<Item = FileEntry> + Send + 'a,
    seed: Option<u64>,
) -> Box<dyn Iterator<Item = FileEntry> + Send + 'a> {
    let Some(seed) = seed else { return Box::new(entries) };
    let mut all: Vec<FileEntry> = entries.collect();
    all.shuffle(&mut random::stream(seed, 0));
    Box::new(all.into_iter())
}

fn as_obf(problem: &Problem) -> String {
    let answers = problem.margins.iter().map(|&(played, margin)| (Some(played), margin)).collect();
    Format::Obf.write(&Record { answers, ..problem.game.clone() })
}
