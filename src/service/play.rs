//! `new_game` and `referee`: a person's game against the engine.
//!
//! The page runs the user's clock, since only it knows when a move was made. The engine is charged
//! the time of its search alone, so a slow or lost connection cannot make it lose on time.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::archives::listing::NewStudy;
use super::ending::Ending;
use super::position::{Side, read_othello};
use super::studies::study::Study;
use super::{Job, Service, own_games};
use crate::drills::sparring;
use crate::engine::opener::Opener;
use crate::games::othello::{Color, History, Move, Position};
use crate::random;
use crate::records::{self, Cause, Tag};
use crate::search::Query;
use crate::search::time::Clock;

/// The terms of a game against the engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Play {
    /// The user's.
    pub color: Side,
    pub skill: String,
    /// The player of the open archives whose openings the engine plays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub partner: Option<String>,
    /// The moves that were there before the game began.
    pub from: String,
    pub clocks: Option<Clocks>,
}

/// The milliseconds that each side has left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Clocks {
    black: u32,
    white: u32,
}

impl Clocks {
    fn of(&mut self, color: Color) -> &mut u32 {
        match color {
            Color::Black => &mut self.black,
            Color::White => &mut self.white,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewGameRequest {
    /// The user's. Without one, it is drawn.
    color: Option<Side>,
    skill: String,
    /// Words of the name of a player whose openings the engine is to play. It may be empty.
    partner: String,
    /// For each side, or 0 for no clocks.
    minutes: u8,
    /// Where the game begins; by default at the start.
    position: Option<String>,
    /// Begins with a balanced random opening.
    balanced: bool,
    /// The local date and time, as in `2026-01-31 18:05:00`.
    now: String,
}

pub fn new_game(request: NewGameRequest, service: &Service) -> Result<NewStudy> {
    service.options.clone().set("skill", &request.skill)?;
    let rng = &mut random::stream(crate::platform::fresh_seed(), 0);
    let game: History = match &request.position {
        _ if request.balanced => Opener::new()?.generate(rng),
        Some(position) => read_othello(position)?,
        None => History::default(),
    };
    ensure!(!game.current().board.is_over(), "the game is over in this position");
    let color =
        request.color.unwrap_or_else(|| if rng.random() { Side::Black } else { Side::White });

    let user = "You".to_owned();
    let partner = find_partner(&request.partner, Color::from(color).opponent(), service)?;
    let engine = match &partner {
        Some(partner) => format!("Reluca as {partner}, {}", request.skill),
        None => format!("Reluca, {}", request.skill),
    };
    let time = 60_000 * u32::from(request.minutes);
    let clocks = (time > 0).then_some(Clocks { black: time, white: time });
    let line = game.transcript();
    let day = request.now.split(' ').next().unwrap_or_default();
    let study = Study {
        players: if color == Side::Black { (user, engine) } else { (engine, user) },
        tags: vec![Tag::new("Date", day)],
        played: Some(line.clone()),
        play: Some(Play { color, skill: request.skill, partner, from: line, clocks }),
        created: Some(request.now.clone()),
        ..Study::of_moves(game)
    };
    Ok(NewStudy { study })
}

/// The full name of a player who has games with this colour in the open archives.
fn find_partner(typed_name: &str, color: Color, service: &Service) -> Result<Option<String>> {
    if typed_name.trim().is_empty() {
        return Ok(None);
    }
    let archives = service.open_archives()?;
    let players = || archives.games().map(|game| &game.heading.players);
    let name = own_games::full_name(typed_name.trim(), players().flatten())?;
    let has_games = players().any(|both| both[color as usize] == name);
    ensure!(has_games, "{name} has no game with {color} in the open archives");
    Ok(Some(name))
}

/// The engine's move, and the time that it took. A partner's opening takes none.
fn choose_move(
    position: Position,
    play: &Play,
    clock: Option<Clock>,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<(Move, Duration)> {
    if let Some(partner) = &play.partner {
        let rng = &mut random::stream(random::fresh_seed(), 0);
        let archives = service.open_archives()?;
        if let Some(chosen) = sparring::opening_move(archives.games(), partner, position, rng) {
            return Ok((chosen, Duration::ZERO));
        }
    }
    let mut options = service.options.clone();
    options.set("skill", &play.skill)?;
    let query = Query::to_play(position, options.limits_for(&position, clock));
    let outcome = job.with_options(options, |job| job.search(&query))?;
    Ok((outcome.best_move().context("the engine has no move")?, outcome.elapsed))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RefereeRequest {
    /// The game so far.
    position: String,
    play: Play,
    /// Whether the user resigns.
    resigns: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ruling {
    /// The engine's, if it was to move.
    r#move: Option<String>,
    clocks: Option<Clocks>,
    /// Present if the game has ended, be it before that move or by it.
    ending: Option<Ending>,
}

pub fn referee(
    request: RefereeRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<Ruling> {
    let position = read_othello(&request.position)?.current().past_pass();
    let user = Color::from(request.play.color);
    let engine = user.opponent();
    let mut clocks = request.play.clocks;
    let has_lost_on_time =
        |clocks: Option<Clocks>, color| clocks.is_some_and(|mut both| *both.of(color) == 0);
    let by_board = |position: Position| position.result().map(records::Ending::by_margin);
    let won = |winner, cause| Some(records::Ending::won_by(winner).through(Some(cause)));

    let mut played = None;
    let ending = if position.board.is_over() {
        by_board(position)
    } else if has_lost_on_time(clocks, user) {
        won(engine, Cause::Time)
    } else if request.resigns {
        won(engine, Cause::Resignation)
    } else {
        ensure!(position.mover == engine, "it is the user's turn");
        let left = clocks.as_mut().map(|both| both.of(engine));
        let clock = left
            .as_deref()
            .map(|&left| Clock::new(Duration::from_millis(left.into()), Duration::ZERO));
        let (chosen, used) = choose_move(position, &request.play, clock, service, job)?;
        if let Some(left) = left {
            *left = left.saturating_sub(used.as_millis() as u32);
        }
        if has_lost_on_time(clocks, engine) {
            won(user, Cause::Time)
        } else {
            played = Some(chosen.to_string());
            by_board(position.after(chosen))
        }
    };
    Ok(Ruling { r#move: played, clocks, ending: ending.map(Ending::from) })
}
