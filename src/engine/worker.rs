//! The thread that searches, and the messages to and from it.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::options::{GameName, Options};
use super::player::{Answer, Player};
use crate::games::othello::{History, Move, Position};
use crate::games::splendor;
use crate::puct::{Puct, Query};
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
    /// A search of Splendor.
    Decide {
        view: Box<splendor::Position>,
        limits: Limits,
        lines: usize,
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

impl Request {
    /// The limits, if this is a search for a move.
    pub fn search_limits(&self) -> Option<Limits> {
        match *self {
            Self::Search { limits, .. } | Self::Decide { limits, .. } => Some(limits),
            _ => None,
        }
    }
}

pub enum Event {
    Iteration(Iteration<Move>),
    SplendorIteration(Iteration<splendor::Move>),
    /// The position after `ply` moves of the game under analysis.
    Analysed {
        ply: usize,
        position: Position,
        outcome: Outcome<Move>,
    },
    /// The search on the opponent's time has ended.
    Pondered(Outcome<Move>),
    Warning(Error),
    /// The last event of each request.
    Finished(Result<Finished>),
}

pub enum Finished {
    Configured(Box<Options>),
    Cleared,
    Answered(Answer),
    Decided(Outcome<splendor::Move>),
    Analysed,
    Learned { nodes: u64 },
}

/// The player of the game that the options name.
pub enum Engine {
    Othello(Box<Player>),
    Splendor(Box<Puct<splendor::Position>>, Box<Options>),
}

impl Engine {
    pub fn new(options: Options) -> Result<Self> {
        Ok(match options.game {
            GameName::Othello => Self::Othello(Box::new(Player::new(options)?)),
            GameName::Splendor => Self::Splendor(Box::new(options.puct()?), Box::new(options)),
        })
    }

    /// An error changes nothing.
    fn configure(&mut self, options: Options) -> Result<()> {
        match self {
            Self::Othello(player) if options.game == GameName::Othello => {
                player.configure(options)?
            }
            Self::Splendor(_, old) if options.searches_like(old) => {}
            _ => *self = Self::new(options)?,
        }
        Ok(())
    }

    fn othello(&mut self) -> Result<&mut Player> {
        let Self::Othello(player) = self else { bail!("the game is not Othello") };
        Ok(player)
    }

    pub fn take_warning(&mut self) -> Option<Error> {
        self.othello().ok()?.take_warning()
    }
}

/// The engine loop's end of the worker.
pub struct Worker {
    requests: Sender<(Request, StopFlag)>,
    pub events: Receiver<Event>,
    /// Ends the latest request, and the pondering after it.
    stop: StopFlag,
}

impl Worker {
    pub fn start(engine: Engine) -> Result<Self> {
        let ((requests, inbox), (outbox, events)) = (bounded(1), unbounded());
        let serve = move || Service { engine, events: outbox }.serve(&inbox);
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
    engine: Engine,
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
                ) if self.engine.othello().is_ok_and(|player| player.options().ponder)
                    && limits.is_bounded() =>
                {
                    // The position after the expected reply, or else before any.
                    let line = answer.outcome.lines[0].moves.iter().take(2);
                    Some((line.fold(position, |at, &played| at.after(played)), limits))
                }
                _ => None,
            };
            if let Some(warning) = self.engine.take_warning() {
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
                self.engine.configure(Options::clone(options))?;
                Finished::Configured(options.clone())
            }
            Request::NewGame => {
                match &mut self.engine {
                    Engine::Othello(player) => player.new_game(random::fresh_seed()),
                    Engine::Splendor(puct, options) => puct.new_game(options.seed.unwrap_or(0)),
                }
                Finished::Cleared
            }
            &Request::Search { position, limits, lines, .. } => {
                let report = &mut |iteration| drop(self.events.send(Event::Iteration(iteration)));
                Finished::Answered(
                    self.engine.othello()?.choose(position, limits, lines, stop, report),
                )
            }
            &Request::Decide { ref view, limits, lines } => {
                let Engine::Splendor(puct, _) = &mut self.engine else {
                    bail!("the game is not Splendor")
                };
                let report =
                    &mut |iteration| drop(self.events.send(Event::SplendorIteration(iteration)));
                Finished::Decided(puct.search(
                    &Query { lines, ..Query::new(**view, limits) },
                    stop,
                    Some(report),
                ))
            }
            Request::Analyze { game, limits } => {
                for (ply, position) in (0..=game.plies().len()).rev().zip(game.positions().rev()) {
                    let outcome =
                        self.engine.othello()?.search(position, *limits, 1, stop, &mut |_| {});
                    self.tell(Event::Analysed { ply, position, outcome });
                    if stop.is_raised() {
                        break;
                    }
                }
                Finished::Analysed
            }
            Request::Learn { game, limits } => {
                Finished::Learned { nodes: self.engine.othello()?.learn(game, *limits)? }
            }
        })
    }

    /// Fills the table for the next search.
    fn ponder(&mut self, position: Position, limits: Limits, stop: &StopFlag) {
        let limits = Limits { time: Some(TimeBudget::fixed(LONGEST_PONDER)), ..limits };
        if let Engine::Othello(player) = &mut self.engine {
            let outcome = player.search(position, limits, 1, stop, &mut |_| {});
            self.tell(Event::Pondered(outcome));
        }
    }
}
