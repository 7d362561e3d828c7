//! Games with the search's visits at each decision, and their file format.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::games::{Next, Outcomes, Recorded};
use crate::weights::{self, Format, Payload};

const FORMAT: Format = Format { name: "PUCT self-play", tag: *b"VSTS", version: 1 };
pub const EXTENSION: &str = "visits";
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
pub struct Record<S: Recorded> {
    pub start: S,
    /// The outcome of each chance, in order.
    pub outcomes: Vec<u8>,
    /// Each with the position before it, as its seat knew that.
    pub decisions: Vec<(S, Decision<S::Move>)>,
    /// Seat 0's.
    pub margin: i32,
}

/// Whoever settles the chances and makes the decisions of a game.
pub trait Course<S: Recorded> {
    fn outcome(&mut self, possible: Outcomes) -> Result<u8>;

    fn decision(&mut self, view: &S) -> Result<Decision<S::Move>>;
}

impl<S: Recorded> Record<S> {
    /// Plays a game to its end.
    pub fn of(start: S, course: &mut impl Course<S>) -> Result<Self> {
        let (mut state, mut outcomes, mut decisions) = (start, Vec::new(), Vec::new());
        loop {
            match state.next() {
                Next::Over(margin) => return Ok(Self { start, outcomes, decisions, margin }),
                Next::Chance(possible) => {
                    let outcome = course.outcome(possible)?;
                    state.reveal(outcome);
                    outcomes.push(outcome);
                }
                Next::Decision => {
                    let view = state.view();
                    let decision = course.decision(&view)?;
                    state.play(decision.played);
                    decisions.push((view, decision));
                }
            }
        }
    }

    /// The start as text; then, in the order of play, a byte for each chance, and for each decision
    /// its move, a count with the flags, any value, and two bytes for each target.
    fn write(&self, payload: &mut Vec<u8>) {
        write_text(payload, &self.start.to_string());
        let (mut state, mut outcomes) = (self.start, self.outcomes.iter().copied());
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
            state.play(*played);
            settle(&mut state, payload);
        }
    }
}

impl<S: Recorded> Course<S> for Payload<'_> {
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

fn write_text(payload: &mut Vec<u8>, text: &str) {
    payload.extend((text.len() as u64).to_le_bytes());
    payload.extend(text.as_bytes());
}

fn read_text(payload: &mut Payload) -> Result<String> {
    let length = payload.u64()?.try_into()?;
    Ok(String::from_utf8_lossy(payload.bytes(length)?).into_owned())
}

/// The content of one file.
#[derive(Debug, PartialEq)]
pub struct Batch<S: Recorded> {
    /// The settings that played the games.
    pub origin: String,
    pub games: Vec<Record<S>>,
}

impl<S: Recorded> Batch<S> {
    /// The game's name and the origin, each behind its 64-bit length; then the games.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut payload = Vec::new();
        write_text(&mut payload, S::GAME);
        write_text(&mut payload, &self.origin);
        self.games.iter().for_each(|game| game.write(&mut payload));
        FORMAT.save(path, &payload)
    }

    pub fn load(path: &Path) -> Result<Self> {
        weights::load(path, |file| {
            let mut payload = FORMAT.open(file)?;
            let game = read_text(&mut payload)?;
            ensure!(game == S::GAME, "these are games of {game:.20}, not of {}", S::GAME);
            let (origin, mut games) = (read_text(&mut payload)?, Vec::new());
            while !payload.is_empty() {
                let start = read_text(&mut payload).and_then(|text| text.parse());
                let game = start.and_then(|start| Record::of(start, &mut payload));
                games.push(game.with_context(|| format!("game {}", games.len() + 1))?);
            }
            Ok(Self { origin, games })
        })
    }
}
