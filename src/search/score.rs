//! What a position is worth, with its unit.

use std::fmt;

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
        /// The margin is this or larger.
        discs: i32,
    },
    /// PVS's estimate of the final margin.
    Estimate {
        /// Of a disc.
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

impl Score {
    /// The margin, unless this is a score of PUCT.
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
            Self::Exact { discs } | Self::Decided { discs } => discs * DISC,
            Self::Estimate { hundredths } => hundredths,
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
            Self::Chance { thousandths, .. } => {
                format!("{:.1}%", f64::from(thousandths + 1000) / 20.0)
            }
        })
    }
}
