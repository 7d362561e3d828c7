//! Child processes that end with this one, together with whatever they have started.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use system::Group;

/// A child process and its descendants. Dropping it kills them all.
///
/// Ctrl-C in the terminal does not reach them, or an engine could die before we do, and be counted
/// as having lost its game.
pub struct ChildGroup {
    child: Child,
    group: Arc<Group>,
}

impl ChildGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut running = running_groups();
        let (child, group) = Group::spawn(command)?;
        let group = Arc::new(group);
        running.push(group.clone());
        Ok(Self { child, group })
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.child.stdin.take().zip(self.child.stdout.take())
    }

    /// The CPU time of the child and its descendants, if the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.group.cpu_time()
    }
}

impl Drop for ChildGroup {
    fn drop(&mut self) {
        running_groups().retain(|group| !Arc::ptr_eq(group, &self.group));
        // Killing comes before waiting, after which the child's id could be given to another.
        self.group.kill();
        let _ = self.child.wait();
    }
}

fn running_groups() -> MutexGuard<'static, Vec<Arc<Group>>> {
    static RUNNING: Mutex<Vec<Arc<Group>>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every group. From then on a thread that starts or drops one waits for the process to end,
/// so that no game goes on and records the killed engine as the loser.
pub(super) fn kill_all_before_exit() {
    let running = running_groups();
    for group in running.iter() {
        group.kill();
    }
    std::mem::forget(running);
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use super::*;

    #[test]
    fn dropping_a_group_ends_the_grandchild_too() {
        // In either shell, the grandchild prints a line and then waits for input.
        let words: &[&str] = if cfg!(windows) {
            &["cmd", "/d", "/c", "cmd", "/d", "/k", "echo", "started"]
        } else {
            &["sh", "-c", "sh -c 'echo started; read line'; exit"]
        };
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut group = ChildGroup::spawn(&mut command).unwrap();
        let (_stdin, stdout) = group.take_pipes().unwrap();
        let mut stdout = BufReader::new(stdout);
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        assert_eq!(line.trim(), "started");

        drop(group);
        // The pipe ends once no process is left that could write to it.
        let (finish, finished) = crossbeam_channel::bounded(1);
        std::thread::spawn(move || finish.send(stdout.read_to_end(&mut Vec::new())));
        finished.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
    }
}
