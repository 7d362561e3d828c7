//! Typed requests and events, with no transport. `reluca serve` and the board are adapters to it.
//!
//! [`Message::read`] turns a line of JSON into a request. [`Service::handle`] answers one request on
//! the caller's thread, and reaches files only through a [`Storage`]. [`Pool`] runs many side by
//! side, and cancels them by id. `request.rs` lists the requests, and `protocol/serve.md` describes
//! those that are meant for scripts.

// Reading requests, running them, and sending their events.
mod event;
mod games;
mod job;
mod message;
mod pool;
mod request;
#[cfg(test)]
mod typescript;

// What several requests share.
mod ending;
mod file_names;
mod limits;
mod own_games;
mod position;
pub mod storage;

// The requests.
mod analysis;
mod archives;
mod backup;
mod export;
mod import;
mod link;
mod openings;
mod play;
mod practice;
mod review;
mod search;
mod session;
mod studies;
#[cfg(test)]
mod tests;
mod training;

use std::sync::Mutex;

use anyhow::{Context, Result};

pub use archives::Archive;
pub use event::{Event, Id};
pub use games::ServedGame;
#[cfg(feature = "board")]
pub use import::MAX_FILE_BYTES;
pub use job::{Job, Sink};
pub use message::Message;
pub use pool::{Pool, PoolSize};
pub use request::Request;
use storage::Storage;

use crate::book::BookLookup;
use crate::engine::options::Options;
use crate::engine::{Engine, reference_book};
use crate::explore::Valuer;
use crate::search::StopFlag;
use crate::sync::lock;

/// The rows of one answer to a request for a list.
const PAGE_ROWS: usize = 50;
/// The level of a search for a value that the book lacks, unless a limit is given.
const DEFAULT_LEVEL: u32 = 12;

/// What all requests share.
pub struct Service {
    options: Options,
    storage: Option<Box<dyn Storage>>,
    /// A lookup serves one request at a time, so there are as many as have been needed at once.
    idle_books: Mutex<Vec<BookLookup>>,
    archives: archives::Archives,
    summaries: studies::listing::Summaries,
    repertoire_cache: training::RepertoireCache,
    start: Mutex<session::Start>,
}

impl Service {
    /// Without a storage, the requests about studies are refused.
    pub fn new(options: Options, storage: Option<Box<dyn Storage>>) -> Self {
        Self {
            options,
            storage,
            idle_books: Mutex::default(),
            archives: Default::default(),
            summaries: Default::default(),
            repertoire_cache: Default::default(),
            start: Mutex::default(),
        }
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

    fn storage(&self) -> Result<&dyn Storage> {
        self.storage.as_deref().context("only the board keeps studies")
    }

    fn with_book<T>(&self, look_up: impl FnOnce(&mut BookLookup) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle_books).pop();
        let mut book = idle.map_or_else(|| reference_book(&self.options), Ok)?;
        let found = look_up(&mut book);
        lock(&self.idle_books).push(book);
        found
    }

    /// Lends a valuer that takes the book's values wherever it has them, as the board shows them.
    fn with_valuer<T>(
        &self,
        engine: &mut Engine,
        stop: &StopFlag,
        work: impl FnOnce(&mut Valuer) -> T,
    ) -> Result<T> {
        let limits = self.options.limits_or_level(DEFAULT_LEVEL);
        self.with_book(|book| Ok(work(&mut engine.valuer(book, limits, stop)?.taking_any_depth())))
    }
}

/// An error in words, with its causes.
fn message_of(cause: &anyhow::Error) -> String {
    format!("{cause:#}")
}
