//! `reluca train`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rand::RngExt;

use super::{Jobs, network};
use crate::engine::options::Options;
use crate::learn::errors;
use crate::learn::fit::{Dataset, Training};
use crate::learn::games::for_each_game;
use crate::progress;
use crate::pvs::Weights;
use crate::pvs::eval::Network;
use crate::pvs::probcut::ErrorModel;
use crate::random;
use crate::search::Limits;

/// For measuring ProbCut's errors.
const DEFAULT_DEPTH: u32 = 10;
pub const DEFAULT_ENDGAME: u32 = 21;

/// Make weights from self-play games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca train eval games --out new.weights
  reluca train probcut games --weights new.weights --out new.weights
  reluca train pipeline --game splendor --generations 20 --out run")]
pub struct Args {
    #[command(subcommand)]
    part: Part,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Write weights that know nothing, for a first generation
    Blank {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Fit the evaluation; ProbCut's errors are copied from --weights
    Eval(EvalArgs),
    /// Measure ProbCut's errors for --weights, to --depth (10) and from --endgame (21)
    Probcut(ProbcutArgs),
    /// Fit a policy-value network: a new one, or --weights further
    Network(network::NetworkArgs),
    /// Make policy-value networks from the teacher and then by self-play; running it again resumes
    Pipeline(network::PipelineArgs),
}

#[derive(clap::Args)]
struct Files {
    /// Self-play files, or folders of them
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
struct EvalArgs {
    #[command(flatten)]
    files: Files,
    /// Passes over the games
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    epochs: u64,
    /// The share of a label, in percent, that comes from the next move's label
    #[arg(long, default_value_t = 70, value_parser = clap::value_parser!(u8).range(0..=100))]
    backup: u8,
    /// Keep only this many rows, the most used, for a small file
    #[arg(long)]
    rows: Option<usize>,
}

#[derive(clap::Args)]
struct ProbcutArgs {
    #[command(flatten)]
    files: Files,
    /// How many positions to search, each from another game
    #[arg(long, default_value_t = 2000)]
    positions: usize,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    match args.part {
        Part::Blank { out } => {
            options.require_pvs()?;
            save(&Network::blank()?, &ErrorModel::default(), &out)
        }
        #[cfg(not(feature = "train"))]
        Part::Network(_) | Part::Pipeline(_) => anyhow::bail!(crate::learn::policy::NeedsFeature),
        #[cfg(feature = "train")]
        Part::Network(args) => network::fit_network(args, options),
        #[cfg(feature = "train")]
        Part::Pipeline(args) => network::run_pipeline(args, options),
        Part::Eval(args) => fit_evaluation(args, options),
        Part::Probcut(args) => fit_errors(args, options),
    }
}

fn save(network: &Network, errors: &ErrorModel, path: &Path) -> Result<()> {
    Weights::save(network, errors, path)?;
    say!("weights {} in {}", Weights::load(path)?.id(), path.display())
}

fn fit_evaluation(args: EvalArgs, options: &Options) -> Result<()> {
    let errors = options.settings()?.weights.errors.clone();
    let mut data = Dataset::load(&args.files.data, f32::from(args.backup) / 100.0)?;
    let (games, samples) = (data.games, data.training.len());
    say!("{games} games: {samples} positions to fit, {} held out", data.held_out.len())?;

    let seed = options.seed.unwrap_or(0);
    let training = Training { epochs: args.epochs, seed, rows: args.rows, cpu: options.cpu };
    let checkpoint = args.files.out.with_added_extension("checkpoint");
    let bar = progress::bar(args.epochs * samples as u64, "positions");
    let network = training.run(&mut data.training, &checkpoint, |done| bar.inc(done))?;
    bar.finish_and_clear();
    save(&network, &errors, &args.files.out)?;
    fs::remove_file(checkpoint)?;

    for (phase, error) in data.errors_by_phase(&network).into_iter().enumerate() {
        if let Some(error) = error {
            let (from, to) = (phase * 10 + 1, phase * 10 + 10);
            say!("held-out error, {from:2} to {to} empties: {error:.3} discs")?;
        }
    }
    Ok(())
}

fn fit_errors(args: ProbcutArgs, options: &Options) -> Result<()> {
    let settings = options.settings()?;
    let mut rng = random::stream(options.seed.unwrap_or(0), 0);
    let mut boards = Vec::new();
    for_each_game(&args.files.data, |game| {
        if boards.len() < args.positions {
            let mut all = game.boards()?;
            all.retain(|(board, _)| board.empties() > 2);
            boards.extend(all.get(rng.random_range(0..all.len().max(1))).map(|&(board, _)| board));
        }
        Ok(())
    })?;
    let endgame = options.endgame;
    let limits = Limits { endgame, ..Limits::to_depth(options.depth.unwrap_or(DEFAULT_DEPTH)) };
    let bar = progress::bar(boards.len() as u64, "positions");
    let errors =
        errors::fit(&settings, &boards, limits, args.jobs.count(options.threads), || bar.inc(1))?;
    bar.finish_and_clear();
    save(&settings.weights.network, &errors, &args.files.out)?;
    for empties in (12..=52).step_by(8) {
        let discs = |shallow, deep| f64::from(errors.deviation(empties, shallow, deep)) / 100.0;
        say!(
            "{empties} empties: depth 10 deviates from depth 4 by {:.2} discs, and from depth 0 by {:.2}",
            discs(4, 10),
            discs(0, 10)
        )?;
    }
    Ok(())
}
