//! What a file says about a game besides its moves. Every format's fields go by PGN's names here.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ending::{Cause, Ending};
use super::{Record, Unsupported, require_size_8};

/// These describe the start, which a record holds as a position.
const START_TAGS: [&str; 4] = ["FEN", "SetUp", "Size", "BoardSize"];
/// An XOT game begins with so many moves that were drawn from a list.
const XOT_MOVES: u32 = 8;

/// A name and its value, such as `Round` and `3`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tag {
    /// Letters, digits and underscores, beginning with a letter.
    pub name: String,
    /// Any text.
    pub value: String,
}

impl Tag {
    /// The value loses any spaces at its ends.
    pub fn new(name: &str, value: &str) -> Self {
        Self { name: name.to_owned(), value: value.trim().to_owned() }
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether it says something. PGN writes `?` or `????.??.??` for what is unknown.
    pub(super) fn is_known(&self) -> bool {
        let is_placeholder =
            self.value.starts_with('?') && self.value.chars().all(|glyph| "?.".contains(glyph));
        !self.value.is_empty() && !is_placeholder
    }

    pub(super) fn check_name(&self) -> Result<()> {
        let name = &self.name;
        let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(is_name_character);
        ensure!(is_word, "'{name:.20}' cannot be the name of a tag");
        Ok(())
    }
}

pub fn is_name_character(glyph: char) -> bool {
    glyph.is_alphanumeric() || matches!(glyph, '_' | '-')
}

pub fn find<'a>(tags: &'a [Tag], name: &str) -> Option<&'a str> {
    tags.iter().find(|tag| tag.is_named(name) && tag.is_known()).map(|tag| tag.value.as_str())
}

/// About as many as they take in a file.
pub fn bytes(tags: &[Tag]) -> usize {
    tags.iter().map(|tag| tag.name.len() + tag.value.len() + 6).sum()
}

/// Why the game ended, if the tags say that it was not by counting discs.
pub fn cause(tags: &[Tag]) -> Option<Cause> {
    find(tags, "Termination").and_then(Cause::named)
}

/// Skips a game whose tags say that it has another board or other rules.
pub fn require_othello(tags: &[Tag]) -> Result<()> {
    require_size_8(find(tags, "Size").or(find(tags, "BoardSize")).unwrap_or("8"))?;
    if find(tags, "Variant").is_some_and(|variant| variant.to_lowercase().contains("anti")) {
        return Err(Unsupported::anti());
    }
    Ok(())
}

impl Record {
    /// Takes the names, the result and all else from `tags`. The moves must have been played.
    pub(super) fn set_tags(&mut self, mut tags: Vec<Tag>) -> Result<()> {
        require_othello(&tags)?;
        let text = |name| find(&tags, name).unwrap_or_default().to_owned();
        self.players = [text("Black"), text("White")];
        self.event = text("Event");
        self.date = text("Date");
        let result = text("Result");
        let cause = cause(&tags);

        let has_field = |tag: &Tag| {
            let fields = ["Black", "White", "Event", "Date", "Result"];
            let is_plain_cause = tag.is_named("Termination")
                && cause.is_some_and(|cause| tag.value == cause.termination());
            is_plain_cause || fields.iter().chain(&START_TAGS).any(|name| tag.is_named(name))
        };
        tags.retain(|tag| !has_field(tag) && !tag.value.is_empty());
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        self.other_tags = tags;

        match Ending::read(&result) {
            Ok(ending) => self.state(ending.map(|ending| ending.through(cause.or(ending.cause)))),
            Err(unknown) => {
                self.doubt_result(&unknown);
                Ok(())
            }
        }
    }

    pub(super) fn doubt_result(&mut self, unknown: &anyhow::Error) {
        self.doubt = Some(format!("{unknown}, so it is left out"));
    }

    /// All that is known of the game, by PGN's names.
    pub(crate) fn tags(&self) -> Vec<Tag> {
        let ending = self.ending();
        let cause = ending.and_then(|ending| ending.cause);
        let mut tags = vec![
            Tag::new("Event", &self.event),
            Tag::new("Date", &self.date),
            Tag::new("Black", &self.players[0]),
            Tag::new("White", &self.players[1]),
        ];
        tags.extend(ending.map(|ending| Tag::new("Result", &ending.pgn_text())));
        // The file's own words for the cause stay as long as they fit the result.
        let own_words_fit = self::cause(&self.other_tags) == cause;
        if !own_words_fit {
            tags.extend(cause.map(|cause| Tag::new("Termination", cause.termination())));
        }
        let others = self.other_tags.iter();
        tags.extend(others.filter(|tag| own_words_fit || !tag.is_named("Termination")).cloned());
        tags.retain(|tag| !tag.value.is_empty());
        tags
    }

    /// How many moves at the start were drawn by lot, as in a game that says it is XOT.
    pub fn drawn_moves(&self) -> u32 {
        if let Some(drawn) = self.drawn {
            return drawn;
        }
        let says_xot = |text: &str| {
            let mut words = text.split(|glyph: char| !glyph.is_alphabetic());
            words.any(|word| word.eq_ignore_ascii_case("xot"))
        };
        let names = ["Variant", "Opening", "GameName", "Rules"];
        let mut labels = names.iter().filter_map(|name| find(&self.other_tags, name));
        let is_xot = says_xot(&self.event) || labels.any(says_xot);
        if is_xot && self.has_standard_start() { XOT_MOVES } else { 0 }
    }
}
