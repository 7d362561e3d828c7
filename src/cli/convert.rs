//! `reluca convert`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::batch::Tally;
use super::flags::choice;
use super::selection::{Seen, Selection};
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
#[command(after_help = "Examples:
  reluca convert WTH_2024.wtb --to pgn > 2024.pgn
  reluca convert WTH_2024.wtb --player tastet --empties 20 --to obf > problems.obf")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Cut each game at this many empty squares, and leave out those that never have them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    empties: Option<u32>,
    #[arg(long, value_parser = choice(FORMATS), ignore_case = true, value_name = "FORMAT")]
    to: Format,
}

pub fn run(args: Args) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut seen = Seen::default();
    let mut tally = Tally::default();
    let mut left_out = 0;
    for entry in args.selection.entries(&mut seen)? {
        let Some(record) = tally.check(entry.into_record()) else { continue };
        let wanted = match args.empties {
            Some(empties) => record.cut(empties),
            None => Some(record),
        };
        match wanted {
            Some(record) => writeln!(out, "{}", args.to.write(&record))?,
            None => left_out += 1,
        }
    }
    out.flush()?;
    if let Some(empties) = args.empties.filter(|_| left_out > 0) {
        super::tell(&format!(
            "note: left out {left_out} without a move at {empties} empty squares"
        ));
    }
    args.selection.finish(seen, tally)
}
