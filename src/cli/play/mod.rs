//! `reluca play`.

mod othello;
mod splendor;
mod terminal;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::RngExt;

use super::flags::Flags;
use crate::engine::options::{GameName, Options};
use crate::engine::skill::Skill;
use crate::random;

/// Play a game in the terminal, or get advice at a real table of Splendor
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca play --skill beginner
  reluca play --color white --opening random --level 8
  reluca play --game splendor --seat second
  reluca play --game splendor --table tonight.json")]
pub struct Args {
    /// Your colour, or your seat: Black is first
    #[arg(long, visible_alias = "seat", alias = "colour", value_enum, ignore_case = true, default_value_t = Seat::Black)]
    color: Seat,
    /// Othello: start after these moves, from this board, or from a random balanced opening
    #[arg(long, value_name = "MOVES|BOARD|random", allow_hyphen_values = true)]
    opening: Option<String>,
    /// Splendor: keep the game in this file, and resume it from there
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Splendor: advise at a real table, whose game is kept in this file
    #[arg(long, value_name = "FILE", conflicts_with = "save")]
    table: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Seat {
    #[value(alias = "first")]
    Black,
    #[value(alias = "second")]
    White,
    Random,
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    let mut rng = random::stream(options.seed.unwrap_or_else(random::fresh_seed), 0);
    let seat = match args.color {
        Seat::White => 1,
        Seat::Random if rng.random() => 1,
        Seat::Black | Seat::Random => 0,
    };
    let is_set = flags.has("skill") || options.limits().is_bounded();
    let options =
        &Options { skill: if is_set { options.skill } else { Skill::Casual }, ..options.clone() };
    if options.game == GameName::Splendor {
        ensure!(args.opening.is_none(), "--opening is for Othello; --seed picks a deal");
        let deal = args.table.is_none().then(|| options.seed.unwrap_or(rng.random::<u64>() >> 32));
        return splendor::play(seat, deal, args.table.or(args.save).as_deref(), options);
    }
    ensure!(args.save.is_none() && args.table.is_none(), "--save and --table need --game splendor");
    othello::play(seat, args.opening.as_deref(), options, &mut rng)
}
