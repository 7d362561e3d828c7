//! How much memory the searches of this process may take.

use std::sync::Mutex;

use anyhow::{Result, bail};

use crate::platform;
use crate::sync::lock;

static BUDGET: Mutex<Budget> = Mutex::new(Budget::UNUSED);

/// The right of one engine to its `hash`, until this is dropped.
pub struct Reservation {
    mebibytes: u64,
}

impl Reservation {
    /// Refuses a `hash` that the machine cannot give beside those of the other engines.
    pub fn new(mebibytes: u32) -> Result<Self> {
        let mebibytes = u64::from(mebibytes);
        let free = platform::free_memory().unwrap_or(u64::MAX) >> 20;
        lock(&BUDGET).reserve(mebibytes, free)?;
        Ok(Self { mebibytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        lock(&BUDGET).reserved -= self.mebibytes;
    }
}

/// The system counts memory as taken only once it has been touched. Jobs that start together would
/// each find the same memory free, so the process keeps its own account, in MiB.
struct Budget {
    reserved: u64,
    /// The most that has been free since nothing was reserved.
    limit: u64,
}

impl Budget {
    const UNUSED: Self = Self { reserved: 0, limit: 0 };

    fn reserve(&mut self, wanted: u64, free: u64) -> Result<()> {
        self.limit = if self.reserved == 0 { free } else { self.limit.max(free) };
        let left = free.min(self.limit - self.reserved);
        if wanted > left {
            let beside = match self.reserved {
                0 => String::new(),
                others => format!(" beside the {others} MiB of the other engines"),
            };
            bail!("cannot have a hash of {wanted} MiB: {left} MiB are free{beside}");
        }
        self.reserved += wanted;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_jobs_cannot_both_have_the_same_free_memory() {
        // The first job has touched none of its table, half of it, or all.
        for free_later in [300, 200, 100] {
            let mut budget = Budget::UNUSED;
            budget.reserve(200, 300).unwrap();
            let refusal = budget.reserve(200, free_later).unwrap_err().to_string();
            assert!(refusal.contains("100 MiB are free beside the 200 MiB"), "{refusal}");
            budget.reserve(100, free_later).unwrap();
        }
    }

    #[test]
    fn what_other_programs_take_or_give_back_is_counted() {
        let mut budget = Budget::UNUSED;
        budget.reserve(100, 300).unwrap();
        assert!(budget.reserve(100, 50).is_err());
        budget.reserve(500, 900).unwrap();
    }
}
