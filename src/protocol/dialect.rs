//! What the dialects have in common, and how one is chosen.

use anyhow::{Error, Result, ensure};

use super::output::Output;
use super::{gtp, nboard, ugi};
use crate::engine::options::{GameName, Options};
use crate::engine::worker::{Event, Request};
use crate::games::othello::History;
use crate::games::splendor::Table;

/// Turns commands into requests, and events into text.
pub trait Dialect {
    /// Answers at once, or gives the request whose events will. An error must change nothing.
    fn command(
        &mut self,
        line: &str,
        session: &mut Session,
        out: &mut Output,
    ) -> Result<Option<Request>>;

    fn event(&mut self, event: &Event, session: &mut Session, out: &mut Output);

    /// Answers the latest command with an error.
    fn reject(&mut self, cause: &Error, out: &mut Output);

    /// The next rejection is for a line that could not be read.
    fn forget_command(&mut self) {}

    fn plays(&self, game: GameName) -> bool {
        game == GameName::Othello
    }
}

/// The state that every dialect keeps.
pub struct Session {
    pub options: Options,
    pub game: History,
    /// The game in Splendor, once a position has been sent.
    table: Option<Table>,
    /// False once the client and the engine may have different boards.
    trusted: bool,
}

impl Session {
    pub fn new(options: Options) -> Self {
        Self { options, game: History::default(), table: None, trusted: true }
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.options.clone());
    }

    /// Another game begins at its start.
    pub fn configure(&mut self, options: &Options) {
        if std::mem::replace(&mut self.options, options.clone()).game != options.game {
            self.restart();
        }
    }

    pub fn distrust(&mut self) {
        self.trusted = false;
    }

    /// Takes a whole new game, or remembers that one was refused.
    pub fn replace_game(&mut self, game: Result<History>) -> Result<()> {
        self.trusted = game.is_ok();
        self.game = game?;
        Ok(())
    }

    pub fn replace_table(&mut self, table: Result<Table>) -> Result<()> {
        self.trusted = table.is_ok();
        self.table = Some(table?);
        Ok(())
    }

    fn require_trust(&self) -> Result<()> {
        ensure!(self.trusted, "a position or move was rejected; send a whole new position");
        Ok(())
    }

    pub fn trusted_game(&self) -> Result<&History> {
        self.require_trust().map(|()| &self.game)
    }

    pub fn trusted_table(&self) -> Result<Table> {
        self.require_trust()?;
        Ok(self.table.clone().unwrap_or_else(|| Table::dealt(self.options.seed.unwrap_or(0))))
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
    pub fn dialect(self) -> Option<Box<dyn Dialect>> {
        match self {
            Self::Auto => None,
            Self::Nboard => Some(Box::new(nboard::Nboard::default())),
            Self::Gtp => Some(Box::new(gtp::Gtp::default())),
            Self::Ugi => Some(Box::new(ugi::Ugi)),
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
