//! The engine's two output streams. All that passes through here is ASCII, and flushed by line.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use crate::log::{Level, Log};
use crate::platform::stdout_is_closed;
use crate::text;

pub struct Output {
    stdout: Box<dyn Write>,
    stderr: Box<dyn Write>,
    reader_is_gone: fn() -> bool,
    /// Lines that wait for `flush`, and whether each is for stderr.
    pending: Vec<(String, bool)>,
}

impl Output {
    pub fn standard() -> Self {
        Self { reader_is_gone: stdout_is_closed, ..Self::new(io::stdout(), io::stderr()) }
    }

    pub fn new(stdout: impl Write + 'static, stderr: impl Write + 'static) -> Self {
        let stdout = Box::new(stdout);
        let stderr = Box::new(stderr);
        Self { stdout, stderr, reader_is_gone: || false, pending: Vec::new() }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.pending.push((text::ascii(line.as_ref()), false));
    }

    pub fn stderr_line(&mut self, line: impl AsRef<str>) {
        self.pending.push((text::ascii(line.as_ref()), true));
    }

    pub fn flush(&mut self, log: &Log) -> Result<()> {
        for (mut line, is_for_stderr) in self.pending.drain(..) {
            if log.records(Level::Debug) {
                log.write(Level::Debug, "Protocol", "Sent", json!({ "line": line }));
            }
            line.push('\n');
            if is_for_stderr {
                // Many clients close stderr, and play on.
                let _ = self.stderr.write_all(line.as_bytes());
            } else {
                self.stdout.write_all(line.as_bytes())?;
                self.stdout.flush()?;
            }
        }
        Ok(())
    }

    /// Fails as a write would, if nobody reads stdout any more.
    pub fn check_reader(&self) -> io::Result<()> {
        if (self.reader_is_gone)() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }
}
