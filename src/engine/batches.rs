//! Work that is spread over several engines: many searches, and reviews.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use anyhow::Result;

use super::{Blueprint, Engine};
use crate::Error;
use crate::games::Playable;
use crate::games::othello::Position;
use crate::jobs::{self, Progress};
use crate::records::{Entry, Record};
use crate::review::Review;
use crate::review::judge::{self, Method};
use crate::search::{Limits, Outcome, Query, StopFlag, unwatched};

impl<G: Playable> Blueprint<G> {
    /// [`jobs::in_order`], with an engine for each job.
    pub fn in_order<Item, Output: Send>(
        &self,
        jobs: usize,
        items: impl Iterator<Item = Item> + Send,
        work: impl Fn(&mut Engine<G>, Item, &StopFlag) -> Result<Output> + Sync,
        mut consume: impl FnMut(Output) -> Result<()>,
    ) -> Result<()> {
        let consume = |output| consume(output).map(ControlFlow::Continue);
        jobs::in_order(jobs, items, || Ok(self.build()?), work, consume)
    }

    /// Once `stop` is raised, the outcomes are cut short and the later ones are missing.
    pub fn search_many(
        &self,
        queries: &[Query<G>],
        jobs: usize,
        stop: &StopFlag,
    ) -> Result<Vec<Outcome<G::Move>>, Error> {
        let search = |engine: &mut Engine<G>, &query: &Query<G>, _: &_| {
            Ok(engine.search_with(Query { remembers: false, ..query }, stop, unwatched))
        };
        let mut outcomes = Vec::with_capacity(queries.len());
        let wanted = queries.iter().take_while(|_| !stop.is_raised());
        let keep = |outcome| {
            outcomes.push(outcome);
            Ok(())
        };
        self.in_order(jobs, wanted, search, keep)
            .map_err(|cause| Error::classify(Error::BadOption, cause))?;
        Ok(outcomes)
    }
}

/// A stretch of a game.
struct Part {
    record: Arc<Record>,
    stretch: Range<usize>,
}

fn parts(entry: Entry, limits: Limits) -> Vec<Result<Part>> {
    match entry.into_record().map(Arc::new) {
        Ok(record) => {
            let part = |stretch| Ok(Part { record: record.clone(), stretch });
            judge::stretches(&record.history, limits).into_iter().map(part).collect()
        }
        Err(cause) => vec![Err(cause)],
    }
}

impl Blueprint<Position> {
    /// Gives `consume` each game's review, or the reason why it cannot be read. Even one game uses
    /// several jobs. Progress is in positions.
    pub fn review_all(
        &self,
        games: impl Iterator<Item = Entry> + Send,
        method: Method,
        jobs: usize,
        progress: &dyn Progress,
        mut consume: impl FnMut(Result<Review>) -> Result<()>,
    ) -> Result<()> {
        let search = |engine: &mut Engine, part: Result<Part>, stop: &StopFlag| {
            let pvs = engine.pvs()?;
            Ok(part.map(|part| {
                (judge::search(pvs, &part.record.history, part.stretch.clone(), method, stop), part)
            }))
        };
        let mut backwards = Vec::new();
        self.in_order(jobs, games.flat_map(|entry| parts(entry, method.limits)), search, |judged| {
            let (findings, part) = match judged {
                Ok(judged) => judged,
                Err(cause) => return consume(Err(cause)),
            };
            progress.advance(findings.len() as u64);
            backwards.extend(findings);
            if part.stretch.start > 0 {
                return Ok(());
            }
            let record = Arc::unwrap_or_clone(part.record);
            consume(Ok(judge::conclude(record, method.limits, std::mem::take(&mut backwards))))
        })
    }
}
