//! `reluca selfplay`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Jobs;
use crate::engine::options::{Options, with_game};
use crate::jobs::Shard;
use crate::learn::policy::play::Author;
use crate::learn::policy::teacher::Taught;
use crate::learn::selfplay::SelfPlay;
use crate::progress;

const DEFAULT_DEPTH: u32 = 4;
pub const DEFAULT_ENDGAME: u32 = 14;
const DEFAULT_SIMULATIONS: u64 = 320;

/// Play training games; running it again resumes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca selfplay --games 100000 --depth 4 --endgame 14 --seed 1 --out games
  reluca selfplay --game splendor --games 2000 --sims 320 --out visits")]
pub struct Args {
    /// How many games
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// Let the teacher play, for a first policy-value network
    #[arg(long)]
    teacher: bool,
    /// The folder for the games
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    if args.teacher || options.uses_puct() {
        return with_game!(options.game, S => play_for_network::<S>(args, options));
    }
    let mut limits = options.limits();
    if !limits.is_bounded() {
        limits.depth = Some(DEFAULT_DEPTH);
    }
    let selfplay =
        SelfPlay { settings: options.settings()?, limits, seed: options.seed.unwrap_or(0) };
    let games =
        SelfPlay::batches(args.games, args.shard).map(|batch| batch.end - batch.start).sum();
    let bar = progress::bar(games, "games");
    selfplay.run(&args.out, args.games, args.shard, args.jobs.count(options.threads), |done| {
        bar.inc(done)
    })?;
    bar.finish_and_clear();
    say!("{games} games in {}", args.out.display())
}

/// Of a full search in PUCT's self-play.
pub fn simulations(options: &Options) -> Result<u64> {
    let limits = options.limits();
    ensure!(
        limits.depth.is_none() && limits.time.is_none() && options.late_sims.is_none(),
        "the only limit of games for a network is --sims"
    );
    Ok(limits.nodes.unwrap_or(DEFAULT_SIMULATIONS))
}

fn play_for_network<S: Taught>(args: Args, options: &Options) -> Result<()> {
    ensure!(
        !args.teacher || (options.weights.is_none() && !options.limits().is_bounded()),
        "the teacher is fixed, and takes no weights and no limits"
    );
    let author = match args.teacher {
        true => Author::<S>::Teacher,
        false => Author::Search {
            network: options.network().load()?,
            cpu: options.cpu,
            settings: options.puct_settings(),
            simulations: simulations(options)?,
        },
    };
    let seed = options.seed.unwrap_or(0);
    let games = author.fill(&args.out, seed, args.games, args.shard, args.jobs.count(1))?;
    say!("{games} games in {}", args.out.display())
}
