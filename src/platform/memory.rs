//! How much memory is free.

/// The bytes that the machine and this process's control group can still give, if the system tells.
/// Mapping more may succeed, and then get the process killed in the middle of a search.
#[cfg(not(target_family = "wasm"))]
pub fn free_memory() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().ok()?;
    system.refresh_memory();
    let mut free = system.available_memory();

    // Only Linux has control groups, and elsewhere it is slow to look up a process.
    if cfg!(target_os = "linux") {
        let own = sysinfo::get_current_pid().ok()?;
        let no_details = ProcessRefreshKind::nothing();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, no_details);
        if let Some(group) = system.process(own).and_then(|process| process.cgroup_limits()) {
            // The group's cache of files would make room, so only resident memory counts as taken.
            free = free.min(group.total_memory.saturating_sub(group.rss));
        }
    }
    // Zero is the answer of a system that does not know.
    (free > 0).then_some(free)
}

/// A browser does not tell. It refuses an allocation that it cannot serve.
#[cfg(target_family = "wasm")]
pub fn free_memory() -> Option<u64> {
    None
}
