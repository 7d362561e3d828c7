//! The rules of the games, and what the arena and PUCT need to know of one.

pub mod othello;
pub mod splendor;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use anyhow::{Error, Result};
use arrayvec::ArrayVec;
use rand::RngExt;

use crate::random::Rng;

/// The moves of one decision. No position of either game has more.
pub type Moves<M> = ArrayVec<M, 64>;

/// What must happen next in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The seat whose turn it is chooses a move.
    Decision,
    /// One of these outcomes comes, and all are equally likely.
    Chance(Outcomes),
    /// The game has ended, with this winning margin for seat 0.
    Over(i32),
}

/// A set of numbers below 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcomes(pub u128);

impl Outcomes {
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn contains(self, outcome: u8) -> bool {
        outcome < 128 && self.0 >> outcome & 1 == 1
    }

    pub fn without(self, outcome: u8) -> Self {
        Self(self.0 & !(1 << outcome))
    }

    /// In rising order.
    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }

    /// Any one of the set, which must not be empty.
    pub fn draw(self, rng: &mut Rng) -> u8 {
        let skipped = rng.random_range(0..self.count());
        (0..skipped).fold(self.0, |rest, _| rest & (rest - 1)).trailing_zeros() as u8
    }
}

/// A position of a two-player game. It holds nothing of the future: chance is left undecided.
pub trait State: Copy + PartialEq + Send + Sync + 'static {
    type Move: Copy + Eq + Debug + Display + Send + Sync;

    /// Whose turn it is. Seat 0 is the first player.
    fn seat(&self) -> usize;

    fn next(&self) -> Next;

    /// At a decision: at least one.
    fn moves(&self) -> Moves<Self::Move>;

    /// Plays one of [`Self::moves`].
    fn play(&mut self, legal: Self::Move);

    /// Whether a legal move turns up a card at once.
    fn draws(&self, _legal: Self::Move) -> bool {
        false
    }

    /// Settles a chance with one of its outcomes.
    fn reveal(&mut self, outcome: u8);

    /// The position without what is hidden from the seat that must decide.
    fn view(&self) -> Self;

    /// A count that never falls as the game goes on.
    fn progress(&self) -> u32;

    fn after(mut self, legal: Self::Move) -> Self {
        self.play(legal);
        self
    }

    fn revealed(mut self, outcome: u8) -> Self {
        self.reveal(outcome);
        self
    }
}

/// A position whose games can be started and stored.
pub trait Recorded: State + Display + FromStr<Err = Error> {
    /// As the `game` option spells it.
    const GAME: &str;

    fn start(rng: &mut Rng) -> Self;

    /// Tells a move from the others of its position. Stored games depend on it.
    fn code(legal: Self::Move) -> u8;
}

/// A two-player game in progress, as its referee sees it.
pub trait Game: Clone + Send + Sync {
    type Move: Copy + Display;
    type State: Recorded<Move = Self::Move>;

    /// The seat that must decide next.
    fn seat(&self) -> usize;

    /// The position as that seat knows it.
    fn view(&self) -> Self::State;

    /// Empty only when the game is over.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The pass, when the side to move has nothing else.
    fn forced_pass(&self) -> Option<Self::Move>;

    /// Plays a move, or says why it is illegal.
    fn advance(&mut self, wanted: Self::Move) -> Result<()>;

    /// Seat 0's winning margin, once the game is over.
    fn margin(&self) -> Option<i32>;

    /// Whether the game was stopped as a draw because it would not end.
    fn is_endless(&self) -> bool {
        false
    }

    /// The whole game as one line of text.
    fn notation(&self) -> String;
}

/// Turns a value for `seat` into one for seat 0, or back.
pub fn sign(seat: usize) -> f32 {
    if seat == 0 { 1.0 } else { -1.0 }
}
