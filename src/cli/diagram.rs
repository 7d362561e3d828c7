//! `reluca diagram`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::input;
use crate::diagram::Diagram;
use crate::records::Record;

/// Draw a position, or a game with its moves numbered, as SVG on stdout
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca diagram f5d6c3d3c4 > tiger.svg
  reluca diagram club.pgn --number 3 --after 40 > ending.svg")]
pub struct Args {
    /// A transcript, a board, or a file of games in any format; - is standard input
    #[arg(allow_hyphen_values = true)]
    position: PathBuf,
    /// Which game of a file with several, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    number: Option<u32>,
    /// Draw the position after this many moves, without numbers
    #[arg(long, value_name = "MOVES")]
    after: Option<usize>,
}

pub fn run(args: Args) -> Result<()> {
    let game = read_game(&args)?;
    let diagram = match args.after {
        Some(moves) => Diagram::after_move(&game, moves)
            .with_context(|| format!("the game has only {} moves", game.transcript().len() / 2))?,
        None => Diagram::of_game(&game),
    };
    say!("{}", diagram.svg())
}

fn read_game(args: &Args) -> Result<Record> {
    let mut entries = input::open_argument(&args.position)?;
    let name = entries.name.clone();
    let number = args.number.unwrap_or(1);
    let entry = entries.nth(number as usize - 1);
    let game = entry.with_context(|| format!("{name} has no game {number}"))?.into_record()?;
    ensure!(
        args.number.is_some() || entries.next().is_none(),
        "{name} has more than one game; choose one with --number"
    );
    Ok(game)
}
