//! `problem`: picks a position to practise.

pub mod grading;
mod mistakes;

use anyhow::{Context, Result, ensure};
use rand::seq::{IteratorRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use super::position::read_othello;
use super::studies::study::Study;
use super::{Job, Service};
use crate::engine::problems::{MAX_EMPTIES, MIN_EMPTIES};
use crate::games::othello::Position;
use crate::random::{self, Rng};
use crate::records::Record;

/// The most games that are tried for one endgame problem.
const TRIED_GAMES: usize = 300;

#[derive(Deserialize)]
#[serde(tag = "from", rename_all = "lowercase", deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ProblemSource {
    /// An endgame of a game that the engine plays against itself.
    Selfplay {
        empties: u32,
    },
    /// An endgame of the open archives.
    Games {
        empties: u32,
    },
    /// A mistake in the user's games against the engine, or in those with this name.
    Mistakes {
        player: String,
    },
    Position {
        position: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProblemRequest {
    source: ProblemSource,
    /// The positions that the user has had already, latest first.
    seen: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    /// The game up to the problem.
    study: Study,
    task: String,
    /// What was played there, if that was a mistake of the user's.
    origin: String,
}

pub fn problem(
    request: ProblemRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<Problem> {
    let seen: Vec<Position> =
        request.seen.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
    let rng = &mut random::stream(crate::platform::fresh_seed(), 0);
    let mut origin = String::new();
    let record = match request.source {
        ProblemSource::Selfplay { empties } => endgame(None, empties, &seen, rng, job)?,
        ProblemSource::Games { empties } => {
            let archives = service.open_archives()?;
            ensure!(!archives.is_empty(), "no archive is open; open one under Games");
            let mut games = archives.games().sample(rng, TRIED_GAMES);
            games.shuffle(rng);
            let records = games.into_iter().map(|game| game.record()).collect();
            endgame(Some(records), empties, &seen, rng, job)?
        }
        ProblemSource::Mistakes { player } => {
            let mistake = mistakes::find(&player, &seen, rng, service, job)?;
            origin = mistake.origin;
            mistake.record
        }
        ProblemSource::Position { position } => Record::new(read_othello(&position)?),
    };
    let position = record.history.current().past_pass();
    ensure!(!position.board.is_over(), "the game is over in this position");

    // The game's notes and its result would give the answer away.
    let Record { history, players, event, date, .. } = record;
    let study = Study::from(&Record { players, event, date, ..Record::new(history) });
    Ok(Problem { study, task: grading::task(position, job)?, origin })
}

/// A game up to a position in which the mover can win or draw, and can spoil that. Without `games`,
/// the engine plays some.
fn endgame(
    games: Option<Vec<Record>>,
    empties: u32,
    seen: &[Position],
    rng: &mut Rng,
    job: &mut Job<Position>,
) -> Result<Record> {
    ensure!(
        (MIN_EMPTIES..=MAX_EMPTIES).contains(&empties),
        "a problem has {MIN_EMPTIES} to {MAX_EMPTIES} empty squares"
    );
    let stop = job.stop;
    let mut finder = job.engine()?.problem_finder(empties, seen, stop)?;
    let found = match games {
        Some(games) => games.into_iter().find_map(|game| finder.in_game(game)),
        None => finder.in_selfplay(rng),
    };
    found.context("these games have no further problem with that many empty squares")
}
