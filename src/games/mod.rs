//! The games. Each has a folder, in which its position is a [`State`], `Encoded`
//! and [`Playable`], and its table a [`Game`]. Nothing outside the folder is written for it.

pub mod features;
pub mod observation;
pub mod othello;
pub mod splendor;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use anyhow::{Context, bail};
use arrayvec::ArrayVec;
use rand::RngExt;

use crate::Error;
use crate::random::{self, Rng};

/// No position of either game has more legal moves.
pub const MAX_MOVES: usize = 64;

/// The moves of one decision.
pub type Moves<M> = ArrayVec<M, MAX_MOVES>;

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
    type Move: Copy + Eq + Debug + Display + Send + Sync + 'static;

    /// Whose turn it is. Seat 0 is the first player.
    fn seat(&self) -> usize;

    fn next(&self) -> Next;

    /// At a decision: at least one.
    fn moves(&self) -> Moves<Self::Move>;

    /// Plays one of [`Self::moves`].
    fn apply(&mut self, legal: Self::Move);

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
        self.apply(legal);
        self
    }

    fn revealed(mut self, outcome: u8) -> Self {
        self.reveal(outcome);
        self
    }
}

/// A position that an [`Engine`](crate::Engine) can search.
pub trait Playable:
    features::Encoded + observation::Observe + Display + FromStr<Err = Error>
{
    type Game: Game<State = Self, Move = Self::Move>;

    /// As the `game` option spells it.
    const GAME: &str;
    /// Players that follow fixed rules, by name. The first teaches the first network.
    const RULES: &[(&str, Rule<Self>)] = &[];
    /// PVS, the book, the game files, NBoard and GTP are for Othello alone, and reach it by this.
    const OTHELLO: Option<AsOthello<Self>> = None;

    fn start(rng: &mut Rng) -> Self;

    /// Tells a move from the others of its position. Stored games depend on it.
    fn code(legal: Self::Move) -> u8;

    fn horizon(&self) -> Horizon;

    /// In a game that is won on points.
    fn leading_points(&self) -> Option<u8> {
        None
    }
}

pub type Rule<S> = fn(&S) -> <S as State>::Move;

/// Shows generic code that its game is Othello. All four change nothing.
#[derive(Clone, Copy)]
pub struct AsOthello<S: Playable> {
    pub position: fn(S) -> othello::Position,
    pub history: fn(&S::Game) -> &othello::History,
    pub own_move: fn(othello::Move) -> S::Move,
    pub own_game: fn(othello::History) -> S::Game,
}

/// How much of a game is left, for sharing out a clock.
#[derive(Clone, Copy)]
pub enum Horizon {
    /// It can be solved once few enough squares are empty.
    Empties(u32),
    /// The mover has about this many, which all matter alike.
    Decisions(u32),
}

/// A two-player game in progress, as its referee sees it.
pub trait Game: Clone + Send + Sync + 'static {
    type Move: Copy + Display + FromStr<Err = Error> + Send;
    type State: Playable<Move = Self::Move, Game = Self>;

    /// Whether the start depends on a seed.
    const IS_DEALT: bool;

    fn begin(seed: u64) -> Self;

    fn starting_at(position: Self::State) -> Self;

    /// The moves in one word of a list, in a game whose moves may be written without spaces.
    fn split_word(word: &str) -> Vec<&str> {
        vec![word]
    }

    /// Follows one word of a list of moves. An error changes nothing.
    fn follow(&mut self, word: &str) -> Result<(), Error>;

    /// The game as the seat that must decide may be told it, in the words of UGI's `position`.
    fn ugi_position(&self) -> String;

    /// [`Self::view`], unless something must be settled before the seat can decide.
    fn ready_view(&self) -> Result<Self::State, Error> {
        Ok(self.view())
    }

    /// The seat that must decide next.
    fn seat(&self) -> usize;

    /// The position as that seat knows it.
    fn view(&self) -> Self::State;

    /// Empty only when the game is over.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The pass, when the side to move has nothing else.
    fn forced_pass(&self) -> Option<Self::Move>;

    /// Plays a move, or says why it is illegal.
    fn advance(&mut self, wanted: Self::Move) -> Result<(), Error>;

    /// Seat 0's winning margin, once the game is over.
    fn margin(&self) -> Option<i32>;

    /// Whether the game was stopped as a draw because it would not end.
    fn is_endless(&self) -> bool {
        false
    }

    /// The whole game as one line of text.
    fn notation(&self) -> String;
}

/// The game that the words of UGI's `position` give. `passing` sees it before each word of its moves.
pub fn read<T: Game>(
    text: &str,
    seed: Option<u64>,
    mut passing: impl FnMut(&T),
) -> anyhow::Result<T> {
    let mut words = text.split_whitespace();
    let start: Vec<&str> =
        words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
    let mut game = match &start[..] {
        [kind] if kind.eq_ignore_ascii_case("startpos") => T::begin(seed.unwrap_or(0)),
        [kind, seed] if kind.eq_ignore_ascii_case("seed") && T::IS_DEALT => {
            let number = seed.parse().ok().filter(|&number| number <= i64::MAX as u64);
            T::begin(number.with_context(|| {
                format!("seed: '{seed:.40}' is not a whole number from 0 to {}", i64::MAX)
            })?)
        }
        [kind, fields @ ..] if kind.eq_ignore_ascii_case("fen") => {
            T::starting_at(fields.join(" ").parse()?)
        }
        _ if T::IS_DEALT => bail!("the form is: position startpos|seed N|fen FIELDS [moves ...]"),
        _ => bail!("the form is: position startpos|fen BOARD MOVER [moves ...]"),
    };
    for (word, number) in words.flat_map(T::split_word).zip(1..) {
        passing(&game);
        game.follow(word).with_context(|| format!("move {number}"))?;
    }
    Ok(game)
}

/// The positions in which the players of one random game decide, each as its mover knows it.
pub fn random_decisions<S: Playable>(seed: u64) -> Vec<S> {
    let rng = &mut random::stream(seed, 0);
    let mut state = S::start(rng);
    let mut decisions = Vec::new();
    loop {
        match state.next() {
            Next::Over(_) => return decisions,
            Next::Chance(outcomes) => state.reveal(outcomes.draw(rng)),
            Next::Decision => {
                decisions.push(state.view());
                let moves = state.moves();
                state.apply(moves[rng.random_range(0..moves.len())]);
            }
        }
    }
}

/// Turns a value for `seat` into one for seat 0, or back.
pub fn sign(seat: usize) -> f32 {
    if seat == 0 { 1.0 } else { -1.0 }
}
