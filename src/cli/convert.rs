//! `reluca convert`.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::batch::Tally;
use super::choice::choice;
use super::messages::tell;
use super::selection::{Seen, Selection};
use crate::records::{Format, Record};

const FORMATS: &[(&str, Format, &str)] = &[
    ("transcript", Format::Transcript, "The moves, one game a line"),
    ("ggf", Format::Ggf, "The main line, with names and the result"),
    ("sgf", Format::Sgf, "The whole study"),
    ("pgn", Format::Pgn, "The whole study"),
    ("obf", Format::Obf, "The last position, one a line"),
];

/// Convert games to another format, on stdout
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca convert WTH_2024.wtb --to pgn > 2024.pgn
  reluca convert club.csv --player lake --color white --year 2024 --to sgf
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
    let mut converter = Converter::new(args.to);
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
            Some(record) => writeln!(out, "{}", converter.write(&record))?,
            None => left_out += 1,
        }
    }
    out.flush()?;
    converter.tell_losses();
    if let Some(empties) = args.empties
        && left_out > 0
    {
        tell(&format!("note: left out {left_out} without a move at {empties} empty squares"));
    }
    args.selection.finish(seen, tally)
}

/// Writes games in one format, and remembers what it had no room for.
pub struct Converter {
    format: Format,
    losses: BTreeSet<&'static str>,
}

impl Converter {
    pub fn new(format: Format) -> Self {
        Self { format, losses: BTreeSet::new() }
    }

    pub fn write(&mut self, record: &Record) -> String {
        self.format.list_losses(record, &mut self.losses);
        self.format.write(record)
    }

    pub fn tell_losses(self) {
        if !self.losses.is_empty() {
            let losses = Vec::from_iter(self.losses).join(", ");
            tell(&format!("note: this format has no room for {losses}"));
        }
    }
}
