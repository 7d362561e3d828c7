//! What the drills store: a card for each position that has been asked, and the user's mistakes.
//!
//! Both are kept by the canonical position and not by its study. So editing, renaming or deleting a
//! repertoire loses no progress.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::card::{Card, Moment, Rating};
use crate::games::othello::{History, Position};
use crate::records::{Reader, Record};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    version: u32,
    cards: BTreeMap<String, Card>,
    mistakes: BTreeMap<String, Mistake>,
}

/// A position from a game of the user's that they want to drill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    /// The game up to the position: a transcript, after its board if that is not the usual start.
    pub game: String,
    /// The study that it was found in.
    pub origin: String,
}

impl Mistake {
    pub fn history(&self) -> Result<History> {
        let entry = Reader::from_bytes("", self.game.as_str())?.next().context("it has no game")?;
        let Record { history, .. } = entry.into_record()?;
        Ok(history)
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { version: VERSION, cards: BTreeMap::new(), mistakes: BTreeMap::new() }
    }
}

fn key(position: Position) -> String {
    position.canonical().to_string()
}

impl Progress {
    pub fn read(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        let Versioned { version } = serde_json::from_str(text)?;
        ensure!(version == VERSION, "it has version {version}, and this Reluca knows {VERSION}");
        Ok(serde_json::from_str(text)?)
    }

    pub fn card(&self, position: Position) -> Option<&Card> {
        self.cards.get(&key(position))
    }

    /// How many positions were asked for the first time on this day.
    pub fn begun_on(&self, day: u32) -> usize {
        self.cards.values().filter(|card| card.first_day == day).count()
    }

    /// Records an answer, and gives the days until the position is due. An answer to a position
    /// that is not due changes nothing, so a request that is sent twice counts once.
    pub fn record(&mut self, position: Position, rating: Rating, now: Moment) -> Result<u32> {
        let card = match self.card(position) {
            Some(card) if card.due_day > now.day => *card,
            before => Card::after(before, rating, now)?,
        };
        self.cards.insert(key(position), card);
        Ok(card.due_day - now.day)
    }

    /// Each mistake with its canonical position.
    pub fn mistakes(&self) -> impl Iterator<Item = (Position, &Mistake)> {
        self.mistakes.iter().filter_map(|(key, mistake)| Some((key.parse().ok()?, mistake)))
    }

    /// Tells whether the position was new.
    pub fn add_mistake(&mut self, position: Position, mistake: Mistake) -> bool {
        let count = self.mistakes.len();
        self.mistakes.entry(key(position)).or_insert(mistake);
        self.mistakes.len() > count
    }

    /// Its card stays, in case the position is added again.
    pub fn remove_mistake(&mut self, position: Position) {
        self.mistakes.remove(&key(position));
    }

    /// Adds the progress of another device. Of two cards for one position, the later counts.
    pub fn merge(&mut self, other: &Self) {
        for (key, card) in &other.cards {
            let own = self.cards.entry(key.clone()).or_insert(*card);
            if card.answered > own.answered {
                *own = *card;
            }
        }
        for (key, mistake) in &other.mistakes {
            self.mistakes.entry(key.clone()).or_insert_with(|| mistake.clone());
        }
    }
}
