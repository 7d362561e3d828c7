//! The helper threads, which an engine keeps from one search to the next.

use anyhow::{Context, Result};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::search::STACK_BYTES;

pub struct HelperPool {
    threads: ThreadPool,
    /// The process that started the threads. One that was forked from it has none of them.
    process: u32,
}

impl HelperPool {
    /// A search on one thread has no helpers, and starts nothing.
    pub fn start(helpers: usize) -> Result<Option<Self>> {
        if helpers == 0 {
            return Ok(None);
        }
        let builder = ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES);
        let threads = builder.thread_name(|index| format!("helper {}", index + 1)).build();
        let threads = threads.with_context(|| format!("cannot start {} threads", helpers + 1))?;
        Ok(Some(Self { threads, process: std::process::id() }))
    }

    /// The threads, unless this is a process that was forked after they started.
    pub fn threads(&self) -> Option<&ThreadPool> {
        (self.process == std::process::id()).then_some(&self.threads)
    }
}
