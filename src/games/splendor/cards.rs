//! The ninety cards and the ten nobles. Their numbers are part of the notation.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use super::gems::{COLOURS, Gems};

pub const TIERS: usize = 3;
pub const NOBLE_POINTS: u8 = 3;
/// The first card of each tier, and the number of cards.
const TIER_STARTS: [u8; TIERS + 1] = [0, 40, 70, 90];

const W: u8 = 0;
const U: u8 = 1;
const G: u8 = 2;
const R: u8 = 3;
const K: u8 = 4;

/// The bonus, the points and the cost.
#[rustfmt::skip]
const FACES: [(u8, u8, [u8; COLOURS]); 90] = [
    (U, 0, [0, 0, 0, 0, 3]), (U, 0, [1, 0, 0, 0, 2]), // 0, 1
    (U, 0, [0, 0, 2, 0, 2]), (U, 0, [1, 0, 2, 2, 0]), // 2, 3
    (U, 0, [0, 1, 3, 1, 0]), (U, 0, [1, 0, 1, 1, 1]), // 4, 5
    (U, 0, [1, 0, 1, 2, 1]), (U, 1, [0, 0, 0, 4, 0]), // 6, 7
    (R, 0, [3, 0, 0, 0, 0]), (R, 0, [0, 2, 1, 0, 0]), // 8, 9
    (R, 0, [2, 0, 0, 2, 0]), (R, 0, [2, 0, 1, 0, 2]), // 10, 11
    (R, 0, [1, 0, 0, 1, 3]), (R, 0, [1, 1, 1, 0, 1]), // 12, 13
    (R, 0, [2, 1, 1, 0, 1]), (R, 1, [4, 0, 0, 0, 0]), // 14, 15
    (K, 0, [0, 0, 3, 0, 0]), (K, 0, [0, 0, 2, 1, 0]), // 16, 17
    (K, 0, [2, 0, 2, 0, 0]), (K, 0, [2, 2, 0, 1, 0]), // 18, 19
    (K, 0, [0, 0, 1, 3, 1]), (K, 0, [1, 1, 1, 1, 0]), // 20, 21
    (K, 0, [1, 2, 1, 1, 0]), (K, 1, [0, 4, 0, 0, 0]), // 22, 23
    (W, 0, [0, 3, 0, 0, 0]), (W, 0, [0, 0, 0, 2, 1]), // 24, 25
    (W, 0, [0, 2, 0, 0, 2]), (W, 0, [0, 2, 2, 0, 1]), // 26, 27
    (W, 0, [3, 1, 0, 0, 1]), (W, 0, [0, 1, 1, 1, 1]), // 28, 29
    (W, 0, [0, 1, 2, 1, 1]), (W, 1, [0, 0, 4, 0, 0]), // 30, 31
    (G, 0, [0, 0, 0, 3, 0]), (G, 0, [2, 1, 0, 0, 0]), // 32, 33
    (G, 0, [0, 2, 0, 2, 0]), (G, 0, [0, 1, 0, 2, 2]), // 34, 35
    (G, 0, [1, 3, 1, 0, 0]), (G, 0, [1, 1, 0, 1, 1]), // 36, 37
    (G, 0, [1, 1, 0, 1, 2]), (G, 1, [0, 0, 0, 0, 4]), // 38, 39
    (U, 1, [0, 2, 2, 3, 0]), (U, 1, [0, 2, 3, 0, 3]), // 40, 41
    (U, 2, [0, 5, 0, 0, 0]), (U, 2, [5, 3, 0, 0, 0]), // 42, 43
    (U, 2, [2, 0, 0, 1, 4]), (U, 3, [0, 6, 0, 0, 0]), // 44, 45
    (R, 1, [2, 0, 0, 2, 3]), (R, 1, [0, 3, 0, 2, 3]), // 46, 47
    (R, 2, [0, 0, 0, 0, 5]), (R, 2, [3, 0, 0, 0, 5]), // 48, 49
    (R, 2, [1, 4, 2, 0, 0]), (R, 3, [0, 0, 0, 6, 0]), // 50, 51
    (K, 1, [3, 2, 2, 0, 0]), (K, 1, [3, 0, 3, 0, 2]), // 52, 53
    (K, 2, [5, 0, 0, 0, 0]), (K, 2, [0, 0, 5, 3, 0]), // 54, 55
    (K, 2, [0, 1, 4, 2, 0]), (K, 3, [0, 0, 0, 0, 6]), // 56, 57
    (W, 1, [0, 0, 3, 2, 2]), (W, 1, [2, 3, 0, 3, 0]), // 58, 59
    (W, 2, [0, 0, 0, 5, 0]), (W, 2, [0, 0, 0, 5, 3]), // 60, 61
    (W, 2, [0, 0, 1, 4, 2]), (W, 3, [6, 0, 0, 0, 0]), // 62, 63
    (G, 1, [2, 3, 0, 0, 2]), (G, 1, [3, 0, 2, 3, 0]), // 64, 65
    (G, 2, [0, 0, 5, 0, 0]), (G, 2, [0, 5, 3, 0, 0]), // 66, 67
    (G, 2, [4, 2, 0, 0, 1]), (G, 3, [0, 0, 6, 0, 0]), // 68, 69
    (U, 3, [3, 0, 3, 3, 5]), (U, 4, [7, 0, 0, 0, 0]), // 70, 71
    (U, 4, [6, 3, 0, 0, 3]), (U, 5, [7, 3, 0, 0, 0]), // 72, 73
    (R, 3, [3, 5, 3, 0, 3]), (R, 4, [0, 0, 7, 0, 0]), // 74, 75
    (R, 4, [0, 3, 6, 3, 0]), (R, 5, [0, 0, 7, 3, 0]), // 76, 77
    (K, 3, [3, 3, 5, 3, 0]), (K, 4, [0, 0, 0, 7, 0]), // 78, 79
    (K, 4, [0, 0, 3, 6, 3]), (K, 5, [0, 0, 0, 7, 3]), // 80, 81
    (W, 3, [0, 3, 3, 5, 3]), (W, 4, [0, 0, 0, 0, 7]), // 82, 83
    (W, 4, [3, 0, 0, 3, 6]), (W, 5, [3, 0, 0, 0, 7]), // 84, 85
    (G, 3, [5, 3, 0, 3, 3]), (G, 4, [0, 7, 0, 0, 0]), // 86, 87
    (G, 4, [3, 6, 3, 0, 0]), (G, 5, [0, 7, 3, 0, 0]), // 88, 89
];

/// The bonuses that each noble asks for.
const NOBLES: [[u8; COLOURS]; 10] = [
    [0, 0, 4, 4, 0],
    [0, 0, 0, 4, 4],
    [0, 4, 4, 0, 0],
    [4, 0, 0, 0, 4],
    [4, 4, 0, 0, 0],
    [3, 0, 0, 3, 3],
    [3, 3, 3, 0, 0],
    [0, 0, 3, 3, 3],
    [0, 3, 3, 3, 0],
    [3, 3, 0, 0, 3],
];

static COSTS: [Gems; FACES.len()] = {
    let mut costs = [Gems::NONE; FACES.len()];
    let mut card = 0;
    while card < FACES.len() {
        costs[card] = Gems::new(FACES[card].2, 0);
        card += 1;
    }
    costs
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(super) u8);

impl Card {
    /// A bit for each card of `tier`. Tiers count from 0, except in text.
    pub const fn tier_set(tier: usize) -> u128 {
        (1 << TIER_STARTS[tier + 1]) - (1 << TIER_STARTS[tier])
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn bit(self) -> u128 {
        1 << self.0
    }

    pub const fn tier(self) -> usize {
        (self.0 >= TIER_STARTS[1]) as usize + (self.0 >= TIER_STARTS[2]) as usize
    }

    pub const fn bonus(self) -> usize {
        FACES[self.0 as usize].0 as usize
    }

    pub const fn points(self) -> u8 {
        FACES[self.0 as usize].1
    }

    pub const fn cost(self) -> Gems {
        COSTS[self.0 as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Noble(pub(super) u8);

impl Noble {
    pub const COUNT: u8 = NOBLES.len() as u8;

    /// The nobles whose bits are set.
    pub fn all_in(mut set: u16) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let lowest = (set != 0).then(|| Self(set.trailing_zeros() as u8))?;
            set &= set - 1;
            Some(lowest)
        })
    }

    pub const fn bit(self) -> u16 {
        1 << self.0
    }

    pub const fn needs(self) -> Gems {
        Gems::new(NOBLES[self.0 as usize], 0)
    }
}

/// The number in a name such as `C42`.
fn numbered(text: &str, letter: char, numbers: std::ops::Range<u8>) -> Option<u8> {
    let digits = text.strip_prefix([letter, letter.to_ascii_lowercase()])?;
    digits.parse().ok().filter(|number| numbers.contains(number) && !digits.starts_with('+'))
}

/// `L1` to `L3`.
pub fn parse_tier(text: &str) -> Result<usize> {
    let number = numbered(text, 'L', 1..TIERS as u8 + 1);
    Ok(usize::from(number.with_context(|| format!("'{text:.20}' is not a tier (L1 to L3)"))?) - 1)
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "C{}", self.0)
    }
}

impl FromStr for Card {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = numbered(text, 'C', 0..TIER_STARTS[TIERS]);
        number.map(Self).with_context(|| format!("'{text:.20}' is not a card (C0 to C89)"))
    }
}

impl fmt::Display for Noble {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "N{}", self.0)
    }
}

impl FromStr for Noble {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = numbered(text, 'N', 0..Self::COUNT);
        number.map(Self).with_context(|| format!("'{text:.20}' is not a noble (N0 to N9)"))
    }
}
