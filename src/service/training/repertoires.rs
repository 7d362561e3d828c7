//! `check_repertoire`, `repertoire_from_games` and `departure`.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::drills::check::{Check, Gap, Slip};
use crate::drills::repertoire::{self, Departure};
use crate::explore::ArchivedGame;
use crate::games::othello::{Color, Position};
use crate::platform::Instant;
use crate::service::archives::listing::NewStudy;
use crate::service::event::{Event, Progress};
use crate::service::position::{Side, read_othello};
use crate::service::storage::Folder;
use crate::service::studies::Named;
use crate::service::studies::listing::read_study;
use crate::service::studies::study::Study;
use crate::service::{Job, Service, own_games};

/// The most slips, and the most gaps, in one answer.
const LISTED: usize = 200;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RepertoireCheck {
    /// The costliest is first.
    slips: Vec<Slip>,
    slip_count: usize,
    /// The most played is first, and of equals the earliest.
    gaps: Vec<Gap>,
    gap_count: usize,
    /// The share of the study that has been checked, from 0 to 1.
    done: f64,
}

impl RepertoireCheck {
    fn new(check: &Check, done: f64) -> Self {
        let mut slips = check.slips.clone();
        slips.sort_by(|one, other| other.loss.total_cmp(&one.loss));
        slips.truncate(LISTED);
        let mut gaps = check.gaps.clone();
        gaps.sort_by_key(|gap| Reverse(gap.games));
        gaps.truncate(LISTED);
        Self { slips, slip_count: check.slips.len(), gaps, gap_count: check.gaps.len(), done }
    }
}

/// A long check sends what it has found so far as progress.
pub fn check(
    Named { name }: Named,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<RepertoireCheck> {
    let stored = read_study(service.storage()?, Folder::Studies, &name)?;
    let color = stored.repertoire_color().with_context(|| format!("{name} is no repertoire"))?;
    let study = stored.record()?.study();
    let positions = study.walk().count() as f64;
    let repertoires = service.repertoires()?;
    let archives = service.open_archives()?;
    let games: Vec<&ArchivedGame> = archives.games().collect();

    let mut check = Check::new(&study, &repertoires.by_color[color as usize], &games);
    let stop = job.stop;
    let (engine, sink) = job.engine_and_sink()?;
    service.with_valuer(engine, stop, |valuer| {
        let mut checked = 0.0;
        let mut sent = Instant::now();
        while check.step(valuer) && !stop.is_raised() {
            checked += 1.0;
            if sent.elapsed() >= PROGRESS_INTERVAL {
                let so_far = RepertoireCheck::new(&check, checked / positions);
                sink.send(Event::Progress(Progress::Repertoire(Box::new(so_far))));
                sent = Instant::now();
            }
        }
    })?;
    ensure!(!stop.is_raised(), "the check was cancelled");
    Ok(RepertoireCheck::new(&check, 1.0))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FromGamesRequest {
    /// The user's name in games from elsewhere. It may be empty.
    player: String,
    color: Side,
}

pub fn from_games(request: FromGamesRequest, service: &Service) -> Result<NewStudy> {
    let color = Color::from(request.color);
    let mut games = own_games::find(&request.player, service)?;
    // An opening that was drawn by lot says nothing of the user's own choice.
    games.retain(|game| game.color == color && game.record.drawn_moves() == 0);
    let games: Vec<_> = games.into_iter().map(|game| ArchivedGame::new(game.record)).collect();
    let study = repertoire::from_games(&games, color);
    ensure!(!study.root.children.is_empty(), "you have no game from the start with {color}");
    Ok(NewStudy { study: Study::from(&study.to_game()?) })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DepartureRequest {
    /// The whole game.
    position: String,
    /// The user's.
    color: Side,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DepartureReport {
    /// It is null if the user has no repertoire for this game, or the game has not left it.
    text: Option<String>,
    /// The moves before the one that left the repertoire.
    line: String,
}

pub fn departure(request: DepartureRequest, service: &Service) -> Result<DepartureReport> {
    let mut game = read_othello(&request.position)?;
    let color = Color::from(request.color);
    let repertoires = service.repertoires()?;
    let Some(Departure { plies, prepared }) = repertoires.by_color[color as usize].departure(&game)
    else {
        return Ok(DepartureReport::default());
    };
    let (position, played) = game.plies()[plies];
    game.truncate(plies);
    let line = game.transcript();
    let number = line.len() / 2 + 1;
    let text = match prepared.first() {
        None => format!("You followed your repertoire to its end, before move {number}."),
        Some(own) if position.mover == color => {
            format!("You left your repertoire with {number}. {played}. Your move there is {own}.")
        }
        Some(_) => format!("Your repertoire has no answer to {number}. {played}."),
    };
    Ok(DepartureReport { text: Some(text), line })
}
