//! `review`: a verdict on every move of a game, as `reluca analyze` gives it.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::event::{Event, Progress};
use super::limits::RequestLimits;
use super::position::read_othello;
use super::{Job, Service};
use crate::engine::splendor_review::{self, Played};
use crate::games::splendor::saved::replay;
use crate::games::{othello, splendor};
use crate::records::Record;
use crate::review::report::ReviewReport;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewRequest {
    position: String,
    #[serde(flatten)]
    limits: RequestLimits,
    /// Asks for a quick review at once, and then for each better one.
    #[cfg_attr(test, ts(optional))]
    progress: Option<bool>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewProgress {
    /// The share of the work so far, from 0 to 1.
    done: f64,
    #[serde(flatten)]
    result: ReviewResult,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewResult {
    #[serde(flatten)]
    #[serde(serialize_with = "without_event")]
    review: ReviewReport,
}

/// A position has no tournament's name, and that field would collide with the reply's own `event`.
fn without_event<S: Serializer>(review: &ReviewReport, serializer: S) -> Result<S::Ok, S::Error> {
    let mut object = serde_json::to_value(review).map_err(serde::ser::Error::custom)?;
    if let Some(fields) = object.as_object_mut() {
        fields.shift_remove("event");
    }
    object.serialize(serializer)
}

pub fn review_othello(
    request: ReviewRequest,
    service: &Service,
    job: &mut Job<othello::Position>,
) -> Result<ReviewResult> {
    let game = Record { number: 1, ..Record::new(read_othello(&request.position)?) };
    job.with_options(request.limits.applied_to(&service.options)?, |job| {
        let stop = job.stop;
        let (engine, sink) = job.engine_and_sink()?;
        let mut latest = None;
        engine.review_progressively(&game, stop, |review, done| {
            let result = ReviewResult { review: ReviewReport::from(review) };
            if request.progress == Some(true) && done < 1.0 {
                let progress = ReviewProgress { done, result: result.clone() };
                sink.send(Event::Progress(Progress::Review(Box::new(progress))));
            }
            latest = Some(result);
        })?;
        latest.context("the review was cancelled before it began")
    })
}

pub fn review_splendor(
    request: ReviewRequest,
    service: &Service,
    job: &mut Job<splendor::Position>,
) -> Result<Value> {
    let game = Played::unnamed(replay(&request.position).context("position")?);
    let mut options = request.limits.applied_to(&service.options)?;
    if !options.limits().is_bounded() {
        options.sims = Some(splendor_review::DEFAULT_SIMULATIONS);
    }
    job.with_options(options, |job| {
        let stop = job.stop;
        Ok(splendor_review::Review::new(job.engine()?, 1, game, stop).json())
    })
}
