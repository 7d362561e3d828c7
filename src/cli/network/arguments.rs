//! The arguments of the two commands.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::job_count::Jobs;
use crate::cli::selfplay::Variety;
use crate::puct::network::WIDTH_STEP;

#[derive(clap::Args)]
#[group(skip)]
pub struct Fitting {
    /// The share of the rows in a fit that are the teacher's
    #[arg(long, default_value_t = 0, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    pub teacher_share: u8,
    /// How often a fit draws each row, on average
    #[arg(long, default_value_t = 4.0, value_name = "N", value_parser = between(0.01, 1000.0))]
    pub uses: f64,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.001, value_parser = between(1e-6, 0.1))]
    pub rate: f64,
    /// A new network's widths: the encoder's, then each trunk layer's [default: 64,256,128]
    #[arg(long, value_name = "N,N...", value_parser = parse_widths)]
    // The full path tells clap that this is one value.
    pub widths: Option<std::vec::Vec<usize>>,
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
    pub data: Vec<PathBuf>,
    /// The teacher's games, for --teacher-share
    #[arg(long, value_name = "GAMES")]
    pub teacher: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub force: crate::cli::output::Force,
    #[command(flatten)]
    pub fitting: Fitting,
}

#[derive(clap::Args)]
pub struct PipelineArgs {
    /// The folder for the games and the networks
    #[arg(long, value_name = "FOLDER")]
    pub out: PathBuf,
    /// The last generation of self-play; finished ones are skipped
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u32).range(0..1000))]
    pub generations: u32,
    /// The games that the first network learns from
    #[arg(long, default_value_t = 20_000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    pub teacher_games: u64,
    /// The games of each generation
    #[arg(long, default_value_t = 2000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    pub games: u64,
    /// How many of the latest generations a fit draws from, at most
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub window: u32,
    /// The pairs of the last network's match against the first; 0 for no match
    #[arg(long, default_value_t = 300, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    pub pairs: u64,
    #[command(flatten)]
    pub variety: Variety,
    #[command(flatten)]
    pub fitting: Fitting,
    #[command(flatten)]
    pub jobs: Jobs,
}
