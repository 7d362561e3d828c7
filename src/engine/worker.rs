//! The thread that searches, and the messages to and from it.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::options::Options;
use super::player::{Answer, Player};
use crate::games::othello::{History, Move, Position};
use crate::pvs::Query;
use crate::random;
use crate::search::{Iteration, Limits, Outcome, STACK_BYTES, StopFlag, TimeBudget};

/// An opponent who takes longer than this has probably walked away.
const LONGEST_PONDER: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub enum Request {
    Configure(Box<Options>),
    NewGame,
    /// `plays` tells a move in a game, after which the engine may ponder, from a hint.
    Search {
        position: Position,
        limits: Limits,
        lines: usize,
        plays: bool,
    },
    /// Searches every position of a game, last first.
    Analyze {
        game: History,
        limits: Limits,
    },
    Learn {
        game: History,
        limits: Limits,
    },
}

pub enum Event {
    Iteration(Iteration<Move>),
    /// The position after `ply` moves of the game under analysis.
    Analysed {
        ply: usize,
        position: Position,
        outcome: Outcome<Move>,
    },
    /// The search on the opponent's time has ended.
    Pondered(Outcome<Move>),
    Warning(anyhow::Error),
    /// The last event of each request.
    Finished(Result<Finished>),
}

pub enum Finished {
    Configured(Box<Options>),
    Cleared,
    Answered(Answer),
    Analysed,
    Learned { nodes: u64 },
}

/// The engine loop's end of the worker.
pub struct Worker {
    requests: Sender<(Request, StopFlag)>,
    pub events: Receiver<Event>,
    /// Ends the latest request, and the pondering after it.
    stop: StopFlag,
}

impl Worker {
    pub fn start(player: Player) -> Result<Self> {
        let ((requests, inbox), (outbox, events)) = (bounded(1), unbounded());
        let serve = move || Service { player, events: outbox }.serve(&inbox);
        let thread = thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES);
        thread.spawn(serve).context("cannot start the worker thread")?;
        Ok(Self { requests, events, stop: StopFlag::default() })
    }

    /// The previous request must have finished. With `stopped`, a search ends after depth 1.
    pub fn send(&mut self, request: Request, stopped: bool) -> Result<()> {
        std::mem::take(&mut self.stop).raise();
        if stopped {
            self.stop.raise();
        }
        self.requests.send((request, self.stop.clone())).ok().context("the worker has ended")
    }

    pub fn stop(&self) {
        self.stop.raise();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Service {
    player: Player,
    events: Sender<Event>,
}

impl Service {
    fn serve(mut self, requests: &Receiver<(Request, StopFlag)>) {
        for (request, stop) in requests {
            let finished = self.perform(&request, &stop);
            let expected = match (&request, &finished) {
                (
                    &Request::Search { position, limits, plays: true, .. },
                    Ok(Finished::Answered(answer)),
                ) if self.player.options().ponder && limits.is_bounded() => {
                    // The position after the expected reply, or else before any.
                    let line = answer.outcome.lines[0].moves.iter().take(2);
                    Some((line.fold(position, |at, &played| at.after(played)), limits))
                }
                _ => None,
            };
            if let Some(warning) = self.player.take_warning() {
                self.tell(Event::Warning(warning));
            }
            self.tell(Event::Finished(finished));
            if let Some((position, limits)) = expected {
                self.ponder(position, limits, &stop);
            }
        }
    }

    /// Once nobody listens, the stop flag is raised and no more requests come.
    fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }

    fn perform(&mut self, request: &Request, stop: &StopFlag) -> Result<Finished> {
        Ok(match request {
            Request::Configure(options) => {
                self.player.configure(Options::clone(options))?;
                Finished::Configured(options.clone())
            }
            Request::NewGame => {
                self.player.new_game(random::fresh_seed());
                Finished::Cleared
            }
            &Request::Search { position, limits, lines, .. } => {
                let report = &mut |iteration| drop(self.events.send(Event::Iteration(iteration)));
                Finished::Answered(self.player.choose(position, limits, lines, stop, report))
            }
            Request::Analyze { game, limits } => {
                for (ply, position) in (0..=game.plies().len()).rev().zip(game.positions().rev()) {
                    let outcome = self.player.pvs().search(
                        &Query::new(position.board, *limits),
                        stop,
                        &mut |_| {},
                    );
                    self.tell(Event::Analysed { ply, position, outcome });
                    if stop.is_raised() {
                        break;
                    }
                }
                Finished::Analysed
            }
            Request::Learn { game, limits } => {
                Finished::Learned { nodes: self.player.learn(game, *limits)? }
            }
        })
    }

    /// Fills the table for the next search.
    fn ponder(&mut self, position: Position, limits: Limits, stop: &StopFlag) {
        let limits = Limits { time: Some(TimeBudget::fixed(LONGEST_PONDER)), ..limits };
        let outcome =
            self.player.pvs().search(&Query::new(position.board, limits), stop, &mut |_| {});
        self.tell(Event::Pondered(outcome));
    }
}
