//! How much memory a search may ask for.

use anyhow::{Result, ensure};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Refuses a `hash` that the machine cannot give.
pub fn require_free(mebibytes: u32) -> Result<()> {
    let free = available_bytes().unwrap_or(u64::MAX) >> 20;
    ensure!(
        u64::from(mebibytes) <= free,
        "cannot have a hash of {mebibytes} MiB: {free} MiB are free"
    );
    Ok(())
}

/// The bytes that the machine and this process's control group can still give, where the system
/// tells. Mapping more may succeed, and then get the process killed in mid-search.
fn available_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own).and_then(|process| process.cgroup_limits());
    // The group's cache of files would make room, so only its resident memory counts as taken.
    let in_group = group.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(in_group)).filter(|&bytes| bytes > 0)
}
