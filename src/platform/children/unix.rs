//! On Unix, each child leads a process group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

pub struct Group {
    leader: Pid,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // This covers our own death by SIGKILL, which no handler sees. On other systems the child
        // then finds its stdin closed.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_child(&child);
        Ok((child, Self { leader }))
    }

    pub fn kill(&self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
    }

    #[cfg(target_os = "linux")]
    pub fn cpu_time(&self) -> Option<Duration> {
        let ticks = cpu_ticks(&self.leader.as_raw_nonzero().to_string())?;
        Some(Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn cpu_time(&self) -> Option<Duration> {
        None
    }
}

/// The CPU time of the process with this id, and of its descendants.
#[cfg(target_os = "linux")]
fn cpu_ticks(process: &str) -> Option<u64> {
    use std::fs::{read_dir, read_to_string};

    let stat = read_to_string(format!("/proc/{process}/stat")).ok()?;
    // The 12th to 15th fields after the name are the user and system time of the process, and of
    // the children that it has waited for.
    let (_, after_name) = stat.rsplit_once(')')?;
    let times = after_name.split_whitespace().skip(11).take(4);
    let mut ticks: u64 = times.filter_map(|field| field.parse::<u64>().ok()).sum();

    for thread in read_dir(format!("/proc/{process}/task")).ok()?.flatten() {
        let children = read_to_string(thread.path().join("children")).unwrap_or_default();
        ticks += children.split_whitespace().filter_map(cpu_ticks).sum::<u64>();
    }
    Some(ticks)
}
