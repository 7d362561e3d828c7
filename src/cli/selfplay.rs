//! `reluca selfplay`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Jobs, progress};
use crate::engine::options::Options;
use crate::jobs::Shard;
use crate::learn::selfplay::SelfPlay;

const DEFAULT_DEPTH: u32 = 4;
pub const DEFAULT_ENDGAME: u32 = 14;

/// Play training games; running it again resumes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  reluca selfplay --games 100000 --depth 4 --endgame 14 --seed 1 --out games"
)]
pub struct Args {
    /// How many games
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The folder for the games, a thousand to a file
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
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
