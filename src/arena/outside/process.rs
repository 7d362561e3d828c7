//! A child process that talks in lines, cannot keep us waiting, and does not outlive us.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::arena::family;
use crate::platform::Instant;

/// A longer line is passed on in pieces.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 1024;
/// How long an engine gets to leave by itself.
const FAREWELL: Duration = Duration::from_millis(200);

pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(program: &Path, arguments: &[String], folder: Option<&Path>) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder.unwrap_or(Path::new(".")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = family::spawn(&mut command).context("it cannot be started")?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((commands, unsent), (heard, lines)) =
            (bounded::<String>(MAX_WAITING_LINES), bounded(MAX_WAITING_LINES));
        let process = Self { child, commands, lines };
        let (mut stdin, stdout) = pipes.context("it has no pipes")?;

        // Each pipe has a thread, since either can block for as long as the engine likes.
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while (&mut stdout)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .is_ok_and(|length| length > 0)
                && heard.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        self.commands
            .try_send(format!("{line}\n"))
            .ok()
            .context("it has exited, or reads no commands")
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<String> {
        // Checked apart, as a chattering engine always has a line ready.
        ensure!(Instant::now() < deadline, "it did not answer in time");
        match self.lines.recv_deadline(deadline) {
            Ok(line) => Ok(line),
            Err(RecvTimeoutError::Timeout) => bail!("it did not answer in time"),
            Err(RecvTimeoutError::Disconnected) => bail!("it has exited"),
        }
    }

    /// The CPU time of the process and of its descendants, where the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        #[cfg(target_os = "linux")]
        return cpu_ticks(&self.child.id().to_string()).map(|ticks| {
            Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
        });
        #[cfg(not(target_os = "linux"))]
        None
    }
}

#[cfg(target_os = "linux")]
fn cpu_ticks(process: &str) -> Option<u64> {
    use std::fs::{read_dir, read_to_string};
    let stat = read_to_string(format!("/proc/{process}/stat")).ok()?;
    // After the name: user and system time, its own and that of the children it has waited for.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let own: u64 = times.filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
    let threads = read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    Some(own + children.split_whitespace().filter_map(cpu_ticks).sum::<u64>())
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.send("quit");
        let deadline = Instant::now() + FAREWELL;
        while self.receive(deadline).is_ok() {}
        family::kill(&mut self.child);
        let _ = self.child.wait();
    }
}
