//! What NBoard, GTP and UGI have in common. Each is a dialect of the one engine loop.

use std::time::Duration;

use anyhow::{Error, Result};

use super::output::Output;
use super::session::Session;
use crate::engine::worker::{Event, Request};
use crate::games::Playable;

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

/// The kind of request that the worker is busy with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Setting,
    Search { ends_by_itself: bool },
    Analysis,
    Learning,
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

/// The first word in lower case, and the rest as it is.
pub fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}
