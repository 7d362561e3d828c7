//! The log: JSON Lines in a file for each UTC day.

pub mod digest;
mod folder;
mod search;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};
use serde::Serialize;
use serde_json::{Map, Value, json};

use folder::Folder;
pub use folder::is_log_name;
pub use search::SearchLog;

use crate::sync::lock;
use crate::{random, text};

/// The `msg` of the entry for an `info` line.
pub const ITERATION_MESSAGE: &str = "Iterative deepening completed";
/// The `msg` of the entry for an answer.
pub const SEARCH_MESSAGE: &str = "Search completed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Debug,
    Info,
    Warn,
    Error,
    Off,
}

impl Level {
    fn name(self) -> &'static str {
        ["DEBUG", "INFO", "WARN", "ERROR", "OFF"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Config {
    pub folder: PathBuf,
    pub level: Level,
    /// Files dated this many days ago, or more, are deleted.
    pub days: u32,
    /// Whether entries are also printed to stderr.
    pub echo: bool,
}

type Clock = Box<dyn Fn() -> DateTime<Utc> + Send + Sync>;

/// Shared by reference between threads. It never fails: trouble goes to stderr.
pub struct Log {
    level: Level,
    echo: bool,
    clock: Clock,
    outputs: Mutex<Outputs>,
    /// Tells this process's searches from those of others in the same file.
    process: u32,
    searches: AtomicU64,
}

struct Outputs {
    folder: Folder,
    stderr: Box<dyn Write + Send>,
    /// Whether the last write to the file failed, and the user has been told.
    failing: bool,
}

impl Log {
    pub fn new(config: Config) -> Self {
        Self::with_devices(config, Box::new(Utc::now), Box::new(io::stderr()))
    }

    fn with_devices(config: Config, clock: Clock, stderr: Box<dyn Write + Send>) -> Self {
        let folder = Folder::new(config.folder, config.days);
        let outputs = Mutex::new(Outputs { folder, stderr, failing: false });
        Self {
            level: config.level,
            echo: config.echo,
            clock,
            outputs,
            process: random::fresh_seed() as u32,
            searches: AtomicU64::new(0),
        }
    }

    pub fn records(&self, level: Level) -> bool {
        level >= self.level
    }

    /// Writes an entry. `fields` serialises to an object, whose members follow `msg`.
    pub fn write(&self, level: Level, component: &str, message: &str, fields: impl Serialize) {
        Batch::new(self).add(level, component, message, fields);
    }

    fn next_search_id(&self) -> String {
        let number = self.searches.fetch_add(1, Ordering::Relaxed) + 1;
        format!("{:08x}-{number}", self.process)
    }

    /// Adds whole lines to the file of `day`, or prints them if that fails.
    fn append(&self, day: NaiveDate, lines: &str) {
        let warning = |message, cause: &str| {
            let fields = json!({ "cause": cause });
            for_terminal(&entry_line((self.clock)(), Level::Warn, "Log", message, fields))
        };
        let mut outputs = lock(&self.outputs);
        let mut printed = String::new();
        let written = outputs.folder.append(day, lines, |cause| {
            printed += &warning("Cannot delete an old log file", cause);
        });
        if let Err(cause) = &written
            && !outputs.failing
        {
            let message = "Cannot write the log file; entries go to stderr";
            printed += &warning(message, &format!("{cause:#}"));
        }
        outputs.failing = written.is_err();
        if self.echo || outputs.failing {
            printed.extend(lines.lines().map(for_terminal));
        }
        // With stderr gone too, there is nobody left to tell.
        let _ = outputs.stderr.write_all(printed.as_bytes());
    }
}

/// Entries of one day that are written together, at the latest when this is dropped.
struct Batch<'a> {
    log: &'a Log,
    day: NaiveDate,
    lines: String,
}

impl<'a> Batch<'a> {
    fn new(log: &'a Log) -> Self {
        Self { log, day: NaiveDate::default(), lines: String::new() }
    }

    fn add(&mut self, level: Level, component: &str, message: &str, fields: impl Serialize) {
        if !self.log.records(level) {
            return;
        }
        let time = (self.log.clock)();
        if time.date_naive() != self.day {
            self.flush();
            self.day = time.date_naive();
        }
        self.lines += &entry_line(time, level, component, message, fields);
        self.lines.push('\n');
    }

    fn flush(&mut self) {
        if !self.lines.is_empty() {
            self.log.append(self.day, &self.lines);
            self.lines.clear();
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// An entry as it stands in the file.
fn entry_line(
    time: DateTime<Utc>,
    level: Level,
    component: &str,
    msg: &str,
    fields: impl Serialize,
) -> String {
    #[derive(Serialize)]
    struct LogEntry<'a, F> {
        ts: String,
        level: &'a str,
        component: &'a str,
        msg: &'a str,
        #[serde(flatten)]
        fields: F,
    }
    let ts = time.to_rfc3339_opts(SecondsFormat::Millis, true);
    text::json(&LogEntry { ts, level: level.name(), component, msg, fields })
}

/// Rewrites an entry as `[ts] [level] [component] msg key=value ...`.
fn for_terminal(entry: &str) -> String {
    let members: Map<String, Value> = serde_json::from_str(entry).unwrap_or_default();
    let mut line = String::new();
    for (key, value) in &members {
        line += &match (key.as_str(), value.as_str()) {
            ("ts" | "level" | "component", Some(label)) => format!("[{label}] "),
            ("msg", Some(message)) => message.to_owned(),
            (_, Some(word)) if word.chars().all(char::is_alphanumeric) => format!(" {key}={word}"),
            _ => format!(" {key}={value}"),
        };
    }
    text::ascii(&line) + "\n"
}
