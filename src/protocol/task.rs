//! The request that the worker is busy with, and when it must give way.

use std::time::Duration;

use super::dialect::Work;
use super::inbox::Inbox;
use crate::engine::worker::Request;
use crate::platform::Instant;

/// A request that has run this long shows signs of work, at this interval.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
/// Learning that is done this soon keeps its place before a ping.
const LEARNING_GRACE: Duration = Duration::from_secs(1);

pub struct Task {
    pub work: Work,
    /// The place of its command in the input. `None` for learning that goes on between commands.
    sequence: Option<u64>,
    began: Instant,
    shown: Instant,
}

impl Task {
    pub fn new<G>(request: &Request<G>, sequence: Option<u64>) -> Self {
        let work = match request {
            Request::Configure(_) | Request::NewGame => Work::Setting,
            Request::Search(query) => Work::Search { ends_by_itself: query.limits.is_bounded() },
            Request::Analyze { .. } => Work::Analysis,
            Request::Learn(_) => Work::Learning,
        };
        let began = Instant::now();
        Self { work, sequence, began, shown: began }
    }

    pub fn must_stop(&self, inbox: &Inbox) -> bool {
        match (self.sequence, self.work) {
            (None, _) => inbox.has_command(),
            (_, Work::Learning) if self.began.elapsed() < LEARNING_GRACE => false,
            (Some(sequence), work) => {
                inbox.should_stop(sequence, work != Work::Search { ends_by_itself: false })
            }
        }
    }

    /// The time so far, whenever a sign of work is due.
    pub fn progress(&mut self) -> Option<Duration> {
        (self.work != Work::Setting && self.shown.elapsed() >= PROGRESS_INTERVAL).then(|| {
            self.shown = Instant::now();
            self.began.elapsed()
        })
    }
}
