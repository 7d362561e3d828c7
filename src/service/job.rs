//! What a request is given to work with: an engine, a stop flag, and a sink for its events.

use std::ops::ControlFlow;

use anyhow::{Context, Result};

use super::event::{Event, Progress};
use crate::engine::Engine;
use crate::engine::options::Options;
use crate::games::Playable;
use crate::search::{Iteration, Outcome, Query, StopFlag};

/// Takes the events of one request to its client.
pub trait Sink<G: Playable> {
    fn send(&mut self, event: Event);

    fn search_began(&mut self) {}

    /// Is told of each finished iteration, whether or not the client wants progress.
    fn iteration_ended(&mut self, _iteration: &Iteration<G::Move>) {}

    fn search_ended(&mut self, _position: &G, _outcome: &Outcome<G::Move>) {}
}

pub struct Job<'a, G: Playable> {
    /// It may be left out for a request that does not need an engine.
    pub engine: Option<&'a mut Engine<G>>,
    pub stop: &'a StopFlag,
    pub sink: &'a mut dyn Sink<G>,
}

impl<G: Playable> Job<'_, G> {
    pub fn engine(&mut self) -> Result<&mut Engine<G>> {
        Ok(self.engine_and_sink()?.0)
    }

    pub fn engine_and_sink(&mut self) -> Result<(&mut Engine<G>, &mut dyn Sink<G>)> {
        let engine = self.engine.as_deref_mut().context("this request was given no engine")?;
        Ok((engine, self.sink))
    }

    /// A search that sends no progress.
    pub fn search(&mut self, query: &Query<G>) -> Result<Outcome<G::Move>> {
        self.search_with_progress(query, |_| None)
    }

    /// Searches, and sends the event that `progress` makes of each iteration.
    pub fn search_with_progress(
        &mut self,
        query: &Query<G>,
        mut progress: impl FnMut(&Iteration<G::Move>) -> Option<Progress>,
    ) -> Result<Outcome<G::Move>> {
        let stop = self.stop;
        let (engine, sink) = self.engine_and_sink()?;
        sink.search_began();
        let outcome = engine.run(query, stop, &mut |iteration| {
            sink.iteration_ended(iteration);
            if let Some(progress) = progress(iteration) {
                sink.send(Event::Progress(progress));
            }
            ControlFlow::Continue(())
        });
        sink.search_ended(&query.position, &outcome);
        Ok(outcome)
    }

    /// Does `work` while the engine has other options.
    pub fn with_options<T>(
        &mut self,
        options: Options,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let usual = self.engine()?.options().clone();
        self.engine()?.configure(options)?;
        let worked = work(self);
        self.engine()?.configure(usual)?;
        worked
    }
}
