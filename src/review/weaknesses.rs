//! What many reviews of one player have in common: repeated mistakes, and losses by phase over time.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::effort::DEFAULT_ENDGAME;
use super::report::discs;
use super::verdict::{Review, Verdict};
use crate::games::Game;
use crate::games::othello::{Color, Position, Symmetry};
use crate::search::DISC;

pub const PHASES: [&str; 3] = ["opening", "midgame", "endgame"];
/// The opening lasts while more squares than this are empty.
const MIDGAME_EMPTIES: u32 = 40;
/// A move that loses more than this went wrong.
const TOLERATED_LOSS: i32 = 2 * DISC;
/// A point of the trend is the mean of one in so many of all the games, and of at most
/// [`LONGEST_WINDOW`].
const WINDOWS: usize = 5;
const LONGEST_WINDOW: usize = 20;

/// An index into [`PHASES`].
pub fn phase_of(position: Position) -> usize {
    match position.board.empties() {
        0..=DEFAULT_ENDGAME => 2,
        empties if empties <= MIDGAME_EMPTIES => 1,
        _ => 0,
    }
}

#[derive(Default)]
pub struct Weaknesses {
    games: Vec<GameLosses>,
    /// By the canonical position.
    mistakes: HashMap<Position, Mistakes>,
}

struct GameLosses {
    date: String,
    /// The year, the month and the day, as far as they are known.
    day: Vec<u32>,
    /// In discs, for each phase in which the player moved.
    losses: [Option<f64>; 3],
}

/// The mistakes in one position.
struct Mistakes {
    /// The position as the first of them had it.
    position: Position,
    report: RepeatedMistake,
}

/// A position in which the player went wrong, in the orientation of the first such game.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RepeatedMistake {
    /// The moves that led to it in that game.
    pub position: String,
    /// The number of the move.
    pub number: u32,
    /// The wrong moves, each once.
    pub played: Vec<String>,
    pub best: String,
    pub times: u32,
    /// The discs lost here in all games.
    pub loss: f64,
}

/// The discs lost in each phase, from the earliest game to the latest.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trend {
    /// Each point is the mean of its game and those before it, this many at most.
    pub window: usize,
    pub points: Vec<TrendPoint>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrendPoint {
    pub date: String,
    /// In the opening, the midgame and the endgame. It is null if none of the games came so far.
    pub losses: [Option<f64>; 3],
}

impl Weaknesses {
    pub fn add(&mut self, review: &Review, color: Color) {
        let mut losses = [None; 3];
        for verdict in review.moves_of(color) {
            *losses[phase_of(verdict.before)].get_or_insert(0.0) += discs(verdict.loss);
            if verdict.loss > TOLERATED_LOSS {
                self.add_mistake(review, verdict);
            }
        }
        let record = &review.record;
        self.games.push(GameLosses { date: record.date.clone(), day: record.day(), losses });
    }

    fn add_mistake(&mut self, review: &Review, verdict: &Verdict) {
        let first_time = || {
            let mut game = review.record.history.clone();
            game.truncate(game.positions().take_while(|&at| at != verdict.before).count());
            let report = RepeatedMistake {
                position: game.notation(),
                number: verdict.number,
                played: Vec::new(),
                best: verdict.best.to_string(),
                times: 0,
                loss: 0.0,
            };
            Mistakes { position: verdict.before, report }
        };
        let Mistakes { position, report } =
            self.mistakes.entry(verdict.before.canonical()).or_insert_with(first_time);
        let symmetry = Symmetry::between(verdict.before.board, position.board);
        let played = symmetry.apply_to(verdict.played).to_string();
        if !report.played.contains(&played) {
            report.played.push(played);
        }
        report.times += 1;
        report.loss = ((report.loss + discs(verdict.loss)) * 100.0).round() / 100.0;
    }

    /// The positions with more than one mistake. The most frequent is first.
    pub fn repeated(&self) -> Vec<RepeatedMistake> {
        let all = self.mistakes.values().map(|mistakes| &mistakes.report);
        let mut repeated: Vec<_> = all.filter(|report| report.times > 1).cloned().collect();
        repeated.sort_by_key(|one| (Reverse(one.times), one.number, one.position.clone()));
        repeated
    }

    /// Games of one date, and games without one, stay in the order in which they were added.
    pub fn trend(&self) -> Trend {
        let mut games: Vec<&GameLosses> = self.games.iter().collect();
        // If one game has only its year, the months of the others cannot place it.
        let known_parts = games.iter().map(|game| game.day.len()).filter(|&parts| parts > 0).min();
        games.sort_by_key(|game| game.day.get(..known_parts.unwrap_or(0)));
        let window = (games.len() / WINDOWS).clamp(1, LONGEST_WINDOW);
        let point = |last: usize| {
            let latest = &games[(last + 1).saturating_sub(window)..=last];
            let mean = |phase: usize| {
                let losses: Vec<f64> =
                    latest.iter().filter_map(|game| game.losses[phase]).collect();
                (!losses.is_empty()).then(|| losses.iter().sum::<f64>() / losses.len() as f64)
            };
            TrendPoint { date: games[last].date.clone(), losses: [0, 1, 2].map(mean) }
        };
        Trend { window, points: (0..games.len()).map(point).collect() }
    }
}
