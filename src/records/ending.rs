//! What a file says of a game's result, where the board does not tell it.

use std::cmp::Ordering;

use crate::games::othello::Color;

/// Why a game was not decided by counting discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Resignation,
    Time,
    Forfeit,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Resignation => "resignation",
            Self::Time => "time",
            Self::Forfeit => "forfeit",
        }
    }

    /// From a letter, as in `W+R` and `:t`, or from a word or phrase.
    pub fn named(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase() {
            text if text == "r" || text.contains("resign") => Some(Self::Resignation),
            text if text == "t" || text.contains("time") => Some(Self::Time),
            text if text == "f" || text.contains("forfeit") => Some(Self::Forfeit),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// Black's, if it is known.
    pub margin: Option<i32>,
    pub cause: Option<Cause>,
}

impl Ending {
    pub fn by_margin(margin: i32) -> Self {
        let winner = match margin.cmp(&0) {
            Ordering::Greater => Some(Color::Black),
            Ordering::Equal => None,
            Ordering::Less => Some(Color::White),
        };
        Self { winner, margin: Some(margin), cause: None }
    }

    pub fn won_by(winner: Color) -> Self {
        Self { winner: Some(winner), margin: None, cause: None }
    }

    pub fn through(self, cause: Option<Cause>) -> Self {
        Self { cause, ..self }
    }

    /// As SGF has it: `B+12`, `W+R`, `W+` or `0`.
    pub fn text(self) -> String {
        match (self.winner, self.cause, self.margin) {
            (Some(winner), Some(cause), _) => {
                format!("{winner:.1}+{}", cause.name()[..1].to_ascii_uppercase())
            }
            (Some(winner), None, None) => format!("{winner:.1}+"),
            (_, _, margin) => Color::result_text(margin.unwrap_or(0)),
        }
    }
}
