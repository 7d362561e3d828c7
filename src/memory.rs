//! How much memory a search may ask for.

use anyhow::{Result, ensure};

use crate::platform;

/// Refuses a `hash` that the machine cannot give.
pub fn require_free(mebibytes: u32) -> Result<()> {
    let free = platform::free_memory().unwrap_or(u64::MAX) >> 20;
    ensure!(
        u64::from(mebibytes) <= free,
        "cannot have a hash of {mebibytes} MiB: {free} MiB are free"
    );
    Ok(())
}
