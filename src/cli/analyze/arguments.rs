//! The arguments of `reluca analyze`, for both games.

use std::path::PathBuf;

use crate::cli::choice::choice;
use crate::cli::job_count::Jobs;
use crate::cli::output::Force;
use crate::cli::selection::Selection;
use crate::records::Format;

const FORMATS: &[(&str, Format, &str)] = &[("pgn", Format::Pgn, ""), ("sgf", Format::Sgf, "")];

/// Show where games were won and lost; by default exactly from 24 empty squares
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca analyze f5d6c3d3c4f4f6f3e6e7
  reluca analyze WTH_2024.wtb --player takanashi --html review.html
  reluca analyze WTH_2023.wtb WTH_2024.wtb --level 12 --summary
  reluca analyze lesson.pgn --to pgn > reviewed.pgn

A game takes a few seconds of one core. For a large batch, --level 12 is much quicker.")]
pub struct Args {
    #[command(flatten)]
    pub selection: Selection,
    /// Also write a page with a board and a graph, or with --summary each player's losses over time
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
    /// Print only the summary by player
    #[arg(long)]
    pub summary: bool,
    /// Print one JSON object a game, or with --summary a player
    #[arg(long)]
    pub json: bool,
    /// Print the games, with the review as comments and variations beside their own
    #[arg(long, value_parser = choice(FORMATS), ignore_case = true, value_name = "FORMAT", conflicts_with_all = ["json", "summary"])]
    pub to: Option<Format>,
    /// The first N moves were drawn, and are not judged [default: 8 in a game that says it is XOT]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=60))]
    pub skip: Option<u32>,
    #[command(flatten)]
    pub jobs: Jobs,
}
