//! What a file says of a game's result, where the board does not tell it.

use std::cmp::Ordering;

use anyhow::{Context, Result, bail};

use super::{Record, tags};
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

    /// The value of PGN's tag `Termination`.
    pub fn termination(self) -> &'static str {
        if self == Self::Time { "time forfeit" } else { self.name() }
    }

    /// From a letter, as in `W+R` and `:t`, or from a word or phrase.
    pub fn named(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let forfeits = ["forfeit", "abandon", "disconnect", "infraction", "illegal", "adjudicat"];
        if text == "r" || text.contains("resign") {
            Some(Self::Resignation)
        } else if text == "t" || text.contains("time") {
            Some(Self::Time)
        } else if text == "f" || forfeits.iter().any(|word| text.contains(word)) {
            Some(Self::Forfeit)
        } else {
            None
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

    /// As PGN has it: Black's discs and White's, or `1-0` where they are unknown.
    pub fn pgn_text(self) -> String {
        match (self.margin, self.winner) {
            (Some(margin), _) => {
                // An odd margin, as after a resignation, leaves one square to nobody.
                let white = (64 - margin) / 2;
                format!("{}-{white}", white + margin)
            }
            (None, Some(Color::Black)) => "1-0".into(),
            (None, _) => "0-1".into(),
        }
    }

    /// Reads a result as any format has it: `33-31`, `0-1`, `B+12.00`, `W+R`, `-2`, `draw` or
    /// `black`. It is `None` for a game without one, as in `*` or `Void`.
    pub fn read(text: &str) -> Result<Option<Self>> {
        let plain = super::text_stream::narrowed(text).trim().to_lowercase();
        let plain = plain.replace(['\u{2013}', '\u{2212}', ':'], "-");
        if ["", "*", "?", "-", "0-0", "void", "unknown", "unfinished"].contains(&plain.as_str()) {
            return Ok(None);
        }
        let ending = Self::read_plain(&plain);
        ending.map(Some).with_context(|| format!("the result '{text:.20}' is not understood"))
    }

    fn read_plain(text: &str) -> Option<Self> {
        if ["draw", "drawn", "tie", "jigo", "d", "="].contains(&text) {
            return Some(Self::by_margin(0));
        }
        if let Some(margin) = read_margin(text) {
            return Some(Self::by_margin(margin));
        }
        let (first, rest) = text.split_once(['+', ' ']).unwrap_or((text, ""));
        if let Ok(winner) = first.parse::<Color>() {
            let cause = Cause::named(rest);
            let is_win = rest.is_empty() || rest.starts_with("win") || rest.starts_with("won");
            return match read_margin(rest) {
                Some(margin) => Some(Self::by_margin(winner.sign() * margin)),
                None if is_win || text.contains('+') => Some(Self::won_by(winner).through(cause)),
                None => None,
            };
        }
        let (black, rest) = text.split_once('-')?;
        let rest = rest.trim_start();
        let (white, remark) = rest.split_once(' ').unwrap_or((rest, ""));
        let ending = match (black.trim(), white) {
            ("1", "0") => Self::won_by(Color::Black),
            ("0", "1") => Self::won_by(Color::White),
            ("1/2", "1/2") | ("\u{bd}", "\u{bd}") | ("0.5", "0.5") => Self::by_margin(0),
            (black, white) => Self::by_discs(black.parse().ok()?, white.parse().ok()?)?,
        };
        Some(ending.through(Cause::named(remark)))
    }

    /// `None` if the board cannot hold that many.
    pub fn by_discs(black: u8, white: u8) -> Option<Self> {
        let margin = i32::from(black) - i32::from(white);
        (black.saturating_add(white) <= 64).then(|| Self::by_margin(margin))
    }
}

/// A number of discs, which may have decimals. Half a disc, as komi gives, still wins.
fn read_margin(text: &str) -> Option<i32> {
    let margin: f64 = text.trim().replace(',', ".").parse().ok()?;
    (margin.abs() <= 64.0).then(|| margin.round() as i32)
}

impl Record {
    /// Keeps the result that a file gives, where the board does not tell it. Call it after the last
    /// move. A finished game that is said to have another winner, for no cause, is refused.
    pub(super) fn state(&mut self, stated: Option<Ending>) -> Result<()> {
        let Some(stated) = stated else { return Ok(()) };
        if stated.margin.is_some_and(|margin| margin.abs() > 64) {
            // Edax writes -127 for a game without a result.
            return Ok(());
        }
        let last = self.history.current();
        let Some(counted) = last.result().map(Ending::by_margin) else {
            self.stated = Some(stated);
            return Ok(());
        };
        if stated.cause.is_some() {
            self.stated = Some(stated);
            return Ok(());
        }
        // Some count the empty squares for the winner, as we do, and some leave them out.
        let [black, white] = [Color::Black, Color::White].map(|side| last.discs(side).count_ones());
        let margins = [None, counted.margin, Some(black as i32 - white as i32)];
        let agrees = stated.winner == counted.winner && margins.contains(&stated.margin);
        if agrees || self.has_komi() {
            return Ok(());
        }
        let contradiction = format!(
            "the result is given as {}, but the board ends {black}-{white}",
            stated.pgn_text()
        );
        if stated.winner != counted.winner {
            bail!("{contradiction}: correct it, or add its cause, such as a loss on time");
        }
        self.doubt = Some(format!("{contradiction}; the board's count is used"));
        Ok(())
    }

    /// With komi, one side is given discs, so the result is not meant to be that of the board.
    fn has_komi(&self) -> bool {
        let komi = tags::find(&self.other_tags, "Komi").and_then(|komi| komi.parse::<f64>().ok());
        komi.is_some_and(|komi| komi != 0.0)
    }
}
