//! A count for each colour and for gold, packed so that one instruction works on all six.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

/// White, blue, green, red and black are 0 to 4.
pub const COLOURS: usize = 5;
pub const GOLD: usize = 5;
const LETTERS: [char; 6] = ['W', 'U', 'G', 'R', 'K', 'D'];

const ONES: u64 = 0x0101_0101_0101;
const HIGH_BITS: u64 = ONES << 7;

/// A byte for each count. Counts and their total stay below 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gems(u64);

impl Gems {
    pub const NONE: Self = Self(0);

    pub const fn new([white, blue, green, red, black]: [u8; COLOURS], gold: u8) -> Self {
        Self(u64::from_le_bytes([white, blue, green, red, black, gold, 0, 0]))
    }

    pub const fn of(colour: usize, count: u8) -> Self {
        Self((count as u64) << (8 * colour))
    }

    /// One of each colour whose bit is set.
    pub const fn of_set(colours: u8) -> Self {
        Self((colours as u64 & 0x1f).wrapping_mul(0x1020_4081) & ONES)
    }

    pub const fn get(self, colour: usize) -> u8 {
        (self.0 >> (8 * colour)) as u8
    }

    /// The counts, then two zeros.
    pub const fn bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub const fn total(self) -> u8 {
        (self.0.wrapping_mul(ONES) >> 40) as u8
    }

    pub const fn without_gold(self) -> Self {
        Self(self.0 & 0xff_ffff_ffff)
    }

    /// How far each count exceeds `other`'s.
    pub const fn beyond(self, other: Self) -> Self {
        let difference = (self.0 | HIGH_BITS) - other.0;
        let kept = difference & HIGH_BITS;
        Self(difference & (kept - (kept >> 7)))
    }

    /// The smaller of each two counts.
    pub const fn at_most(self, other: Self) -> Self {
        Self(self.0 - self.beyond(other).0)
    }

    pub const fn covers(self, other: Self) -> bool {
        other.beyond(self).0 == 0
    }

    /// A bit for each colour that is present. Gold has none.
    pub const fn colours(self) -> u8 {
        let present = self.at_most(Self(ONES)).without_gold().0;
        (present.wrapping_mul(0x01_0204_0810) >> 32) as u8 & 0x1f
    }

    /// With each colour's count moved `steps` colours on, round the five.
    pub const fn rotated(self, steps: usize) -> Self {
        let colours = self.without_gold().0;
        let moved = Self(colours << (8 * steps) | colours >> (8 * (COLOURS - steps)));
        Self(moved.without_gold().0 | (self.0 ^ colours))
    }
}

pub fn letter(colour: usize) -> char {
    LETTERS[colour]
}

pub fn colour_of(letter: char) -> Result<usize> {
    let colour = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter));
    colour.with_context(|| format!("'{letter}' is not a colour (W, U, G, R, K, or D for gold)"))
}

impl Add for Gems {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// The left side must cover the right.
impl Sub for Gems {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        debug_assert!(self.covers(other));
        Self(self.0 - other.0)
    }
}

impl AddAssign for Gems {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Gems {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// A letter for each gem: `WWKD`.
impl fmt::Display for Gems {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let letters = (0..=GOLD).flat_map(|c| std::iter::repeat_n(letter(c), self.get(c).into()));
        out.pad(&letters.collect::<String>())
    }
}

/// Each letter may have a count of one digit after it: `WWU` and `W2U1` are the same.
impl FromStr for Gems {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut gems = Self::NONE;
        let mut rest = text.chars().peekable();
        while let Some(letter) = rest.next() {
            let count = rest.next_if(char::is_ascii_digit).map_or(1, |digit| digit as u8 - b'0');
            gems += Self::of(colour_of(letter)?, count);
            ensure!(gems.total() <= 25, "'{text:.40}' is more than the 25 tokens of the game");
        }
        Ok(gems)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random;

    #[test]
    fn packed_arithmetic_agrees_with_counting() {
        let mut rng = random::stream(1, 0);
        for _ in 0..1000 {
            let mut counts = || -> [u8; 6] { std::array::from_fn(|_| rng.random_range(0..5)) };
            let a = counts();
            let b = counts();
            let pack = |counts: [u8; 6]| (0..6).fold(Gems::NONE, |g, c| g + Gems::of(c, counts[c]));
            let each = |count: &dyn Fn(usize) -> u8| pack(std::array::from_fn(count));
            assert_eq!(pack(a).total(), a.iter().sum::<u8>());
            assert_eq!(pack(a).beyond(pack(b)), each(&|c| a[c].saturating_sub(b[c])));
            assert_eq!(pack(a).at_most(pack(b)), each(&|c| a[c].min(b[c])));
            assert_eq!(Gems::of_set(pack(a).colours()), each(&|c| u8::from(c < 5 && a[c] > 0)));
            assert_eq!(pack(a).rotated(2), each(&|c| a[if c < 5 { (c + 3) % 5 } else { c }]));
            assert_eq!(pack(a).to_string().parse::<Gems>().unwrap(), pack(a));
        }
    }
}
