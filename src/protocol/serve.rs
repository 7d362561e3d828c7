//! `reluca serve`: the service, with a line of JSON for each request and each event.

use std::io::{self, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use crossbeam_channel::{Sender, bounded};

use super::inbox::{MAX_LINE_BYTES, read_line};
use crate::log::{Log, SearchLog};
use crate::platform;
use crate::search::{Iteration, Outcome};
use crate::service::{Event, Id, Message, Pool, PoolSize, ServedGame, Service, Sink};

/// While requests run, this is how often we look whether anybody still reads stdout.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// Writes the events of one request to stdout, and its searches to the log.
struct Reply {
    id: Option<Id>,
    log: &'static Log,
    search_log: Option<SearchLog<'static>>,
    write_failures: Sender<io::Error>,
}

impl<G: ServedGame> Sink<G> for Reply {
    /// It waits for a reader that has stalled, so that no output piles up.
    fn send(&mut self, event: Event) {
        if let Err(error) = io::stdout().write_all(event.line(self.id.as_ref()).as_bytes()) {
            // One failure is enough to end the service.
            let _ = self.write_failures.try_send(error);
        }
    }

    fn search_began(&mut self) {
        self.search_log = Some(SearchLog::begin(self.log));
    }

    fn iteration_ended(&mut self, iteration: &Iteration<G::Move>) {
        if let Some(search_log) = &mut self.search_log {
            search_log.iteration(iteration);
        }
    }

    fn search_ended(&mut self, position: &G, outcome: &Outcome<G::Move>) {
        if let Some(search_log) = self.search_log.take() {
            search_log.completed(position, outcome);
        }
    }
}

/// Serves until the input has ended and every request is answered, or until stdout is closed.
pub fn run<G: ServedGame>(service: Service, jobs: usize, log: Log) -> Result<()> {
    // The threads may outlive this function, but only as the process ends.
    let log: &'static Log = Box::leak(Box::new(log));
    let size = PoolSize { searches: jobs, others: 1, wait_for_engine: Duration::ZERO };
    let pool = Arc::new(Pool::<G>::start(service, size)?);
    let (write_failures, write_failure) = bounded(1);
    let (input_open, input_closed) = bounded::<()>(0);
    let reader_pool = pool.clone();
    let read = move || {
        read_requests(&reader_pool, log, &write_failures);
        drop(input_open);
    };
    thread::Builder::new().name("reader".into()).spawn(read).context("cannot start a thread")?;

    loop {
        let has_input_ended =
            input_closed.recv_timeout(WATCH_INTERVAL).is_err_and(|error| error.is_disconnected());
        let is_finished = has_input_ended && pool.wait_until_idle(WATCH_INTERVAL);
        if let Ok(error) = write_failure.try_recv() {
            return Err(error).context("cannot write to stdout");
        }
        if is_finished || platform::stdout_is_closed() {
            return Ok(());
        }
    }
}

fn read_requests<G: ServedGame>(pool: &Pool<G>, log: &'static Log, failures: &Sender<io::Error>) {
    let mut input = io::stdin().lock();
    while let Some(line) = read_line(&mut input) {
        let message = match &line {
            Some(line) if line.is_empty() => continue,
            Some(line) => Message::read(line.as_bytes()),
            None => {
                Message::Invalid(None, anyhow!("the line is longer than {MAX_LINE_BYTES} bytes"))
            }
        };
        let id = message.id().cloned();
        let reply = Reply { id, log, search_log: None, write_failures: failures.clone() };
        pool.accept(message, line.map_or(0, |line| line.len()), Box::new(reply));
        pool.wait_for_room();
    }
}
