//! The games that were loaded: those of the command line, and those that tabs have brought.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use crate::explore::{ArchivedGame, NameFilter, searchable};
use crate::games::othello::names;
use crate::jobs::lock;
use crate::records::Record;

/// The most games that tabs may have brought. Beyond it, the oldest files go.
pub const MAX_BROUGHT: usize = 150_000;

/// The games of one file, or of the command line.
#[derive(Default)]
pub struct Shelf {
    pub games: Vec<ArchivedGame>,
    /// For each game, the words by which it can be found.
    words: Vec<Box<str>>,
}

impl Shelf {
    /// The games that have all the words of `search`, if there is one.
    pub fn mentioning(&self, search: Option<&NameFilter>) -> impl Iterator<Item = &ArchivedGame> {
        let fits = move |words: &str| search.is_none_or(|it| it.fits_searchable(words));
        self.games
            .iter()
            .zip(&self.words)
            .filter_map(move |(game, words)| fits(words).then_some(game))
    }
}

impl Extend<Record> for Shelf {
    fn extend<I: IntoIterator<Item = Record>>(&mut self, records: I) {
        for record in records {
            let [black, white] = &record.players;
            let opening = names::of_game(&record.history).unwrap_or_default();
            let words = format!("{black} {white} {} {} {opening}", record.event, record.date);
            self.words.push(searchable(&words).into());
            self.games
                .push(ArchivedGame::new(Record { number: self.games.len() as u64 + 1, ..record }));
        }
    }
}

pub struct Shelves {
    /// Every tab has it, as number 0.
    pub first: Arc<Shelf>,
    /// Each with its number, oldest first.
    brought: Mutex<VecDeque<(u32, Arc<Shelf>)>>,
}

impl Shelves {
    pub fn new(first: Shelf) -> Self {
        Self { first: Arc::new(first), brought: Mutex::default() }
    }

    /// Gives its number.
    pub fn add(&self, shelf: Shelf) -> Result<u32> {
        ensure!(
            shelf.games.len() <= MAX_BROUGHT,
            "it has over {MAX_BROUGHT} games; name it after `reluca board` instead"
        );
        let mut brought = lock(&self.brought);
        let number = brought.back().map_or(1, |(latest, _)| latest + 1);
        brought.push_back((number, Arc::new(shelf)));
        while brought.iter().map(|(_, shelf)| shelf.games.len()).sum::<usize>() > MAX_BROUGHT {
            brought.pop_front();
        }
        Ok(number)
    }

    /// Those of these numbers that are still there, newest first, and last the first.
    pub fn of_tab(&self, numbers: &[u32]) -> Vec<(u32, Arc<Shelf>)> {
        let brought = lock(&self.brought);
        let kept = brought.iter().rev().filter(|(number, _)| numbers.contains(number));
        kept.cloned().chain([(0, self.first.clone())]).collect()
    }
}
