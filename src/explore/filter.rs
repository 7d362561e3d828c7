//! Which games count.

use std::ops::RangeInclusive;

use crate::games::othello::Color;
use crate::records::Record;

/// Fits the names that contain all its words, whatever the order, case and accents.
#[derive(Clone, Debug)]
pub struct NameFilter(Vec<String>);

fn folded(name: &str) -> String {
    deunicode::deunicode(&name.to_lowercase()).to_lowercase()
}

impl From<&str> for NameFilter {
    fn from(words: &str) -> Self {
        Self(folded(words).split([' ', ',']).map(String::from).collect())
    }
}

impl NameFilter {
    pub fn fits(&self, name: &str) -> bool {
        let name = folded(name);
        self.0.iter().all(|word| name.contains(word))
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
        let plays = |player: &NameFilter| {
            self.colors().any(|color| player.fits(&game.players[color as usize]))
        };
        is_in_time && self.player.as_ref().is_none_or(plays)
    }

    pub fn colors(&self) -> impl Iterator<Item = Color> {
        [Color::Black, Color::White]
            .into_iter()
            .filter(|&color| self.color.is_none_or(|its| its == color))
    }
}
