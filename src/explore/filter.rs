//! Which games count.

use std::ops::RangeInclusive;

use crate::games::othello::Color;
use crate::records::Record;

/// Fits the names that contain all its words, whatever the order, case and accents.
#[derive(Clone, Debug)]
pub struct NameFilter(Vec<String>);

/// Without case and accents.
pub fn searchable(name: &str) -> String {
    deunicode::deunicode(&name.to_lowercase()).to_lowercase()
}

impl From<&str> for NameFilter {
    fn from(words: &str) -> Self {
        Self(searchable(words).split([' ', ',']).map(String::from).collect())
    }
}

impl NameFilter {
    pub fn fits(&self, name: &str) -> bool {
        self.fits_searchable(&searchable(name))
    }

    pub fn fits_searchable(&self, text: &str) -> bool {
        self.0.iter().all(|word| text.contains(word))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub player: Option<NameFilter>,
    /// That player's.
    pub color: Option<Color>,
    pub years: Option<RangeInclusive<u32>>,
}

impl Filter {
    pub fn admits(&self, game: &Record) -> bool {
        let is_in_time = self
            .years
            .as_ref()
            .is_none_or(|years| game.year().is_some_and(|year| years.contains(&year)));
        is_in_time && (self.player.is_none() || self.sides(game).next().is_some())
    }

    /// Those that the player has in the game.
    pub fn sides(&self, game: &Record) -> impl Iterator<Item = Color> {
        let is_theirs =
            |name: &String| self.player.as_ref().is_some_and(|player| player.fits(name));
        self.colors().filter(move |&color| is_theirs(&game.players[color as usize]))
    }

    pub fn colors(&self) -> impl Iterator<Item = Color> {
        [Color::Black, Color::White]
            .into_iter()
            .filter(|&color| self.color.is_none_or(|its| its == color))
    }
}
