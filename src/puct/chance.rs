//! How a visit to a chance node picks its outcome.

use std::fmt;

use rand::RngExt;

use crate::games::Outcomes;
use crate::random::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refill {
    /// Every visit draws anew from all outcomes.
    Independent,
    /// No outcome comes twice until all have come once.
    Distinct,
    /// Independent, but the first visit after either of the two likeliest moves that lead to a
    /// chance evaluates several outcomes.
    Bundle {
        /// For moves at fewer plies from the root than this.
        plies: u32,
        /// Whether the network gets them in one batch. It changes only the time.
        batched: bool,
    },
    /// Visits take turns among a few outcomes.
    Capped {
        outcomes: u8,
        /// One more outcome joins at this many visits, the next at four times as many, then at
        /// nine times, and so on.
        widen: Option<u32>,
    },
}

impl Refill {
    /// The outcomes in a bundle.
    pub const BUNDLE_SIZE: u32 = 8;
    /// The moves of a node that get a bundle.
    pub const BUNDLED_MOVES: usize = 2;
}

/// The draws of one search.
pub struct ChanceSampler {
    refill: Refill,
    rng: Rng,
    /// Stands for the imagined deck orders of capped draws.
    orders: u64,
}

impl ChanceSampler {
    pub fn new(refill: Refill, mut rng: Rng) -> Self {
        Self { refill, orders: rng.random(), rng }
    }

    /// `visited` has each outcome that the node has drawn before, with its visits.
    pub fn draw(&mut self, all: Outcomes, visited: impl Iterator<Item = (u8, u32)>) -> u8 {
        match self.refill {
            Refill::Independent | Refill::Bundle { .. } => all.draw(&mut self.rng),
            Refill::Distinct => {
                let fresh = visited.fold(all, |rest, (outcome, _)| rest.without(outcome));
                if fresh.count() > 0 { fresh } else { all }.draw(&mut self.rng)
            }
            Refill::Capped { outcomes, widen } => {
                let mut fresh = all;
                let mut visits = 0;
                let mut least = None;
                for (outcome, count) in visited {
                    (fresh, visits) = (fresh.without(outcome), visits + count);
                    // Ties must not go by the outcome's number, which would favour some cards.
                    let turn = (count, self.place(0, outcome), outcome);
                    least = least.filter(|&earlier| earlier < turn).or(Some(turn));
                }
                let drawn = all.count() - fresh.count();
                let extra = u64::from((drawn + 1).saturating_sub(outcomes.into()));
                let widens =
                    widen.is_some_and(|at| u64::from(visits) >= u64::from(at) * extra * extra);
                let fresh = if extra == 0 || widens { fresh } else { Outcomes::default() };
                let new = fresh.iter().min_by_key(|&outcome| self.place(drawn, outcome));
                new.or(least.map(|(_, _, outcome)| outcome)).unwrap_or_default()
            }
        }
    }

    /// Up to `count` different outcomes.
    pub fn bundle(&mut self, mut rest: Outcomes, count: u32) -> impl Iterator<Item = u8> {
        (0..count.min(rest.count())).map(move |_| {
            let outcome = rest.draw(&mut self.rng);
            rest = rest.without(outcome);
            outcome
        })
    }

    /// An outcome's place in an imagined deck order. Every node takes its first outcome from one
    /// order, its second from another, and so on. Rival moves then meet the same cards, and luck
    /// cancels when they are compared.
    fn place(&self, order: u32, outcome: u8) -> u64 {
        let mix = |x: u64| (x ^ x >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(mix(mix(self.orders ^ (u64::from(order) << 8 | u64::from(outcome)))))
    }
}

/// As a SPEC says it, after `refill=`.
impl fmt::Display for Refill {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Independent => write!(out, "iid"),
            Self::Distinct => write!(out, "distinct"),
            Self::Bundle { .. } => write!(out, "bundle"),
            Self::Capped { outcomes, widen } => {
                let widen = widen.map_or("none".into(), |visits| visits.to_string());
                write!(out, "capped,outcomes={outcomes},widen={widen}")
            }
        }
    }
}
