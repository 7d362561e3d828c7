//! A child process that talks in lines, cannot keep us waiting, and does not outlive us.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::platform::{ChildGroup, Instant};

/// A longer line is passed on in pieces.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 1024;
/// How long an engine gets to exit by itself after `quit`.
const QUIT_TIMEOUT: Duration = Duration::from_millis(200);

pub struct Process {
    child: ChildGroup,
    commands: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(program: &Path, arguments: &[String], folder: Option<&Path>) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder.unwrap_or(Path::new(".")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = ChildGroup::spawn(&mut command).context("it cannot be started")?;
        let (mut stdin, stdout) = child.take_pipes().context("it has no pipes")?;

        // Each pipe has a thread, since either can block for as long as the engine likes.
        let (commands, unsent) = bounded::<String>(MAX_WAITING_LINES);
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        let (line_sender, lines) = bounded(MAX_WAITING_LINES);
        thread::Builder::new().spawn(move || forward_lines(stdout, &line_sender))?;
        Ok(Self { child, commands, lines })
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        self.commands
            .try_send(format!("{line}\n"))
            .ok()
            .context("it has exited, or reads no commands")
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<String> {
        // The channel would never time out for an engine that prints without pause.
        ensure!(Instant::now() < deadline, "it did not answer in time");
        match self.lines.recv_deadline(deadline) {
            Ok(line) => Ok(line),
            Err(RecvTimeoutError::Timeout) => bail!("it did not answer in time"),
            Err(RecvTimeoutError::Disconnected) => bail!("it has exited"),
        }
    }

    /// The CPU time of the process and of its descendants, where the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.child.cpu_time()
    }
}

impl Drop for Process {
    /// The child is killed after this, if it has not exited.
    fn drop(&mut self) {
        let _ = self.send("quit");
        let deadline = Instant::now() + QUIT_TIMEOUT;
        while self.receive(deadline).is_ok() {}
    }
}

/// Passes on the child's lines until it closes its stdout, or nobody wants them any more.
fn forward_lines(stdout: ChildStdout, lines: &Sender<String>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let read = (&mut stdout).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        if read.is_err() || line.is_empty() {
            return;
        }
        if lines.send(String::from_utf8_lossy(&line).trim().to_owned()).is_err() {
            return;
        }
    }
}
