//! Which dialect a client speaks.

use anyhow::{Error, Result, bail};

use super::dialect::{Dialect, Urgency, split_word};
use super::output::Output;
use super::session::Session;
use super::{gtp, nboard, ugi};
use crate::engine::worker::{Event, Request};
use crate::games::Playable;
use crate::games::othello::Position;

pub const ONLY_UGI: &str = "NBoard and GTP are for Othello; Splendor is played over UGI";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The first command decides
    Auto,
    Nboard,
    Gtp,
    Ugi,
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
            _ => Some(Box::new(OthelloOnly(self.for_othello()?))),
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

/// A dialect of Othello in another game. It refuses every command, in that dialect's words.
struct OthelloOnly(Box<dyn Dialect<Position>>);

impl<G: Playable> Dialect<G> for OthelloOnly {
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
