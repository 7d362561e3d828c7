//! Which games of its files a command takes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::batch::Tally;
use crate::explore::NameFilter;
use crate::records::{self, Entry, Reader};

/// The most names in the note that `--player` fits several.
const NAMES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Selection {
    /// Games in any format, folders of them, or a transcript itself; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Only the games with these numbers, such as 3 or 1,5-8; they count on through the files
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = parse_range)]
    games: Vec<RangeInclusive<u64>>,
    /// Only the games of players whose names contain these words, in any order
    #[arg(long, value_name = "NAME")]
    pub player: Option<NameFilter>,
}

/// What was met on the way through the files.
#[derive(Default)]
pub struct Seen {
    games: u64,
    names: BTreeSet<String>,
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.trim().parse()?..=last.trim().parse()?;
    ensure!(*range.start() > 0 && !range.is_empty(), "games count upwards from 1");
    Ok(range)
}

impl Selection {
    pub fn wants_player(&self, name: &str) -> bool {
        self.player.as_ref().is_none_or(|wanted| wanted.fits(name))
    }

    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        records::with_folders_opened(&self.files)
    }

    /// A game that cannot be read may be the player's, so it is kept and reported.
    pub fn entries(&self, seen: &mut Seen) -> Result<impl Iterator<Item = Entry> + Send> {
        let mut readers = self.paths()?.into_iter().map(|file| super::open_argument(&file));
        let first = readers.next().transpose()?;
        let later = readers.flat_map(|reader: Result<Reader>| {
            let (reader, failure) = match reader {
                Ok(reader) => (Some(reader), None),
                Err(cause) => {
                    (None, Some(Entry { number: 0, place: "a file".into(), record: Err(cause) }))
                }
            };
            reader.into_iter().flatten().chain(failure)
        });
        let last = self.games.iter().map(|range| *range.end()).max().unwrap_or(u64::MAX);
        let numbered = (1..=last).zip(first.into_iter().flatten().chain(later));
        Ok(numbered.filter_map(move |(number, entry)| {
            let players = entry.record.as_ref().ok().map(|record| &record.players);
            self.wants(number, players, seen).then_some(Entry { number, ..entry })
        }))
    }

    /// A game that cannot be read has no `players`.
    pub fn wants(&self, number: u64, players: Option<&[String; 2]>, seen: &mut Seen) -> bool {
        seen.games = number;
        if !self.games.is_empty() && !self.games.iter().any(|range| range.contains(&number)) {
            return false;
        }
        let Some(players) = players.filter(|_| self.player.is_some()) else { return true };
        let names = players.iter().filter(|name| self.wants_player(name));
        seen.names.extend(names.clone().cloned());
        names.count() > 0
    }

    pub fn finish(&self, seen: Seen, mut tally: Tally) -> Result<()> {
        if seen.names.len() > 1 {
            let shown: Vec<&str> =
                seen.names.iter().take(NAMES_SHOWN).map(String::as_str).collect();
            let more = if shown.len() < seen.names.len() { "; ..." } else { "" };
            let count = seen.names.len();
            super::tell(&format!("note: --player fits {count} names: {}{more}", shown.join("; ")));
        }
        let starts = self.games.iter().map(|range| *range.start());
        if let Some(number) = starts.filter(|&first| first > seen.games).min() {
            tally.report(&anyhow!("there is no game {number}: the last is {}", seen.games));
        }
        let files: Vec<_> = self.files.iter().map(|file| file.display().to_string()).collect();
        ensure!(!tally.is_empty(), "no game in {} fits --games and --player", files.join(", "));
        tally.finish()
    }
}
