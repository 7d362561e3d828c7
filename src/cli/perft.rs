//! `reluca perft`.

use anyhow::Result;

use crate::cpu::with_token;
use crate::engine::options::Options;
use crate::games::othello::{Position, perft};
use crate::platform::Instant;

/// Count the leaves of the game tree; a pass is a ply and a finished game a leaf
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reluca perft 11")]
pub struct Args {
    #[arg(value_name = "DEPTH")]
    plies: u32,
    /// Start here instead: 64 cells and the mover
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    position: Option<Position>,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let board = args.position.unwrap_or(Position::START).board;
    let began = Instant::now();
    let leaves = with_token!(options.cpu, token => perft(token, board, args.plies));
    say!("depth {} seconds {:.3} leaves {leaves}", args.plies, began.elapsed().as_secs_f64())
}
