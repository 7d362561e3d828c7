//! `today`, `next_drill`, `answer_drill`, `add_mistakes` and `remove_mistake`.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{change_progress, read_progress};
use crate::drills::card::{Moment, Rating};
use crate::drills::progress::Mistake;
use crate::drills::queue::{Counts, Queue};
use crate::explore::GOOD_MARGIN;
use crate::games::Game;
use crate::games::othello::{Move, Position};
use crate::random;
use crate::review::report::discs;
use crate::service::position::{Side, read_othello};
use crate::service::practice::grading::{self, Comparison};
use crate::service::studies::study::Study;
use crate::service::{Job, Service};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TodayRequest {
    /// Days since 1970, counted in the user's time zone.
    day: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Today {
    counts: Counts,
    /// The name and the colour of each study that is a repertoire.
    repertoires: Vec<(String, Side)>,
}

pub fn today(TodayRequest { day }: TodayRequest, service: &Service) -> Result<Today> {
    let repertoires = service.repertoires()?;
    let progress = read_progress(service.storage()?)?;
    let queue = Queue { repertoires: &repertoires.by_color, progress: &progress, today: day };
    let named = repertoires.files.iter().map(|(info, color)| (info.name.clone(), (*color).into()));
    Ok(Today { counts: queue.counts(), repertoires: named.collect() })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NextDrillRequest {
    day: u32,
    /// The game of the last drill, with the user's move.
    after: Option<String>,
    /// Whether to go past the day's share of new positions.
    more: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NextDrill {
    /// The game up to the question. It is null if all is done for today.
    study: Option<Study>,
    /// The study that a mistake was found in. It is null for a position of a repertoire.
    origin: Option<String>,
    counts: Counts,
}

pub fn next(request: NextDrillRequest, service: &Service) -> Result<NextDrill> {
    let answered = request.after.as_deref().map(read_othello).transpose()?;
    let repertoires = service.repertoires()?;
    let progress = read_progress(service.storage()?)?;
    let queue =
        Queue { repertoires: &repertoires.by_color, progress: &progress, today: request.day };
    let rng = &mut random::stream(random::fresh_seed(), 0);
    let drill = queue.next(answered.as_ref(), request.more, rng);
    Ok(NextDrill {
        origin: drill.as_ref().and_then(|drill| drill.origin.clone()),
        study: drill.map(|drill| Study::of_moves(drill.game)),
        counts: queue.counts(),
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum DrillOutcome {
    Right,
    /// The move is a good one, but the repertoire has another.
    Other,
    Wrong,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnswerDrillRequest {
    position: String,
    /// It is null if the user asks to be shown the move.
    r#move: Option<String>,
    /// The outcomes of the earlier tries at this question.
    earlier: Vec<DrillOutcome>,
    now: Moment,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DrillVerdict {
    outcome: DrillOutcome,
    /// What the move was, and what follows from it, in a sentence or two.
    text: String,
    /// The move to play. It is given once the user has gone wrong.
    solution: Option<String>,
}

pub fn answer(
    request: AnswerDrillRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<DrillVerdict> {
    let position = read_othello(&request.position)?.current().past_pass();
    ensure!(!position.board.is_over(), "the game is over in this position");
    let played: Option<Move> = request.r#move.as_deref().map(str::parse).transpose()?;
    played.map(|played| position.play(played)).transpose()?;

    let prepared = service.repertoires()?.by_color[position.mover as usize].moves(position);
    let mut verdict = match prepared.first() {
        Some(&first) if !played.is_some_and(|played| prepared.contains(&played)) => {
            judge_unprepared_move(position, played, first, service, job)?
        }
        Some(_) => right(format!("{} is your move.", request.r#move.unwrap_or_default())),
        None => judge_by_value(position, played, service, job)?,
    };
    ensure!(!job.stop.is_raised(), "the answer was cancelled");

    // A question counts once: as missed at the first wrong try, or else when the move is found.
    let rating = match verdict.outcome {
        _ if request.earlier.contains(&DrillOutcome::Wrong) => return Ok(verdict),
        DrillOutcome::Other => return Ok(verdict),
        DrillOutcome::Wrong => Rating::Again,
        DrillOutcome::Right if request.earlier.is_empty() => Rating::Good,
        DrillOutcome::Right => Rating::Hard,
    };
    let storage = service.storage()?;
    verdict.text +=
        &match change_progress(storage, |all| all.record(position, rating, request.now))? {
            0 => " This position comes again today.".to_owned(),
            1 => " It comes back tomorrow.".to_owned(),
            days => format!(" It comes back in {days} days."),
        };
    Ok(verdict)
}

fn right(text: String) -> DrillVerdict {
    DrillVerdict { outcome: DrillOutcome::Right, text, solution: None }
}

fn wrong(text: String, solution: String) -> DrillVerdict {
    DrillVerdict { outcome: DrillOutcome::Wrong, text, solution: Some(solution) }
}

/// Tells a good move that is not the user's line from a mistake.
fn judge_unprepared_move(
    position: Position,
    played: Option<Move>,
    prepared: Move,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<DrillVerdict> {
    let Some(square) = played.and_then(Move::square) else {
        return Ok(wrong(format!("Your move here is {prepared}."), prepared.to_string()));
    };
    let stop = job.stop;
    let loss = service.with_valuer(job.engine()?, stop, |valuer| {
        valuer.best(position).score.value() - valuer.value(position, square).score.value()
    })?;
    if loss <= GOOD_MARGIN {
        let text = format!("{square} is a good move, but not your line. Try again.");
        return Ok(DrillVerdict { outcome: DrillOutcome::Other, text, solution: None });
    }
    let text = format!(
        "{square} gives away about {:.1} discs. Your move here is {prepared}.",
        discs(loss)
    );
    Ok(wrong(text, prepared.to_string()))
}

/// Outside a repertoire, any move is right that keeps the result and is near the best.
fn judge_by_value(
    position: Position,
    played: Option<Move>,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<DrillVerdict> {
    let Some(played) = played else {
        let best = job.search(&grading::query(position, service))?.best_name();
        return Ok(wrong(format!("The best move is {best}."), best));
    };
    let comparison = Comparison::new(position, &played.to_string(), service, job)?;
    if comparison.is_near_best() {
        return Ok(right(comparison.praise()));
    }
    let best = comparison.best_name();
    Ok(wrong(format!("{} The best move is {best}.", comparison.describe_loss()), best))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AddMistakesRequest {
    /// For each mistake, the game up to it.
    positions: Vec<String>,
    origin: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AddedMistakes {
    /// How many of the positions were not among the drills already.
    added: usize,
}

pub fn add_mistakes(request: AddMistakesRequest, service: &Service) -> Result<AddedMistakes> {
    let games = request.positions.iter().map(|text| read_othello(text));
    let games = games.collect::<Result<Vec<_>>>()?;
    ensure!(games.iter().all(|game| !game.current().board.is_over()), "the game is over there");
    change_progress(service.storage()?, |progress| {
        let mut added = 0;
        for game in &games {
            let mistake = Mistake { game: game.notation(), origin: request.origin.clone() };
            added += usize::from(progress.add_mistake(game.current(), mistake));
        }
        Ok(AddedMistakes { added })
    })
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RemovedMistake {
    position: String,
}

pub fn remove_mistake(request: RemovedMistake, service: &Service) -> Result<RemovedMistake> {
    let position = read_othello(&request.position)?.current();
    change_progress(service.storage()?, |progress| {
        progress.remove_mistake(position);
        Ok(())
    })?;
    Ok(request)
}
