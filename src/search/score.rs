//! What a position is worth, with its unit.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

/// Inside PVS, values are bare integers in hundredths of a disc.
pub const DISC: i32 = 100;
/// The value of a wipe-out.
pub const WIN: i32 = 64 * DISC;

/// The worth of a position to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// The final margin under perfect play.
    Exact {
        /// Empty squares go to the winner.
        discs: i32,
    },
    /// A proved win or loss.
    Decided {
        /// For a win the margin is this or larger, and for a loss this or smaller.
        discs: i32,
    },
    /// PVS's estimate of the final margin.
    Estimate {
        /// The margin in hundredths of a disc.
        hundredths: i32,
    },
    /// A win, draw or loss that a selective search to the end of the game has found, but not proved.
    Likely {
        /// For a win the margin is probably this or larger, and for a loss this or smaller.
        discs: i32,
        /// The confidence of that search.
        percent: u32,
    },
    /// A search was stopped when it knew that its move is the best so far, but not by how much.
    AtLeast {
        /// The estimate of the margin is this many hundredths of a disc or more.
        hundredths: i32,
    },
    /// PUCT's estimate of the result.
    Chance {
        /// From -1000 for a sure loss to 1000 for a sure win.
        thousandths: i32,
        /// The game is over.
        certain: bool,
    },
}

/// The side on which a number limits the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// The value is this number or more.
    Lower,
    /// The value is this number or less.
    Upper,
}

impl Score {
    /// Tells whether [`Self::discs`] is only a bound on the margin.
    pub fn bound(self) -> Option<Bound> {
        match self {
            Self::Decided { discs } | Self::Likely { discs, .. } => match discs.cmp(&0) {
                Ordering::Greater => Some(Bound::Lower),
                Ordering::Equal => None,
                Ordering::Less => Some(Bound::Upper),
            },
            Self::AtLeast { .. } => Some(Bound::Lower),
            Self::Exact { .. } | Self::Estimate { .. } | Self::Chance { .. } => None,
        }
    }

    /// The margin or a bound on it, unless this is a score of PUCT.
    pub fn discs(self) -> Option<f64> {
        let is_margin = !matches!(self, Self::Chance { .. });
        is_margin.then(|| f64::from(self.value()) / f64::from(DISC))
    }

    /// From 0 to 1, with a draw as half a win, if this is a score of PUCT.
    pub fn win_chance(self) -> Option<f64> {
        let Self::Chance { thousandths, .. } = self else { return None };
        Some(f64::from(thousandths + 1000) / 2000.0)
    }

    /// Whether this is the result under perfect play.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact { .. } | Self::Chance { certain: true, .. })
    }

    /// The `value` of the protocols and the log: hundredths of a disc, or PUCT's thousandths.
    pub(crate) fn value(self) -> i32 {
        match self {
            Self::Exact { discs } | Self::Decided { discs } | Self::Likely { discs, .. } => {
                discs * DISC
            }
            Self::Estimate { hundredths } | Self::AtLeast { hundredths } => hundredths,
            Self::Chance { thousandths, .. } => thousandths,
        }
    }

    /// The discs of a proved margin, or of a proved bound on it.
    pub(crate) fn proved(self) -> Option<i32> {
        match self {
            Self::Exact { discs } | Self::Decided { discs } => Some(discs),
            _ => None,
        }
    }
}

/// In discs, of which only a proved number is whole, or as a chance in percent.
impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&match *self {
            Self::Exact { discs } => format!("{discs:+} exact"),
            Self::Decided { discs: discs @ 1.. } => format!("{discs:+} or more"),
            Self::Decided { discs } => format!("{discs:+} or less"),
            Self::Estimate { hundredths } => format!("{:+.2}", f64::from(hundredths) / 100.0),
            Self::Likely { discs, percent } => match discs.cmp(&0) {
                Ordering::Greater => format!("probably a win ({percent}%)"),
                Ordering::Equal => format!("probably a draw ({percent}%)"),
                Ordering::Less => format!("probably a loss ({percent}%)"),
            },
            Self::AtLeast { hundredths } => {
                format!("{:+.2} or more", f64::from(hundredths) / 100.0)
            }
            Self::Chance { thousandths, .. } => {
                format!("{:.1}%", f64::from(thousandths + 1000) / 20.0)
            }
        })
    }
}
