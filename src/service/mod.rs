//! Typed requests and events, with no transport. `reluca serve` and the board are adapters to it.
//!
//! [`Message::read`] turns a line of JSON into a request. [`Service::handle`] answers one request on
//! the caller's thread, and needs neither threads nor files. [`Pool`] runs many side by side, and
//! cancels them by id. `protocol/serve.md` describes the requests.

mod event;
mod games;
mod job;
mod limits;
mod message;
mod openings;
mod pool;
mod position;
mod request;
mod review;
mod search;

use std::sync::Mutex;

use anyhow::Result;

pub use event::{Event, Id};
pub use games::ServedGame;
use job::Job;
pub use job::Sink;
pub use message::Message;
pub use pool::{Pool, PoolSize};
use request::Request;

use crate::book::BookLookup;
use crate::engine::options::Options;
use crate::engine::reference_book;
use crate::explore::ArchivedGame;
use crate::jobs::lock;

/// What all requests share.
pub struct Service {
    options: Options,
    /// A lookup serves one request at a time, so there are as many as have been needed at once.
    idle_books: Mutex<Vec<BookLookup>>,
    games: Vec<ArchivedGame>,
}

impl Service {
    /// `games` are those that `explore` looks into.
    pub fn new(options: Options, games: Vec<ArchivedGame>) -> Self {
        Self { options, idle_books: Mutex::default(), games }
    }

    /// Answers a request. Its progress goes to the job's sink, and its last event is returned.
    pub fn handle<G: ServedGame>(&self, request: Request, mut job: Job<G>) -> Event {
        let can_be_cut_short = request.needs_engine();
        match G::answer(request, self, &mut job) {
            Ok(answer) => {
                let cancelled = can_be_cut_short && job.stop.is_raised();
                Event::Result { answer, cancelled }
            }
            Err(cause) => Event::error(&cause),
        }
    }

    fn with_book<T>(&self, look_up: impl FnOnce(&mut BookLookup) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle_books).pop();
        let mut book = idle.map_or_else(|| reference_book(&self.options), Ok)?;
        let found = look_up(&mut book);
        lock(&self.idle_books).push(book);
        found
    }
}
