//! Work that is spread over several engines: many searches, and reviews.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::{Engine, EngineFactory};
use crate::Error;
use crate::games::Playable;
use crate::games::othello::Position;
use crate::jobs::{self, Progress};
use crate::records::{FileEntry, Record};
use crate::review::findings::{Finding, Findings};
use crate::review::judge::{self, Method};
use crate::review::{self, Review, confirm};
use crate::search::{Limits, Outcome, Query, StopFlag, unwatched};
use crate::sync::lock;

impl<G: Playable> EngineFactory<G> {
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
            let outcome = engine.search_with(Query { remembers: false, ..query }, stop, unwatched);
            engine.check_evaluator()?;
            Ok(outcome)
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

/// A game whose segments are being searched, perhaps by several jobs.
struct SharedGame {
    record: Record,
    /// What has been found, and how many segments are missing. The job that adds the last takes it.
    first_pass: Mutex<Option<(Findings, usize)>>,
}

impl SharedGame {
    /// Adds a segment's findings, and gives those of the whole game if it was the last.
    fn complete(&self, segment: Range<usize>, found: Vec<Finding>) -> Option<Findings> {
        let mut first_pass = lock(&self.first_pass);
        let (findings, missing) = first_pass.as_mut()?;
        findings.insert(segment, found);
        *missing -= 1;
        if *missing > 0 {
            return None;
        }
        first_pass.take().map(|(findings, _)| findings)
    }
}

/// Some positions of a game, which one job searches.
struct Segment {
    game: Arc<SharedGame>,
    positions: Range<usize>,
}

/// A game's segments, or the one reason why it cannot be read.
fn segments(entry: FileEntry, limits: Limits) -> Vec<Result<Segment>> {
    let record = match entry.into_record() {
        Ok(record) => record,
        Err(cause) => return vec![Err(cause)],
    };
    let ranges = judge::segments(&record.history, limits);
    let first_pass = Mutex::new(Some((Findings::new(&record.history), ranges.len())));
    let game = Arc::new(SharedGame { record, first_pass });
    ranges.into_iter().map(|positions| Ok(Segment { game: game.clone(), positions })).collect()
}

impl Engine<Position> {
    /// Reviews a game in steps, within the options' limits. `show` gets a quick review at once, and
    /// then better ones, each with the share of the work that is done. The last has a share of 1.
    pub(crate) fn review_progressively(
        &mut self,
        game: &Record,
        stop: &StopFlag,
        show: impl FnMut(&Review, f64),
    ) -> Result<(), Error> {
        let limits = self.options().review_limits();
        review::progressively(self.pvs()?, game, limits, stop, show);
        Ok(())
    }
}

impl EngineFactory<Position> {
    /// Gives `consume` each game's review, or the reason why it cannot be read. Even one game uses
    /// several jobs, for the first pass. Progress is in positions.
    pub fn review_all(
        &self,
        games: impl Iterator<Item = FileEntry> + Send,
        method: Method,
        jobs: usize,
        progress: &dyn Progress,
        mut consume: impl FnMut(Result<Review>) -> Result<()>,
    ) -> Result<()> {
        let search = |engine: &mut Engine, segment: Result<Segment>, stop: &StopFlag| {
            let Segment { game, positions } = match segment {
                Ok(segment) => segment,
                Err(cause) => return Ok(Some(Err(cause))),
            };
            let pvs = engine.pvs()?;
            let found = judge::search(pvs, &game.record.history, positions.clone(), method, stop);
            progress.advance(found.len() as u64);
            let Some(findings) = game.complete(positions, found) else { return Ok(None) };
            Ok(Some(Ok(confirm::mistakes(pvs, &game.record, findings, method.limits, stop))))
        };
        let segments = games.flat_map(|entry| segments(entry, method.limits));
        self.in_order(jobs, segments, search, |review| review.map_or(Ok(()), &mut consume))
    }
}
