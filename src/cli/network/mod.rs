//! `reluca train network` and `reluca train pipeline`: their arguments.

#[cfg(feature = "train")]
mod commands;

use std::path::PathBuf;

use anyhow::{Result, ensure};

#[cfg(feature = "train")]
pub use commands::{fit_network, run_pipeline};

use super::Jobs;
use super::selfplay::Variety;
use crate::puct::network::WIDTH_STEP;

#[derive(clap::Args)]
#[group(skip)]
struct Fitting {
    /// The share of the rows in a fit that are the teacher's
    #[arg(long, default_value_t = 0, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    teacher_share: u8,
    /// How often a fit draws each row, on average
    #[arg(long, default_value_t = 4.0, value_name = "N", value_parser = between(0.01, 1000.0))]
    uses: f64,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.001, value_parser = between(1e-6, 0.1))]
    rate: f64,
    /// A new network's widths: the encoder's, then each trunk layer's [default: 64,256,128]
    #[arg(long, value_name = "N,N...", value_parser = parse_widths)]
    // The full path tells clap that this is one value.
    widths: Option<std::vec::Vec<usize>>,
}

fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64> + Clone {
    move |text| {
        let number = text.parse()?;
        ensure!((least..=most).contains(&number), "it must be from {least} to {most}");
        Ok(number)
    }
}

fn parse_widths(text: &str) -> Result<Vec<usize>> {
    let widths = text.split(',').map(str::parse).collect::<Result<Vec<usize>, _>>()?;
    let fits = |width: &usize| (1..=1024).contains(width) && width.is_multiple_of(WIDTH_STEP);
    ensure!(
        (2..=8).contains(&widths.len()) && widths.iter().all(fits),
        "give 2 to 8 multiples of {WIDTH_STEP}, up to 1024"
    );
    Ok(widths)
}

#[derive(clap::Args)]
pub struct NetworkArgs {
    /// PUCT self-play files, or folders of them
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// The teacher's games, for --teacher-share
    #[arg(long, value_name = "GAMES")]
    teacher: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: super::output::Force,
    #[command(flatten)]
    fitting: Fitting,
}

#[derive(clap::Args)]
pub struct PipelineArgs {
    /// The folder for the games and the networks
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// The last generation of self-play; finished ones are skipped
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u32).range(0..1000))]
    generations: u32,
    /// The games that the first network learns from
    #[arg(long, default_value_t = 20_000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    teacher_games: u64,
    /// The games of each generation
    #[arg(long, default_value_t = 2000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: u64,
    /// How many of the latest generations a fit draws from, at most
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// The pairs of the last network's match against the first; 0 for no match
    #[arg(long, default_value_t = 300, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    pairs: u64,
    #[command(flatten)]
    variety: Variety,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    jobs: Jobs,
}
