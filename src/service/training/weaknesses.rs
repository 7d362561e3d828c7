//! `weaknesses`: the user's repeated mistakes, and their losses by phase over time.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::games::othello::Position;
use crate::review::weaknesses::{RepeatedMistake, Trend, Weaknesses};
use crate::service::event::{Event, Progress};
use crate::service::position::read_othello;
use crate::service::practice::grading::Comparison;
use crate::service::{Job, Service, own_games};

/// Every game is reviewed at this one level, so that their losses can be compared.
const LEVEL: u32 = 8;
/// Only so many of the latest games count.
const MAX_GAMES: usize = 300;
const LISTED_MISTAKES: usize = 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WeaknessesRequest {
    /// The user's name in games from elsewhere. It may be empty.
    player: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WeaknessesProgress {
    /// The share of the games that has been reviewed, from 0 to 1.
    done: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WeaknessesReport {
    /// The level of the reviews.
    level: u32,
    trend: Trend,
    repeated: Vec<RepeatedMistake>,
}

pub fn find(
    request: WeaknessesRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<WeaknessesReport> {
    let mut games = own_games::find(&request.player, service)?;
    games.sort_by_key(|game| game.record.year());
    let games = &games[games.len().saturating_sub(MAX_GAMES)..];
    let mut options = service.options.clone();
    options.set_level(Some(LEVEL));
    let limits = options.review_limits();

    let stop = job.stop;
    let mut weaknesses = Weaknesses::default();
    for (index, game) in games.iter().enumerate() {
        let done = index as f64 / games.len() as f64;
        job.sink.send(Event::Progress(Progress::Weaknesses(WeaknessesProgress { done })));
        let review = job.engine()?.review_within(&game.record, limits, stop)?;
        ensure!(!stop.is_raised(), "the reviews were cancelled");
        weaknesses.add(&review, game.color);
    }

    // Those reviews were quick, so a position is named only if a full search agrees.
    let mut repeated = Vec::new();
    for mut mistake in weaknesses.repeated().into_iter().take(LISTED_MISTAKES) {
        let position = read_othello(&mistake.position)?.current();
        let mut is_confirmed = true;
        for played in &mistake.played {
            let comparison = Comparison::new(position, played, service, job)?;
            is_confirmed &= !comparison.is_near_best();
            mistake.best = comparison.best_name();
        }
        if is_confirmed {
            repeated.push(mistake);
        }
    }
    Ok(WeaknessesReport { level: LEVEL, trend: weaknesses.trend(), repeated })
}
