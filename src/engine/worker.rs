//! The thread that searches, and the messages to and from it.

use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Error, Result};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::options::Options;
use super::{Engine, GameToLearn};
use crate::games::{Next, Playable};
use crate::search::{
    Iteration, Limits, Outcome, Query, STACK_BYTES, StopFlag, TimeBudget, unwatched,
};

/// An opponent who takes longer than this has probably walked away.
const LONGEST_PONDER: Duration = Duration::from_secs(600);

pub enum Request<G> {
    Configure(Box<Options>),
    NewGame,
    /// After a query that `plays`, the engine may ponder.
    Search(Query<G>),
    /// Searches every position of a game, last first.
    Analyze {
        positions: Vec<G>,
        limits: Limits,
    },
    Learn(GameToLearn),
}

pub enum Event<G: Playable> {
    Iteration(Iteration<G::Move>),
    /// The position after `ply` moves of the game under analysis.
    Analysed {
        ply: usize,
        position: G,
        outcome: Outcome<G::Move>,
    },
    /// The search on the opponent's time has ended.
    Pondered {
        position: G,
        outcome: Outcome<G::Move>,
    },
    Warning(Error),
    /// The last event of each request.
    Finished(Result<Finished<G>>),
}

pub enum Finished<G: Playable> {
    Configured(Box<Options>),
    Cleared,
    Answered {
        position: G,
        outcome: Outcome<G::Move>,
    },
    Analysed,
    /// The part of the game that is left, which is empty unless the learning was stopped.
    Learned(GameToLearn),
}

/// The engine loop's end of the worker.
pub struct Worker<G: Playable> {
    requests: Sender<(Request<G>, StopFlag)>,
    pub events: Receiver<Event<G>>,
    /// Ends the latest request, and the pondering after it.
    stop: StopFlag,
}

impl<G: Playable> Worker<G> {
    pub fn start(engine: Engine<G>) -> Result<Self> {
        let (requests, inbox) = bounded(1);
        let (outbox, events) = unbounded();
        let serve = move || WorkerThread { engine, events: outbox }.serve(&inbox);
        let thread = thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES);
        thread.spawn(serve).context("cannot start the worker thread")?;
        Ok(Self { requests, events, stop: StopFlag::default() })
    }

    /// The previous request must have finished. With `stopped`, a search ends after depth 1.
    pub fn send(&mut self, request: Request<G>, stopped: bool) -> Result<()> {
        std::mem::take(&mut self.stop).raise();
        if stopped {
            self.stop.raise();
        }
        self.requests.send((request, self.stop.clone())).ok().context("the worker has ended")
    }

    /// The nodes of the latest request so far.
    pub fn nodes(&self) -> u64 {
        self.stop.nodes()
    }

    pub fn stop(&self) {
        self.stop.raise();
    }
}

impl<G: Playable> Drop for Worker<G> {
    fn drop(&mut self) {
        self.stop();
    }
}

struct WorkerThread<G: Playable> {
    engine: Engine<G>,
    events: Sender<Event<G>>,
}

impl<G: Playable> WorkerThread<G> {
    fn serve(mut self, requests: &Receiver<(Request<G>, StopFlag)>) {
        for (request, stop) in requests {
            let finished = self.perform(&request, &stop);
            let pondering = self.pondering_after(&request, &finished);
            if let Some(warning) = self.engine.take_warning() {
                self.tell(Event::Warning(warning));
            }
            self.tell(Event::Finished(finished));
            if let Some(query) = pondering {
                let outcome = self.engine.run(&query, &stop, &mut unwatched);
                self.tell(Event::Pondered { position: query.position, outcome });
            }
        }
    }

    /// Once nobody listens, the stop flag is raised and no more requests come.
    fn tell(&self, event: Event<G>) {
        let _ = self.events.send(event);
    }

    fn perform(&mut self, request: &Request<G>, stop: &StopFlag) -> Result<Finished<G>> {
        Ok(match request {
            Request::Configure(options) => {
                self.engine.configure(Options::clone(options))?;
                Finished::Configured(options.clone())
            }
            Request::NewGame => {
                self.engine.new_game(None);
                Finished::Cleared
            }
            Request::Search(query) => {
                let outcome = self.engine.run(query, stop, &mut |iteration| {
                    let _ = self.events.send(Event::Iteration(iteration.clone()));
                    ControlFlow::Continue(())
                });
                Finished::Answered { position: query.position, outcome }
            }
            Request::Analyze { positions, limits } => {
                for (ply, &position) in positions.iter().enumerate().rev() {
                    let query = Query::new(position, *limits).remembering();
                    let outcome = self.engine.run(&query, stop, &mut unwatched);
                    self.tell(Event::Analysed { ply, position, outcome });
                    if stop.is_raised() {
                        break;
                    }
                }
                Finished::Analysed
            }
            Request::Learn(to_learn) => {
                let mut to_learn = to_learn.clone();
                self.engine.learn(&mut to_learn, stop)?;
                Finished::Learned(to_learn)
            }
        })
    }

    /// The search that prepares the next move. In Othello it is of the position after the expected
    /// reply, or else before any. Where cards come, the reply is too hard to guess.
    fn pondering_after(
        &self,
        request: &Request<G>,
        finished: &Result<Finished<G>>,
    ) -> Option<Query<G>> {
        let &Request::Search(Query { position, limits, plays: true, .. }) = request else {
            return None;
        };
        let Ok(Finished::Answered { outcome, .. }) = finished else { return None };
        if !(self.engine.options().ponder && limits.is_bounded()) {
            return None;
        }
        let expected = outcome.lines[0].moves.iter().take(if G::OTHELLO.is_some() { 2 } else { 1 });
        let position = expected.fold(position, |at, &played| at.after(played));
        if let Next::Chance(_) = position.next() {
            return None;
        }
        let time = Some(TimeBudget::fixed(LONGEST_PONDER));
        Some(Query::new(position, Limits { time, ..limits }).remembering())
    }
}
