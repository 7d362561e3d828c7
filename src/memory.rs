//! How much memory a search may ask for.

use anyhow::{Result, ensure};

/// Refuses a `hash` that the machine cannot give.
pub fn require_free(mebibytes: u32) -> Result<()> {
    let free = available_bytes().unwrap_or(u64::MAX) >> 20;
    ensure!(
        u64::from(mebibytes) <= free,
        "cannot have a hash of {mebibytes} MiB: {free} MiB are free"
    );
    Ok(())
}

/// The bytes that the machine can still give, where it tells. Mapping more may succeed, and then
/// get the process killed in mid-search.
fn available_bytes() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).ok();
    let meminfo = read("/proc/meminfo")?;
    let line = meminfo.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let free = line.split_whitespace().next()?.parse::<u64>().ok()? * 1024;
    let container = read("/sys/fs/cgroup/memory.max").and_then(|text| text.trim().parse().ok());
    Some(free.min(container.unwrap_or(u64::MAX)))
}
