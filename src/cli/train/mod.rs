//! `reluca train`.

mod files;
mod probcut;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use files::{Files, save};
pub use probcut::{DEFAULT_DEPTH, DEFAULT_ENDGAME};

use super::job_count::Jobs;
use super::output::{Content, Force, Outputs};
use super::{network, progress};
use crate::engine::options::Options;
use crate::learn::accuracy::Accuracy;
use crate::learn::fit::{Dataset, Training};
use crate::learn::games::for_each_game;
use crate::learn::guide::GuideTraining;
use crate::learn::ranker::RankerTraining;
use crate::pvs::Weights;
use crate::pvs::eval::Network;
use crate::pvs::guide::Guide;
use crate::pvs::probcut::ErrorModel;
use crate::pvs::ranker::Ranker;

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
        #[command(flatten)]
        force: Force,
    },
    /// Fit the evaluation; ProbCut's errors are copied from --weights
    Eval(EvalArgs),
    /// Measure the error, slope and lean of --weights against the exact values in self-play games
    Check {
        /// Self-play files, or folders of them
        #[arg(required = true, value_name = "GAMES")]
        data: Vec<PathBuf>,
    },
    /// Measure the corrections and ProbCut's errors for --weights, to --depth and from --endgame
    Probcut(probcut::Args),
    /// Fit the guide that orders the solver's moves, on endgames from self-play games
    Guide(GuideArgs),
    /// Fit the ranker that orders and prunes the midgame's moves, to imitate --weights
    Ranker(RankerArgs),
    /// Fit a policy-value network: a new one, or --weights further
    Network(network::NetworkArgs),
    /// Make policy-value networks from the teacher and then by self-play; running it again resumes
    Pipeline(network::PipelineArgs),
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
    /// Go on from --weights, instead of starting from nothing
    #[arg(long)]
    refine: bool,
    /// The size of the steps, in percent
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=300))]
    rate: u16,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(clap::Args)]
struct GuideArgs {
    #[command(flatten)]
    files: Files,
    /// How many proofs to walk through; each gives about ten examples
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..=2_000_000))]
    walks: u64,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(clap::Args)]
struct RankerArgs {
    #[command(flatten)]
    files: Files,
    /// How many walks to learn from; each gives six examples
    #[arg(long, default_value_t = 2_500_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    walks: u64,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    match args.part {
        Part::Blank { out, force } => {
            let file = Weights::encode(&Network::blank()?, &ErrorModel::default());
            let content = Content::FixedWeights(crc32fast::hash(&file));
            save(&file, Outputs::new(force).draft(&out, content)?, &out)
        }
        #[cfg(not(feature = "train"))]
        Part::Network(_) | Part::Pipeline(_) => anyhow::bail!(crate::learn::policy::NeedsFeature),
        #[cfg(feature = "train")]
        Part::Network(args) => network::fit_network(args, options),
        #[cfg(feature = "train")]
        Part::Pipeline(args) => network::run_pipeline(args, options),
        Part::Eval(args) => {
            let threads =
                rayon::ThreadPoolBuilder::new().num_threads(args.jobs.count(1)).build()?;
            threads.install(|| fit_evaluation(args, options))
        }
        Part::Check { data } => check(&data, options),
        Part::Probcut(args) => probcut::run(args, options),
        Part::Guide(args) => fit_guide(args, options),
        Part::Ranker(args) => fit_ranker(args, options),
    }
}

fn fit_evaluation(args: EvalArgs, options: &Options) -> Result<()> {
    let weights = options.settings()?.weights;
    let outputs = args.files.outputs().reading_files_of(options);
    let draft = outputs.draft(&args.files.out, Content::Weights)?;
    let data = Dataset::open(&args.files.data, f32::from(args.backup) / 100.0)?;
    let samples = data.samples();
    note!("{} games: {samples} positions to fit, {} held out", data.games, data.held_out.len())?;

    let training = Training {
        epochs: args.epochs,
        seed: options.seed.unwrap_or(0),
        start: args.refine.then(|| weights.clone()),
        rate: f64::from(args.rate) / 100.0,
        rows: args.rows,
        cpu: options.cpu,
    };
    let checkpoint = args.files.out.with_added_extension("checkpoint");
    let bar = progress::bar(args.epochs * samples as u64, "positions");
    let network = training.run(&data, &checkpoint, |done| bar.inc(done))?;
    bar.finish_and_clear();
    save(&Weights::encode(&network, &weights.errors), draft, &args.files.out)?;
    fs::remove_file(checkpoint)?;

    let mut accuracy = Accuracy::default();
    for &sample in &data.held_out {
        accuracy.add(&network, options.cpu, sample);
    }
    for (from, agreement) in &accuracy.labelled {
        say!("held-out error, {from:2} to {} empties: {:.3} discs", from + 9, agreement.error())?;
    }
    say!("{accuracy}")
}

fn check(data: &[PathBuf], options: &Options) -> Result<()> {
    let network = &options.settings()?.weights.network;
    let mut accuracy = Accuracy::default();
    for_each_game(data, |game| {
        for sample in game.samples(0.0)? {
            accuracy.add(network, options.cpu, sample);
        }
        Ok(())
    })?;
    say!("{accuracy}")
}

fn fit_ranker(args: RankerArgs, options: &Options) -> Result<()> {
    let Files { data, out, .. } = &args.files;
    let draft = args.files.outputs().reading_files_of(options).draft(out, Content::Ranker)?;
    let training = RankerTraining {
        settings: options.settings()?,
        walks: args.walks,
        seed: options.seed.unwrap_or(0),
        progress: &progress::Bars::default(),
    };
    let fitted = training.run(data)?;
    draft.commit(&fitted.file)?;
    say!("its first choice is {:.2} discs worse than the evaluation's", fitted.mean_loss)?;
    note!("ranker {} in {}", Ranker::decode(&fitted.file)?.id(), out.display())
}

fn fit_guide(args: GuideArgs, options: &Options) -> Result<()> {
    let Files { data, out, .. } = &args.files;
    let draft = args.files.outputs().reading_files_of(options).draft(out, Content::Guide)?;
    let training = GuideTraining {
        settings: options.settings()?,
        walks: args.walks,
        seed: options.seed.unwrap_or(0),
        jobs: args.jobs.count(1),
        progress: &progress::Bars::default(),
    };
    let (file, grades) = training.run(data)?;
    draft.commit(&file)?;
    for (empties, grade) in grades {
        let examples = grade.examples;
        let ratio = grade.ratio();
        say!(
            "{empties:2} empties: {ratio:.3} times the fewest nodes in {examples} held-out examples"
        )?;
    }
    note!("guide {} in {}", Guide::decode(&file)?.id(), out.display())
}
