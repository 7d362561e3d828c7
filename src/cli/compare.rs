//! `reluca compare`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::batch::Tally;
use super::flags::Flags;
use super::input::open_games;
use super::job_count::Jobs;
use super::output::{Force, Outputs};
use super::{bench, progress, series};
use crate::arena::comparison::{Comparison, DEFAULT_DEPTH};
use crate::arena::no_effect::Role;
use crate::arena::pages;
use crate::arena::spec::{self, Spec};
use crate::arena::trace::Tracer;
use crate::engine::options::Options;
use crate::games::othello::Position;
use crate::jobs;
use crate::records::FileEntry;
use crate::search::StopFlag;

/// Search the same positions with two settings, and compare them depth by depth
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca compare --a tt=on --b tt=off --depth 10
  reluca compare --a depth=12 --b depth=12,probcut=off positions.obf
  reluca compare --a default --b cmd=./old-reluca,protocol=ugi --html trees.html")]
pub struct Args {
    /// Engine options, such as depth=8,tt=off, or cmd=PROGRAM,protocol=ugi; without a limit, depth 10
    #[arg(long, value_name = "SPEC")]
    a: String,
    /// What to compare that with
    #[arg(long, value_name = "SPEC")]
    b: String,
    /// Boards or games [default: 40 positions from our own games]
    file: Option<PathBuf>,
    /// Write a page of plots to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

fn parse(text: &str, options: &Options, flags: &Flags) -> Result<Spec<Position>> {
    options.require_pvs()?;
    let base = &series::base_options(options);
    let mut shared = series::shared_items(flags, &[]);
    if !Spec::<Position>::parse(text, &shared, base)?.has_limit() {
        shared.push(("depth".into(), DEFAULT_DEPTH.to_string()));
    }
    let spec = Spec::parse(text, &shared, base)?;
    Tracer::check(&spec)?;
    spec.require_effective(Role::Positions)?;
    Ok(spec)
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    let a = parse(&args.a, options, flags).context("--a")?;
    let b = parse(&args.b, options, flags).context("--b")?;
    let players = [(&a, Role::Positions), (&b, Role::Positions)];
    spec::require_shared_effective(&series::shared_items(flags, &[]), &players)?;
    let outputs =
        Outputs::new(args.force).reading(&args.file).reading(a.files()).reading(b.files());
    let page = outputs.page(args.html.as_deref(), "compare")?;
    let positions = args.file.as_deref().map_or_else(bench::built_in_positions, open_games)?;
    let search = |[a, b]: &mut [Tracer; 2], entry: FileEntry, stop: &StopFlag| {
        let position = match entry.into_record() {
            Ok(record) => record.history.current(),
            Err(cause) => return Ok(Err(cause)),
        };
        Ok(Ok([a.trace(position, stop).context("--a")?, b.trace(position, stop).context("--b")?]))
    };
    let mut comparison = Comparison::default();
    let mut tally = Tally::default();
    let bar = progress::spinner("positions");
    let jobs = args.jobs.count(a.threads().max(b.threads()));
    jobs::in_order(
        jobs,
        positions,
        || Ok([Tracer::new(&a)?, Tracer::new(&b)?]),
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
        page.save(|| pages::of_comparison(&comparison, [a.description, b.description]))?;
        if args.json {
            say!("{}", comparison.json_lines().join("\n"))?;
        } else {
            say!("{}", comparison.by_depth())?;
            comparison.by_cause().iter().flatten().try_for_each(|table| say!("\n{table}"))?;
        }
    }
    tally.finish()
}
