//! `analyze` and `describe`: the value of every move of the position on a board, and its name.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ending::Ending;
use super::event::Progress;
use super::position::read_othello;
use super::{Job, Service};
use crate::games::othello::{Position, names};
use crate::records;
use crate::search::{Limits, OutcomeJson, Query, Reach, TimeBudget};

/// An analysis without limits ends after this long, so that a board that is left alone is idle.
const USUAL_TIME: Duration = Duration::from_secs(3);
const LONG_TIME: Duration = Duration::from_secs(600);
/// A search must have run this long before its speed says anything.
const MEASURING_TIME: Duration = Duration::from_millis(50);
/// The typical nodes for proving one move's value in a tournament game, and their growth.
const NODES_AT_20_EMPTIES: f64 = 540_000.0;
const GROWTH_PER_EMPTY: f64 = 2.25;
/// A solve enters about so many times as many nodes a second as a search of the midgame.
const SOLVER_SPEED: f64 = 3.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnalyzeRequest {
    position: String,
    /// Searches for up to ten minutes, whatever the limits of the options.
    deeper: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnalysisProgress {
    #[serde(flatten)]
    outcome: OutcomeJson,
    /// About how long it takes to prove the value of every move, at the speed of this search.
    solve_seconds: Option<f64>,
}

/// It sends progress at each depth. The engine's table is kept from one position to the next.
pub fn analyze(
    request: AnalyzeRequest,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<OutcomeJson> {
    let position = read_othello(&request.position)?.current();
    let for_time = |time| Limits { time: Some(TimeBudget::fixed(time)), ..Limits::default() };
    let limits = match service.options.limits() {
        _ if request.deeper => for_time(LONG_TIME),
        limits if limits.is_bounded() => limits,
        _ => for_time(USUAL_TIME),
    };
    let query = Query::new(position, limits).lines(usize::MAX).remembering();
    let outcome = job.search_with_progress(&query, |iteration| {
        let so_far = &iteration.so_far;
        let speed = so_far.nodes as f64 / so_far.elapsed.as_secs_f64();
        let solve_seconds = (so_far.elapsed >= MEASURING_TIME)
            .then(|| solve_seconds(position, speed, so_far.reach));
        let progress = AnalysisProgress { outcome: iteration.json(usize::MAX), solve_seconds };
        Some(Progress::Analysis(Box::new(progress)))
    })?;
    Ok(outcome.json(usize::MAX))
}

/// `speed` is the nodes a second of a search that has come to `reach`.
fn solve_seconds(position: Position, speed: f64, reach: Reach) -> f64 {
    let moves = f64::from(position.board.moves().count_ones());
    let further_empties = position.board.empties() as i32 - 20;
    let nodes = moves * NODES_AT_20_EMPTIES * GROWTH_PER_EMPTY.powi(further_empties);
    let is_solving = reach.confidence.is_some();
    nodes / if is_solving { speed } else { speed * SOLVER_SPEED }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DescribeRequest {
    position: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    /// That of the latest position of the line that has a name.
    opening: Option<&'static str>,
    /// Present if neither side can move.
    ending: Option<Ending>,
}

pub fn describe(request: DescribeRequest, _: &Service) -> Result<Description> {
    let game = read_othello(&request.position)?;
    let ending = game.current().result().map(records::Ending::by_margin);
    Ok(Description { opening: names::of_game(&game), ending: ending.map(Ending::from) })
}
