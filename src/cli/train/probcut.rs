//! `reluca train probcut`.

use std::sync::Arc;

use anyhow::Result;

use super::files::{Files, save};
use crate::cli::job_count::Jobs;
use crate::cli::output::Content;
use crate::cli::progress;
use crate::engine::options::Options;
use crate::games::othello::Board;
use crate::learn::probes::{self, Probe};
use crate::learn::{corrections, errors};
use crate::pvs::eval::TYPICAL_SPREAD;
use crate::pvs::{Settings, Weights};
use crate::search::Limits;

/// For measuring ProbCut's errors.
pub const DEFAULT_DEPTH: u32 = 22;
pub const DEFAULT_ENDGAME: u32 = 21;
/// The corrections come from searches without ProbCut, which go no further than this.
const CORRECTIONS_DEPTH: u32 = 7;
const CORRECTIONS_ENDGAME: u32 = 18;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// How many positions to search, each from another game
    #[arg(long, default_value_t = 2000)]
    positions: usize,
    /// Give only one position in N the full --depth and --endgame; the others get half the depth and four less
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    deep_every: u16,
    /// Keep the corrections of --weights, so that no static value changes
    #[arg(long)]
    errors_only: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let mut settings = options.settings()?;
    // It may replace --weights, whose network it keeps.
    let draft = args.files.outputs().draft(&args.files.out, Content::Weights)?;
    let boards = probes::pick_boards(&args.files.data, args.positions, options.seed.unwrap_or(0))?;
    let depth = options.depth.unwrap_or(DEFAULT_DEPTH);
    let limits = Limits { endgame: options.endgame, ..Limits::to_depth(depth) };
    let jobs = args.jobs.count(options.threads);
    if !args.errors_only {
        settings.weights = Arc::new(corrected(&settings, &boards, limits, jobs)?);
    }
    let model = errors::fit(&measure(&settings, &boards, limits, args.deep_every.into(), jobs)?)?;
    save(&Weights::encode(&settings.weights.network, &model), draft, &args.files.out)?;
    for empties in (12..=52).step_by(8) {
        let errors = model.at(empties, 10);
        let discs = |shallow| f64::from(errors.deviation(shallow, 10, TYPICAL_SPREAD)) / 100.0;
        say!(
            "{empties} empties: depth 10 deviates from depth 4 by {:.2} discs, and from depth 0 by {:.2}",
            discs(4),
            discs(0)
        )?;
    }
    Ok(())
}

/// The weights of `settings` with new corrections.
fn corrected(
    settings: &Settings,
    boards: &[Board],
    limits: Limits,
    jobs: usize,
) -> Result<Weights> {
    let plain = Settings { probcut: false, ..settings.clone() };
    let depth = limits.depth.map(|depth| depth.min(CORRECTIONS_DEPTH));
    let limits = Limits { depth, endgame: limits.endgame.min(CORRECTIONS_ENDGAME), ..limits };
    let mut network = settings.weights.network.try_clone()?;
    corrections::apply(&mut network, &mut measure(&plain, boards, limits, 1, jobs)?);
    Weights::decode(&Weights::encode(&network, &settings.weights.errors))
}

fn measure(
    settings: &Settings,
    boards: &[Board],
    limits: Limits,
    deep_every: usize,
    jobs: usize,
) -> Result<Vec<Probe>> {
    let bar = progress::bar(boards.len() as u64, "positions");
    let probes = probes::measure(settings, boards, limits, deep_every, jobs, || bar.inc(1));
    bar.finish_and_clear();
    probes
}
