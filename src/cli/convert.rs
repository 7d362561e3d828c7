//! `reluca convert`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::batch::Tally;
use super::flags::choice;
use crate::records::Format;

const FORMATS: &[(&str, Format, &str)] = &[
    ("transcript", Format::Transcript, "The moves, one game a line"),
    ("ggf", Format::Ggf, ""),
    ("sgf", Format::Sgf, ""),
    ("pgn", Format::Pgn, ""),
    ("obf", Format::Obf, "The last position, one a line"),
];

/// Convert games to another format, on stdout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reluca convert WTH_2024.wtb --to pgn > 2024.pgn")]
pub struct Args {
    /// Games in any format; - is standard input
    file: PathBuf,
    #[arg(long, value_parser = choice(FORMATS), ignore_case = true, value_name = "FORMAT")]
    to: Format,
}

pub fn run(args: Args) -> Result<()> {
    let (mut out, mut tally) = (BufWriter::new(io::stdout().lock()), Tally::default());
    for entry in super::open_games(&args.file)? {
        if let Some(record) = tally.check(entry.into_record()) {
            writeln!(out, "{}", args.to.write(&record))?;
        }
    }
    out.flush()?;
    tally.finish()
}
