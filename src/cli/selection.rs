//! Which games of its files a command takes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::batch::Tally;
use super::choice::choice;
use super::input;
use super::messages::tell;
use crate::explore::{Filter, NameFilter};
use crate::games::othello::Color;
use crate::records::{self, FileEntry, Reader, Record};

/// The most names in the note that `--player` fits several.
const NAMES_SHOWN: usize = 10;
const COLORS: &[(&str, Color, &str)] = &[("black", Color::Black, ""), ("white", Color::White, "")];

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("people").args(["player", "opponent"]).multiple(true)))]
pub struct Selection {
    /// Games in any format, folders of them, or a transcript itself; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Only the games with these numbers, such as 3 or 1,5-8; they count on through the files
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = parse_range)]
    games: Vec<RangeInclusive<u64>>,
    /// Only the games of players whose names contain these words, in any order
    #[arg(long, value_name = "NAME")]
    player: Option<NameFilter>,
    /// Only the games against players whose names contain these words
    #[arg(long, value_name = "NAME")]
    opponent: Option<NameFilter>,
    /// Only the games in which --player has this colour, and --opponent the other
    #[arg(long, alias = "colour", value_parser = choice(COLORS), ignore_case = true, requires = "people")]
    color: Option<Color>,
    /// Only the games of events whose names contain these words
    #[arg(long, value_name = "NAME")]
    event: Option<NameFilter>,
    /// Only the games of these years, such as 2024, 2015-2024 or 2015-
    #[arg(long, alias = "years", value_name = "YEARS", value_parser = parse_years, allow_hyphen_values = true)]
    year: Option<RangeInclusive<u32>>,
}

/// What was met on the way through the files.
#[derive(Default)]
pub struct Seen {
    games: u64,
    /// The command had enough before the end of its files.
    pub stopped_early: bool,
    /// Games that would fit, but that have no year for `--year`.
    undated: u64,
    /// The names that `--player` has fitted.
    names: BTreeSet<String>,
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.trim().parse()?..=last.trim().parse()?;
    ensure!(*range.start() > 0 && !range.is_empty(), "games count upwards from 1");
    Ok(range)
}

fn parse_years(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let year =
        |text: &str, open| if text.trim().is_empty() { Ok(open) } else { text.trim().parse() };
    let years = year(first, 1000)?..=year(last, 9999)?;
    ensure!(
        *years.start() >= 1000 && !years.is_empty(),
        "years have four digits, and count upwards"
    );
    Ok(years)
}

impl Selection {
    pub fn filter(&self) -> Filter {
        Filter {
            player: self.player.clone(),
            opponent: self.opponent.clone(),
            color: self.color,
            event: self.event.clone(),
            years: self.year.clone(),
        }
    }

    /// The files, with those of each folder. The one that the command prints to is left out.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = records::with_folders_opened(&self.files)?;
        paths.retain(|path| !input::is_output(path));
        Ok(paths)
    }

    /// A game that cannot be read may be a wanted one, so it is kept and reported.
    pub fn entries(&self, seen: &mut Seen) -> Result<impl Iterator<Item = FileEntry> + Send> {
        let mut readers = self.paths()?.into_iter().map(|file| input::open_argument(&file));
        let first = readers.next().transpose()?;
        let entries = first.into_iter().flatten().chain(readers.flat_map(entries_or_failure));
        let last = self.games.iter().map(|range| *range.end()).max().unwrap_or(u64::MAX);
        let filter = self.filter();
        Ok((1..=last).zip(entries).filter_map(move |(number, entry)| {
            let is_wanted = self.wants_number(number, seen)
                && entry.record.as_ref().map_or(true, |record| admits(&filter, record, seen));
            is_wanted.then_some(FileEntry { number, ..entry })
        }))
    }

    /// For a game of Splendor, which has only names. One that cannot be read has no `players`.
    pub fn wants(&self, number: u64, players: Option<&[String; 2]>, seen: &mut Seen) -> bool {
        let as_record =
            |players: &[String; 2]| Record { players: players.clone(), ..Record::default() };
        self.wants_number(number, seen)
            && players.is_none_or(|players| admits(&self.filter(), &as_record(players), seen))
    }

    fn wants_number(&self, number: u64, seen: &mut Seen) -> bool {
        seen.games = number;
        self.games.is_empty() || self.games.iter().any(|range| range.contains(&number))
    }

    /// Tells the user what they may not expect, and fails if a game did or if there was none.
    pub fn finish(&self, seen: Seen, mut tally: Tally) -> Result<()> {
        if seen.names.len() > 1 {
            let shown: Vec<&str> =
                seen.names.iter().take(NAMES_SHOWN).map(String::as_str).collect();
            let more = if shown.len() < seen.names.len() { "; ..." } else { "" };
            let count = seen.names.len();
            tell(&format!("note: --player fits {count} names: {}{more}", shown.join("; ")));
        }
        if seen.undated > 0 {
            tell(&format!("note: left out {} without a year", seen.undated));
        }
        let starts = self.games.iter().map(|range| *range.start());
        if let Some(number) = starts.filter(|&first| first > seen.games).min()
            && !seen.stopped_early
        {
            tally.report(&anyhow!("there is no game {number}: the last is {}", seen.games));
        }
        let files: Vec<_> = self.files.iter().map(|file| file.display().to_string()).collect();
        ensure!(!tally.is_empty(), "no game in {} fits {}", files.join(", "), self.given_flags());
        tally.finish()
    }

    fn given_flags(&self) -> String {
        let flags = [
            ("--games", !self.games.is_empty()),
            ("--player", self.player.is_some()),
            ("--opponent", self.opponent.is_some()),
            ("--color", self.color.is_some()),
            ("--event", self.event.is_some()),
            ("--year", self.year.is_some()),
        ];
        let given: Vec<&str> =
            flags.iter().filter(|(_, is_given)| *is_given).map(|(flag, _)| *flag).collect();
        given.join(" and ")
    }
}

/// A file that cannot be opened counts as one bad game.
fn entries_or_failure(reader: Result<Reader>) -> impl Iterator<Item = FileEntry> {
    let (reader, failure) = match reader {
        Ok(reader) => (Some(reader), None),
        Err(cause) => {
            (None, Some(FileEntry { number: 0, place: "a file".into(), record: Err(cause) }))
        }
    };
    reader.into_iter().flatten().chain(failure)
}

fn admits(filter: &Filter, record: &Record, seen: &mut Seen) -> bool {
    if filter.years.is_some() && record.year().is_none() {
        let in_any_year = Filter { years: None, ..filter.clone() };
        seen.undated += u64::from(in_any_year.admits(record));
    }
    let is_admitted = filter.admits(record);
    if is_admitted {
        seen.names.extend(filter.sides(record).map(|color| record.players[color as usize].clone()));
    }
    is_admitted
}
