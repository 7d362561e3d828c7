//! The players that the first networks learn from.

use anyhow::{Context, Result};

use crate::engine::Engine;
use crate::games::{Playable, State};
use crate::search::{Limits, Query};

const PVS_LIMITS: Limits = Limits { depth: Some(4), endgame: 10, nodes: None, time: None };
/// A lead of this many discs is taken to be worth 0.5.
const HALF_WON_DISCS: f32 = 5.0;

/// A move, and its value from -1 to 1 if the teacher has one.
pub type Advice<M> = (M, Option<f32>);
pub type Teacher<S> = Box<dyn FnMut(&S) -> Advice<<S as State>::Move>>;

/// A teacher for one game: PVS in Othello, and elsewhere the first of the game's rules.
pub fn teacher<S: Playable>() -> Result<Teacher<S>> {
    if S::OTHELLO.is_none() {
        let &(_, rule) = S::RULES.first().context("this game has no teacher")?;
        return Ok(Box::new(move |view| (rule(view), None)));
    }
    pvs(PVS_LIMITS)
}

/// Perfect play in Othello from this many empty squares, and no advice before.
pub fn solver<S: Playable>(empties: u32) -> Result<impl FnMut(&S) -> Option<Advice<S::Move>>> {
    let othello = S::OTHELLO.context("only Othello's endings can be solved")?;
    let mut solve = pvs(Limits { endgame: empties, ..PVS_LIMITS })?;
    Ok(move |view: &S| ((othello.position)(*view).board.empties() <= empties).then(|| solve(view)))
}

/// A margin of PVS as a value from -1 to 1. A proved margin tells the result for certain.
pub fn value_of_discs(discs: f32, is_proved: bool) -> f32 {
    if is_proved && discs != 0.0 {
        return discs.signum();
    }
    discs / (discs * discs + 3.0 * HALF_WON_DISCS * HALF_WON_DISCS).sqrt()
}

fn pvs<S: Playable>(limits: Limits) -> Result<Teacher<S>> {
    let mut engine = Engine::new("hash=1".parse()?)?;
    Ok(Box::new(move |view: &S| {
        let outcome = engine.answer(&Query::new(*view, limits).remembering());
        let discs = outcome.score().discs().unwrap_or(0.0) as f32;
        let value = value_of_discs(discs, outcome.score().proved().is_some());
        (outcome.lines[0].moves[0], Some(value))
    }))
}
