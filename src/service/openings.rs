//! `explore`, `book` and `difficulty`: what the archive's games played in a position, what the book
//! has, and how hard each move is to face.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::event::{Event, Progress};
use super::limits::RequestLimits;
use super::position::{Side, read_othello};
use super::{DEFAULT_LEVEL, Job, Service};
use crate::explore::report::{BookReport, Difficulty, PositionReport};
use crate::explore::{Filter, NameFilter, PositionGames};
use crate::games::othello::{Move, Position, names};

/// Selects the games of one player.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayerChoice {
    /// Words of the name. Without any, all games count.
    #[cfg_attr(test, ts(optional))]
    player: Option<String>,
    /// That player's colour.
    #[cfg_attr(test, ts(optional = nullable))]
    color: Option<Side>,
}

impl PlayerChoice {
    pub fn filter(&self) -> Filter {
        let name = self.player.as_deref().map(str::trim).filter(|name| !name.is_empty());
        Filter {
            player: name.map(NameFilter::from),
            color: self.color.map(Into::into),
            ..Filter::default()
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExploreRequest {
    position: String,
    #[serde(flatten)]
    limits: RequestLimits,
    #[serde(flatten)]
    choice: PlayerChoice,
}

pub fn explore(
    request: ExploreRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<PositionReport> {
    let game = read_othello(&request.position)?;
    let limits = request.limits.applied_to(&service.options)?.limits_or_level(DEFAULT_LEVEL);
    let filter = request.choice.filter();
    ensure!(filter.player.is_some() || filter.color.is_none(), "color: it needs a player");
    let archives = service.open_archives()?;
    ensure!(!archives.is_empty(), "there are no games; name some after `reluca serve`");

    let games = archives.games().filter(|game| filter.admits(&game.heading));
    let mut report = PositionGames::find(games, game.current()).report(names::of_game(&game));
    let stop = job.stop;
    service.with_book(|book| {
        report.add_values(&mut job.engine()?.valuer(book, limits, stop)?, None);
        Ok(report)
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookRequest {
    position: String,
    #[serde(flatten)]
    limits: RequestLimits,
}

pub fn book(
    request: BookRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<BookReport> {
    let game = read_othello(&request.position)?;
    let limits = request.limits.applied_to(&service.options)?.limits_or_level(DEFAULT_LEVEL);
    let stop = job.stop;
    service.with_book(|book| {
        let mut report = BookReport::new(book, game.current(), names::of_game(&game));
        report.add_difficulty(job.engine()?.valuer(book, limits, stop)?, None);
        Ok(report)
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DifficultyRequest {
    position: String,
    moves: Vec<String>,
    /// The positions to learn are counted up to the move of this number.
    last_move: Option<u8>,
}

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Difficulties {
    /// In the order of the request.
    moves: Vec<(String, Difficulty)>,
}

/// It sends the moves so far as progress, since the count for a poor move can take seconds.
pub fn difficulty(
    request: DifficultyRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<Difficulties> {
    let position = read_othello(&request.position)?.current().past_pass();
    let last_move = request.last_move.map(u32::from);
    let stop = job.stop;
    let (engine, sink) = job.engine_and_sink()?;
    service.with_valuer(engine, stop, |valuer| {
        let mut found = Difficulties::default();
        for name in request.moves {
            let played: Move = name.parse()?;
            position.play(played)?;
            let Some(square) = played.square() else { continue };
            let difficulty = Difficulty::of(valuer, position, square, last_move);
            if stop.is_raised() {
                break;
            }
            found.moves.push((name, difficulty));
            sink.send(Event::Progress(Progress::Difficulty(found.clone())));
        }
        Ok(found)
    })?
}
