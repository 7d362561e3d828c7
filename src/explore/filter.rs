//! Selects games by their players, their event and their year.

use std::ops::RangeInclusive;

use crate::games::othello::Color;
use crate::records::Record;

/// Fits the names that contain all its words, whatever the order, case and accents.
#[derive(Clone, Debug)]
pub struct NameFilter(Vec<String>);

/// The text in lower case and without accents, as it is compared.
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
    /// The player on the other side.
    pub opponent: Option<NameFilter>,
    /// The colour of `player`, so not that of `opponent`.
    pub color: Option<Color>,
    pub event: Option<NameFilter>,
    pub years: Option<RangeInclusive<u32>>,
}

impl Filter {
    pub fn admits(&self, game: &Record) -> bool {
        let is_in =
            |years: &RangeInclusive<u32>| game.year().is_some_and(|year| years.contains(&year));
        self.years.as_ref().is_none_or(is_in)
            && self.event.as_ref().is_none_or(|event| event.fits(&game.event))
            && self.colors().any(|color| self.admits_side(&game.players, color))
    }

    /// The colours that the player has in the game. There are none if no player is named.
    pub fn sides(&self, game: &Record) -> impl Iterator<Item = Color> {
        self.colors()
            .filter(|&color| self.player.is_some() && self.admits_side(&game.players, color))
    }

    /// Whether the one of `players` who has `color` fits, with that colour and that opponent.
    pub fn admits_side(&self, players: &[String; 2], color: Color) -> bool {
        let fits = |wanted: &Option<NameFilter>, color: Color| {
            wanted.as_ref().is_none_or(|wanted| wanted.fits(&players[color as usize]))
        };
        self.color.is_none_or(|wanted| wanted == color)
            && fits(&self.player, color)
            && fits(&self.opponent, color.opponent())
    }

    /// The colours that the player may have.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        let both = [Color::Black, Color::White].into_iter();
        both.filter(|&color| self.color.is_none_or(|wanted| wanted == color))
    }
}
