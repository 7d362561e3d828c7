//! Named values beside a game's moves: the columns of a table, the keys of JSON, and lines such as
//! `Black: Ann Lake`. All three use the same names.

use anyhow::{Result, bail};

use super::Record;
use super::ending::Ending;
use super::study::check_size;
use super::tags::{self, Tag};
use super::text_stream::narrowed;
use crate::games::othello::Color;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Moves,
    /// The position that the moves begin from.
    Start,
    /// A value that is kept as the tag of this name.
    Tag(&'static str),
    Result,
    Winner,
    Discs(Color),
    Notes,
}

impl Field {
    /// Case, spaces and punctuation do not matter: `Black player` is `black_player`.
    pub fn named(name: &str) -> Option<Self> {
        let mut name = narrowed(name).to_lowercase();
        name.retain(char::is_alphanumeric);
        for (word, color) in [("black", Color::Black), ("white", Color::White)] {
            if let Some(rest) = name.strip_prefix(word).or(name.strip_suffix(word)) {
                return Self::of_player(color, rest);
            }
        }
        Some(match name.as_str() {
            "moves" | "transcript" | "movelist" | "movesequence" | "sequence" | "gamemoves"
            | "gamerecord" | "kifu" | "coups" | "\u{68cb}\u{8b5c}" => Self::Moves,
            "start" | "position" | "startposition" | "board" | "fen" => Self::Start,
            "pb" | "noir" | "noirs" | "schwarz" | "\u{9ed2}" | "\u{9ed2}\u{756a}" => {
                Self::Tag("Black")
            }
            "pw" | "blanc" | "blancs" | "\u{767d}" | "\u{767d}\u{756a}" => Self::Tag("White"),
            "event" | "eventname" | "tournament" | "tournamentname" | "competition" | "tournoi"
            | "\u{5927}\u{4f1a}" => Self::Tag("Event"),
            "date" | "datetime" | "gamedate" | "dateplayed" | "played" | "playedat"
            | "playedon" | "created" | "createdat" | "timestamp" | "\u{65e5}\u{4ed8}" => {
                Self::Tag("Date")
            }
            "year" | "gameyear" => Self::Tag("Year"),
            "round" => Self::Tag("Round"),
            "site" | "place" => Self::Tag("Site"),
            "variant" => Self::Tag("Variant"),
            "opening" => Self::Tag("Opening"),
            "id" | "gameid" | "eothellogameid" => Self::Tag("GameId"),
            "termination" | "cause" => Self::Tag("Termination"),
            "result" | "score" | "finalscore" | "outcome" | "\u{7d50}\u{679c}" => Self::Result,
            "winner" => Self::Winner,
            "notes" | "note" | "comment" | "comments" | "memo" => Self::Notes,
            _ => return None,
        })
    }

    /// `rest` is what the name has besides the colour.
    fn of_player(color: Color, rest: &str) -> Option<Self> {
        let tag = |black, white| Self::Tag(if color == Color::Black { black } else { white });
        match rest {
            "" | "name" | "player" | "playername" | "user" | "username" => {
                Some(tag("Black", "White"))
            }
            "discs" | "disks" | "stones" | "score" | "count" => Some(Self::Discs(color)),
            "elo" | "rating" => Some(tag("BlackElo", "WhiteElo")),
            _ => None,
        }
    }
}

/// The values of one game. Where a field is given twice, the first counts.
#[derive(Default)]
pub struct Fields {
    pub tags: Vec<Tag>,
    result: String,
    winner: String,
    discs: [Option<u8>; 2],
    notes: String,
}

impl Fields {
    /// The moves and the start are the caller's to read.
    pub fn add(&mut self, field: Field, value: &str) {
        let value = value.trim();
        match field {
            _ if value.is_empty() => {}
            Field::Tag(name) if tags::find(&self.tags, name).is_none() => {
                self.tags.push(Tag::new(name, value));
            }
            Field::Result if self.result.is_empty() => self.result = value.to_owned(),
            Field::Winner => self.winner = value.to_owned(),
            Field::Discs(color) => self.discs[color as usize] = whole_number(value),
            Field::Notes => super::study::append_line(&mut self.notes, value),
            _ => {}
        }
    }

    /// Gives the values to a game whose moves have been played.
    pub fn apply(mut self, mut record: Record) -> Result<Record> {
        if tags::find(&self.tags, "Date").is_none()
            && let Some(year) = self.tags.iter_mut().find(|tag| tag.is_named("Year"))
        {
            year.name = "Date".into();
        }
        let cause = tags::cause(&self.tags);
        let mut notes = super::Node::default();
        notes.add_comment(&self.notes);
        check_size(&notes, &self.tags)?;
        if !self.notes.is_empty() {
            record.tree = Some(notes.into());
        }
        record.set_tags(std::mem::take(&mut self.tags))?;

        let understood = |ending: Result<Option<Ending>>, record: &mut Record| {
            ending.inspect_err(|unknown| record.doubt_result(unknown)).ok().flatten()
        };
        let result = understood(self.read_result(&record), &mut record);
        let winner = understood(self.read_winner(&record), &mut record);
        let stated = [result, self.count_discs(), winner];
        let mut stated = stated.iter().flatten();
        let Some(&first) = stated.next() else { return Ok(record) };
        let mut ending = first.through(first.cause.or(cause));
        for other in stated.filter(|other| other.winner != first.winner) {
            // After a loss on time, the discs may well favour the loser.
            if ending.cause.is_none() {
                bail!(
                    "the result is given both as {} and as {}",
                    first.pgn_text(),
                    other.pgn_text()
                );
            } else if result.is_none() {
                ending = other.through(cause);
            }
        }
        record.state(Some(ending))?;
        Ok(record)
    }

    /// A number without a sign may be Black's margin, Black's discs or Black's points. Only a
    /// finished board can tell which.
    fn read_result(&self, record: &Record) -> Result<Option<Ending>> {
        let text = self.result.as_str();
        let Ok(number) = text.replace(',', ".").parse::<f64>() else { return Ending::read(text) };
        let last = record.history.current();
        let Some(margin) = last.result() else {
            if text.starts_with(['+', '-']) && number.abs() != 1.0 {
                return Ending::read(text);
            }
            bail!("the result '{text:.20}' may be a margin, discs or points");
        };
        let discs = last.discs(Color::Black).count_ones() as i32;
        let readings = [margin, margin.abs(), (64 + margin) / 2, discs, margin.signum()];
        let points = f64::from(margin.signum() + 1) / 2.0;
        if readings.map(f64::from).contains(&number) || number == points {
            return Ok(Some(Ending::by_margin(margin)));
        }
        if number > 1.0 && !text.starts_with('+') {
            bail!("the result '{text:.20}' does not fit the board");
        }
        Ending::read(text)
    }

    /// A colour, a player's name, or 1 for Black and -1 for White.
    fn read_winner(&self, record: &Record) -> Result<Option<Ending>> {
        let text = self.winner.as_str();
        let [black, white] = record.players.each_ref().map(|name| !text.is_empty() && name == text);
        Ok(Some(match text.trim_end_matches(".0") {
            _ if black && white => return Ok(None),
            _ if black => Ending::won_by(Color::Black),
            _ if white => Ending::won_by(Color::White),
            "1" | "+1" => Ending::won_by(Color::Black),
            "-1" | "2" => Ending::won_by(Color::White),
            _ => return Ending::read(text),
        }))
    }

    /// Black's discs alone are out of 64, as in WTHOR.
    fn count_discs(&self) -> Option<Ending> {
        let [Some(black), white] = self.discs else { return None };
        let white = white.unwrap_or(64_u8.saturating_sub(black));
        if black == 0 && white == 0 { None } else { Ending::by_discs(black, white) }
    }
}

/// Spreadsheets may write `33.0`.
fn whole_number(text: &str) -> Option<u8> {
    text.trim_end_matches(".0").parse().ok()
}
