//! `search`: the best move of a position, as `reluca solve` finds it.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::event::Progress;
use super::limits::RequestLimits;
use super::{Job, ServedGame, Service};
use crate::games::Game as _;
use crate::search::{Goal, MoveSet, OutcomeJson, Query};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchRequest {
    position: String,
    #[serde(flatten)]
    limits: RequestLimits,
    /// How many of the best moves get a value.
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    multipv: Option<Value>,
    /// Proves only who wins.
    #[cfg_attr(test, ts(optional))]
    wld: Option<bool>,
    /// The moves to choose among.
    #[cfg_attr(test, ts(optional))]
    only: Option<Vec<String>>,
    /// Asks for an event at each finished depth.
    #[cfg_attr(test, ts(optional))]
    progress: Option<bool>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchResult {
    /// The position that was searched: a board with its mover, or Splendor's `fen`.
    position: String,
    #[serde(flatten)]
    outcome: OutcomeJson,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchProgress {
    #[serde(flatten)]
    outcome: OutcomeJson,
    /// As in the `info` line: hundredths of a disc, or PUCT's thousandths.
    value: i32,
}

pub fn search<G: ServedGame>(
    request: SearchRequest,
    service: &Service,
    job: &mut Job<G>,
) -> Result<SearchResult> {
    let position = G::read_game(&request.position, &service.options)?.ready_view()?;
    let mut options = request.limits.applied_to(&service.options)?;
    if let Some(multipv) = &request.multipv {
        options.set("multipv", &multipv.to_string())?;
    }

    // Without a limit, PVS solves the position. PUCT would never end, so it gets its usual time.
    let limits =
        if options.uses_puct() { options.limits_for(&position, None) } else { options.limits() };
    let mut query = Query::new(position, limits).lines(options.multipv);
    if request.wld == Some(true) {
        ensure!(!options.uses_puct(), "wld: only Othello with search=pvs can prove a winner");
        query.goal = Goal::Winner;
    }
    if let Some(names) = &request.only {
        query.allowed = MoveSet::named(&position, names).context("only")?;
    }

    let wants_progress = request.progress == Some(true);
    let outcome = job.search_with_progress(&query, |iteration| {
        wants_progress.then(|| {
            let value = iteration.so_far.score().value();
            let outcome = iteration.json(options.multipv);
            Progress::Search(Box::new(SearchProgress { outcome, value }))
        })
    })?;
    Ok(SearchResult { position: position.to_string(), outcome: outcome.json(options.multipv) })
}
