//! What the dialects have in common, and how one is chosen.

use std::time::Duration;

use anyhow::{Error, Result, bail, ensure};

use super::output::Output;
use super::task::Work;
use super::{gtp, nboard, ugi};
use crate::engine::clock::{Clock, TIME_COMMAND};
use crate::engine::options::{Options, whole_number};
use crate::engine::worker::{Event, Request};
use crate::games::othello::Position;
use crate::games::{Game, Playable};
use crate::search::Limits;

pub const ONLY_UGI: &str = "NBoard and GTP are for Othello; Splendor is played over UGI";

/// Turns commands into requests, and events into text.
pub trait Dialect<G: Playable> {
    /// Answers at once, or gives the request whose events will. An error must change nothing.
    fn command(
        &mut self,
        line: &str,
        session: &mut Session<G>,
        out: &mut Output,
    ) -> Result<Option<Request<G>>>;

    fn event(&mut self, event: &Event<G>, session: &mut Session<G>, out: &mut Output);

    /// Answers the latest command with an error.
    fn reject(&mut self, cause: &Error, out: &mut Output);

    /// Shows that a long request is still at work.
    fn progress(&mut self, _: Work, _nodes: u64, _: Duration, _: &mut Output) {}

    /// The next rejection is for a line that could not be read.
    fn forget_command(&mut self) {}
}

/// A dialect of Othello in another game. It refuses every command, in that dialect's words.
struct Foreign(Box<dyn Dialect<Position>>);

impl<G: Playable> Dialect<G> for Foreign {
    fn command(
        &mut self,
        _: &str,
        _: &mut Session<G>,
        _: &mut Output,
    ) -> Result<Option<Request<G>>> {
        bail!(ONLY_UGI)
    }

    fn event(&mut self, _: &Event<G>, _: &mut Session<G>, _: &mut Output) {}

    fn reject(&mut self, cause: &Error, out: &mut Output) {
        self.0.reject(cause, out);
    }
}

enum NextTime {
    Move(Duration),
    Clock(Clock),
}

/// The state that every dialect keeps.
pub struct Session<G: Playable = Position> {
    pub options: Options,
    pub game: G::Game,
    /// From [`TIME_COMMAND`].
    next_time: Option<NextTime>,
    /// Until a position is sent, the start follows the `seed` option.
    is_fresh: bool,
    /// False once the client and the engine may have different boards.
    trusted: bool,
}

impl<G: Playable> Session<G> {
    pub fn new(options: Options) -> Self {
        let game = Game::begin(options.seed.unwrap_or(0));
        Self { options, game, next_time: None, is_fresh: true, trusted: true }
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.options.clone());
    }

    pub fn configure(&mut self, options: &Options) {
        self.options = options.clone();
        if self.is_fresh && G::Game::IS_DEALT {
            self.game = Game::begin(options.seed.unwrap_or(0));
        }
    }

    /// Takes `move MILLISECONDS` or `clock MILLISECONDS INCREMENT`, for the next search.
    pub fn set_next_time(&mut self, text: &str) -> Result<()> {
        let time = |text| {
            whole_number(text, 0, i32::MAX.into()).map(|ms| Duration::from_millis(ms as u64))
        };
        self.next_time = Some(match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["move", limit] => NextTime::Move(time(limit)?),
            ["clock", left, increment] => {
                NextTime::Clock(Clock::new(time(left)?, time(increment)?))
            }
            _ => bail!("the form is: {TIME_COMMAND} move MS|clock MS INCREMENT"),
        });
        Ok(())
    }

    /// For the next search. `clock` is what the dialect itself knows.
    pub fn take_limits(&mut self, position: &G, clock: Option<Clock>) -> Limits {
        match self.next_time.take() {
            Some(NextTime::Move(time)) => {
                Options { movetime: Some(time), ..self.options.clone() }.limits_for(position, None)
            }
            Some(NextTime::Clock(exact)) => self.options.limits_for(position, Some(exact)),
            None => self.options.limits_for(position, clock),
        }
    }

    pub fn distrust(&mut self) {
        self.trusted = false;
    }

    /// Takes a whole new game, or remembers that one was refused.
    pub fn replace_game(&mut self, game: Result<G::Game>) -> Result<()> {
        self.trusted = game.is_ok();
        self.game = game?;
        self.is_fresh = false;
        Ok(())
    }

    pub fn trusted_game(&self) -> Result<&G::Game> {
        ensure!(self.trusted, "a position or move was rejected; send a whole new position");
        Ok(&self.game)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The first command decides
    Auto,
    Nboard,
    Gtp,
    Ugi,
}

/// What the reader must know of a line before its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    InTurn,
    /// A blank line or a comment.
    Nothing,
    /// Stops the searches before it, and has no answer.
    Stop,
    /// Stops the searches before it, and is answered after them.
    Ping,
    ReadyCheck,
    Quit,
}

impl Protocol {
    pub fn for_othello(self) -> Option<Box<dyn Dialect<Position>>> {
        match self {
            Self::Auto => None,
            Self::Nboard => Some(Box::new(nboard::Nboard::default())),
            Self::Gtp => Some(Box::new(gtp::Gtp::default())),
            Self::Ugi => Some(Box::new(ugi::Ugi::default())),
        }
    }

    pub fn for_any_game<G: Playable>(self) -> Option<Box<dyn Dialect<G>>> {
        match self {
            Self::Ugi => Some(Box::new(ugi::Ugi::default())),
            _ => Some(Box::new(Foreign(self.for_othello()?))),
        }
    }

    /// Lets `line` decide the dialect if that is still open, and classifies it.
    pub fn classify(&mut self, line: &str) -> Urgency {
        let word = split_word(line).0;
        if *self == Self::Auto {
            *self = match word.as_str() {
                "nboard" | "set" | "move" | "hint" | "ping" => Self::Nboard,
                word if ugi::OWN_WORDS.contains(&word) => Self::Ugi,
                _ if gtp::recognises(line) => Self::Gtp,
                _ => Self::Auto,
            };
        }
        match (*self, word.as_str()) {
            (_, "") => Urgency::Nothing,
            (Self::Auto | Self::Gtp, _) => gtp::urgency(line),
            (Self::Nboard, "ping") => Urgency::Ping,
            (_, "stop") => Urgency::Stop,
            (Self::Ugi, "isready") => Urgency::ReadyCheck,
            (_, "quit") => Urgency::Quit,
            _ => Urgency::InTurn,
        }
    }
}

/// The first word in lower case, and the rest as it is.
pub fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}
