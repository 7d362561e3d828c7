//! The rule for every command that works through a file: one bad item does not cost the others.

use std::fmt;

use anyhow::{Error, Result, ensure};

use super::messages::tell;
use crate::records::Unsupported;

/// The only item failed, so there is nothing to add to its message.
#[derive(Debug)]
pub struct AlreadyReported;

impl fmt::Display for AlreadyReported {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("the only item failed")
    }
}

impl std::error::Error for AlreadyReported {}

/// The most messages about bad items, and about skipped ones. The rest are only counted.
pub const MAX_MESSAGES: u64 = 20;

/// Counts the items of a command, and reports the bad ones.
#[derive(Default)]
pub struct Tally {
    done: u64,
    skipped: u64,
    failed: u64,
}

impl Tally {
    /// Gives a good item back. A bad one is reported on stderr.
    pub fn check<T>(&mut self, item: Result<T>) -> Option<T> {
        match &item {
            Ok(_) => self.done += 1,
            Err(cause) => self.report(cause),
        }
        item.ok()
    }

    pub fn report(&mut self, cause: &Error) {
        let skipped = cause.is::<Unsupported>();
        let (count, kind) =
            if skipped { (&mut self.skipped, "skipped") } else { (&mut self.failed, "error") };
        *count += 1;
        if *count <= MAX_MESSAGES {
            tell(&format!("{kind}: {cause:#}"));
        }
    }

    pub fn has_good_items(&self) -> bool {
        self.done > 0
    }

    pub fn is_empty(&self) -> bool {
        self.done + self.skipped + self.failed == 0
    }

    /// Games of other kinds are no failure, unless there was nothing else.
    pub fn finish(self) -> Result<()> {
        if self.done == 0 && self.failed + self.skipped == 1 {
            return Err(AlreadyReported.into());
        }
        for (count, kind) in [(self.skipped, "skipped"), (self.failed, "error")] {
            if count > MAX_MESSAGES {
                tell(&format!("{kind}: and {} more", count - MAX_MESSAGES));
            }
        }
        ensure!(self.failed == 0, "{} failed, {} done", self.failed, self.done);
        ensure!(self.done > 0 || self.skipped == 0, "every game was skipped");
        Ok(())
    }
}
