//! How well one position is known, and when it is asked again. The scheduler is FSRS.

use anyhow::Result;
use fsrs::{FSRS, MemoryState};
use serde::{Deserialize, Serialize};

/// A position comes back when the chance of remembering it has fallen to this.
const RETENTION: f32 = 0.9;

/// The time, as the user's device has it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Moment {
    /// Days since 1970, counted in the user's time zone.
    pub day: u32,
    /// Milliseconds since 1970.
    pub milliseconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rating {
    /// The move was not found.
    Again,
    /// It was found, but not at the first try.
    Hard,
    Good,
}

/// The record of a position that has been asked at least once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Card {
    /// The days that it takes for the chance of remembering to fall to 90%.
    stability: f32,
    /// From 1 to 10.
    difficulty: f32,
    pub first_day: u32,
    pub last_day: u32,
    pub due_day: u32,
    /// The time of the last answer, in milliseconds since 1970.
    pub answered: u64,
}

impl Card {
    /// The card after an answer. A position that was not found stays due.
    pub fn after(before: Option<&Self>, rating: Rating, now: Moment) -> Result<Self> {
        let memory = before
            .map(|card| MemoryState { stability: card.stability, difficulty: card.difficulty });
        let days_elapsed = before.map_or(0, |card| now.day.saturating_sub(card.last_day));
        let states = FSRS::default().next_states(memory, RETENTION, days_elapsed)?;
        let state = match rating {
            Rating::Again => states.again,
            Rating::Hard => states.hard,
            Rating::Good => states.good,
        };
        let days = match rating {
            Rating::Again => 0,
            _ => (state.interval.round() as u32).max(1),
        };
        Ok(Self {
            stability: state.memory.stability,
            difficulty: state.memory.difficulty,
            first_day: before.map_or(now.day, |card| card.first_day),
            last_day: now.day,
            due_day: now.day.saturating_add(days),
            answered: now.milliseconds,
        })
    }
}
