//! The players that the first networks learn from.

use anyhow::Result;

use crate::arena::openings::Opens;
use crate::engine::options::Options;
use crate::engine::pace::Paced;
use crate::games::{State, othello, splendor};
use crate::puct::features::Encoded;
use crate::pvs::{Pvs, Query};
use crate::search::Limits;

const PVS_LIMITS: Limits = Limits { depth: Some(4), endgame: 10, nodes: None, time: None };
/// A lead of this many discs is taken to be worth 0.5.
const HALF_WON_DISCS: f32 = 5.0;

/// A move, and its value from -1 to 1 if the teacher has one.
pub type Advice<M> = (M, Option<f32>);
pub type Teacher<S> = Box<dyn FnMut(&S) -> Advice<<S as State>::Move>>;

/// A game that the whole pipeline can run on.
pub trait Taught: Encoded + Paced {
    type Game: Opens<State = Self, Move = Self::Move>;

    /// A teacher for one game.
    fn teacher() -> Result<Teacher<Self>>;
}

impl Taught for splendor::Position {
    type Game = splendor::Table;

    fn teacher() -> Result<Teacher<Self>> {
        Ok(Box::new(|view| (splendor::rule_based::teacher(view), None)))
    }
}

impl Taught for othello::Position {
    type Game = othello::History;

    fn teacher() -> Result<Teacher<Self>> {
        let mut pvs = Pvs::new(Options { hash: 1, ..Options::default() }.settings()?)?;
        Ok(Box::new(move |view| {
            let outcome = pvs.answer(&Query::new(view.board, PVS_LIMITS));
            let discs = outcome.score().discs() as f32;
            let value = match outcome.score().is_exact() {
                true => outcome.score().value().signum() as f32,
                false => discs / (discs * discs + 3.0 * HALF_WON_DISCS * HALF_WON_DISCS).sqrt(),
            };
            (outcome.best_move().unwrap_or(othello::Move::Pass), Some(value))
        }))
    }
}
