//! `reluca compare`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::batch::Tally;
use super::{Jobs, bench, progress};
use crate::arena::comparison::{Comparison, Trace};
use crate::engine::options::Options;
use crate::engine::{Blueprint, Engine};
use crate::jobs;
use crate::records::Entry;
use crate::search::StopFlag;

/// Search the same positions with two settings, and compare them depth by depth
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca compare --a tt=on --b tt=off --depth 10
  reluca compare --a depth=12 --b depth=12,probcut=off positions.obf")]
pub struct Args {
    /// Engine options, such as depth=8,tt=off; without a limit, depth 10
    #[arg(long, value_name = "SPEC")]
    a: String,
    /// The options to compare them with
    #[arg(long, value_name = "SPEC")]
    b: String,
    /// Boards or games [default: 40 positions from our own games]
    file: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let load = |spec| Blueprint::with_pvs(&options.with_spec(spec)?);
    let a = load(&args.a).context("--a")?;
    let b = load(&args.b).context("--b")?;
    let positions =
        args.file.as_deref().map_or_else(bench::built_in_positions, super::open_games)?;
    let search = |engines: &mut [Engine; 2], entry: Entry, stop: &StopFlag| {
        let position = entry.into_record().map(|record| record.history.current());
        Ok(position.map(|at| engines.each_mut().map(|engine| Trace::of(engine, at, stop))))
    };
    let mut comparison = Comparison::default();
    let mut tally = Tally::default();
    let bar = progress::spinner("positions");
    let jobs = args.jobs.count(a.options.threads.max(b.options.threads));
    jobs::in_order(
        jobs,
        positions,
        || Ok([a.build()?, b.build()?]),
        search,
        |traces| {
            if let Some(traces) = bar.suspend(|| tally.check(traces)) {
                comparison.add(&traces);
            }
            bar.inc(1);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    bar.finish_and_clear();
    if !comparison.is_empty() {
        say!(
            "{}",
            if args.json { comparison.json_lines() } else { comparison.table() }.join("\n")
        )?;
    }
    tally.finish()
}
