//! Games with the search's visits at each decision, and their file format.

use anyhow::{Context, Result};

use crate::container::{self, Format, Payload};
use crate::games::{Next, Outcomes, Playable};
use crate::learn::batch::Stored;

const VALUE_SCALE: f32 = 10_000.0;
/// The byte of a decision that holds the number of its targets also holds these.
const HAS_VALUE: u8 = 64;
const EXPLORED: u8 = 128;

/// A move, and what its player thought.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision<M> {
    pub played: M,
    /// The move is not the player's first choice.
    pub explored: bool,
    /// From -1 to 1, for the seat that decides.
    pub value: Option<f32>,
    /// What the policy should learn: moves with their weights. Empty after a cheap search.
    pub targets: Vec<(M, u8)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record<S: Playable> {
    pub start: S,
    /// The outcome of each chance, in order.
    pub outcomes: Vec<u8>,
    /// Each with the position before it, as its seat knew that.
    pub decisions: Vec<(S, Decision<S::Move>)>,
    /// Seat 0's.
    pub margin: i32,
}

/// Whoever settles the chances and makes the decisions of a game.
pub trait GameSource<S: Playable> {
    fn outcome(&mut self, possible: Outcomes) -> Result<u8>;

    fn decision(&mut self, view: &S) -> Result<Decision<S::Move>>;
}

impl<S: Playable> Record<S> {
    /// Plays a game to its end.
    pub fn of(start: S, source: &mut impl GameSource<S>) -> Result<Self> {
        let mut state = start;
        let mut outcomes = Vec::new();
        let mut decisions = Vec::new();
        loop {
            match state.next() {
                Next::Over(margin) => return Ok(Self { start, outcomes, decisions, margin }),
                Next::Chance(possible) => {
                    let outcome = source.outcome(possible)?;
                    state.reveal(outcome);
                    outcomes.push(outcome);
                }
                Next::Decision => {
                    let view = state.view();
                    let decision = source.decision(&view)?;
                    state.apply(decision.played);
                    decisions.push((view, decision));
                }
            }
        }
    }
}

impl<S: Playable> Stored for Record<S> {
    const FORMAT: Format = Format { name: "PUCT self-play", tag: *b"VSTS", version: 1 };
    const EXTENSION: &str = "visits";
    const GAMES_PER_FILE: u64 = 100;
    const GAME: Option<&str> = Some(S::GAME);

    fn read(payload: &mut Payload) -> Result<Self> {
        Self::of(payload.text()?.parse()?, payload)
    }

    /// The start as text; then, in the order of play, a byte for each chance, and for each decision
    /// its move, a count with the flags, any value, and two bytes for each target.
    fn write(&self, payload: &mut Vec<u8>) {
        container::append_text(payload, &self.start.to_string());
        let mut state = self.start;
        let mut outcomes = self.outcomes.iter().copied();
        let mut settle = |state: &mut S, payload: &mut Vec<u8>| {
            while let Next::Chance(_) = state.next()
                && let Some(outcome) = outcomes.next()
            {
                state.reveal(outcome);
                payload.push(outcome);
            }
        };
        settle(&mut state, payload);
        for (_, Decision { played, explored, value, targets }) in &self.decisions {
            let flags = u8::from(*explored) * EXPLORED + u8::from(value.is_some()) * HAS_VALUE;
            payload.extend([S::code(*played), targets.len() as u8 | flags]);
            payload.extend(
                value.iter().flat_map(|v| ((v * VALUE_SCALE).round() as i16).to_le_bytes()),
            );
            payload.extend(targets.iter().flat_map(|&(target, weight)| [S::code(target), weight]));
            state.apply(*played);
            settle(&mut state, payload);
        }
    }
}

impl<S: Playable> GameSource<S> for Payload<'_> {
    fn outcome(&mut self, possible: Outcomes) -> Result<u8> {
        Some(self.byte()?).filter(|&read| possible.contains(read)).context("an impossible card")
    }

    fn decision(&mut self, view: &S) -> Result<Decision<S::Move>> {
        let moves = view.moves();
        let named =
            |code| moves.iter().copied().find(|&m| S::code(m) == code).context("an illegal move");
        let [played, count] = self.array()?;
        let value = (count & HAS_VALUE != 0).then(|| self.i16()).transpose()?;
        let targets = (0..count % HAS_VALUE).map(|_| Ok((named(self.byte()?)?, self.byte()?)));
        Ok(Decision {
            played: named(played)?,
            explored: count & EXPLORED != 0,
            value: value.map(|value| f32::from(value) / VALUE_SCALE),
            targets: targets.collect::<Result<_>>()?,
        })
    }
}
