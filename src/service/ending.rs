//! How a game ended, in the words that the page shows.

use serde::{Deserialize, Serialize};

use super::position::Side;
use crate::records::{self, Cause};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ending {
    /// Null for a draw.
    pub winner: Option<Side>,
    /// Black's margin, if it is known. Empty squares count for the winner.
    pub margin: Option<i32>,
    /// `resignation`, `time` or `forfeit`, if the discs did not decide.
    pub cause: Option<String>,
    /// Such as `Black wins 64-0`.
    pub text: String,
}

impl From<records::Ending> for Ending {
    fn from(ending: records::Ending) -> Self {
        let records::Ending { winner, margin, cause, .. } = ending;
        let how = match (cause, margin) {
            (Some(Cause::Time), _) => " on time".to_owned(),
            (Some(cause), _) => format!(" by {}", cause.name()),
            (None, Some(margin)) => {
                let winners_discs = (64 + margin.abs()) / 2;
                format!(" {winners_discs}\u{2013}{}", 64 - winners_discs)
            }
            (None, None) => String::new(),
        };
        let text = match winner {
            Some(winner) => format!("{winner} wins{how}"),
            None => format!("Drawn{how}"),
        };
        let cause = cause.map(|cause| cause.name().to_owned());
        Self { winner: winner.map(Side::from), margin, cause, text }
    }
}

impl From<&Ending> for records::Ending {
    fn from(ending: &Ending) -> Self {
        Self {
            winner: ending.winner.map(Into::into),
            margin: ending.margin.map(|margin| margin.clamp(-64, 64)),
            cause: ending.cause.as_deref().and_then(Cause::named),
        }
    }
}
