//! The log: JSON Lines in a file for each UTC day.

pub mod digest;
mod folder;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use chrono::{DateTime, SecondsFormat, Utc};
use serde_json::{Map, Value, json};

use folder::Folder;
pub use folder::is_log_name;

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
        Self { level: config.level, echo: config.echo, clock, outputs }
    }

    pub fn records(&self, level: Level) -> bool {
        level >= self.level
    }

    /// Writes an entry. `fields` is a JSON object, whose members follow `msg`.
    pub fn write(&self, level: Level, component: &str, message: &str, fields: Value) {
        if !self.records(level) {
            return;
        }
        let Ok(mut outputs) = self.outputs.lock() else { return };
        let Value::Object(fields) = fields else { return };
        let entry = LogEntry { time: (self.clock)(), level, component, message, fields };
        let warn = |message, cause: &str| {
            let fields = Map::from_iter([("cause".to_owned(), cause.into())]);
            LogEntry { level: Level::Warn, component: "Log", message, fields, time: entry.time }
                .text()
        };

        let mut printed = String::new();
        let written = outputs.folder.append(entry.time.date_naive(), &entry.json(), |cause| {
            printed += &warn("Cannot delete an old log file", cause);
        });
        if let (Err(cause), false) = (&written, outputs.failing) {
            printed +=
                &warn("Cannot write the log file; entries go to stderr", &format!("{cause:#}"));
        }
        outputs.failing = written.is_err();
        if self.echo || outputs.failing {
            printed += &entry.text();
        }
        // With stderr gone too, there is nobody left to tell.
        let _ = outputs.stderr.write_all(printed.as_bytes());
    }
}

struct LogEntry<'a> {
    time: DateTime<Utc>,
    level: Level,
    component: &'a str,
    message: &'a str,
    fields: Map<String, Value>,
}

impl LogEntry<'_> {
    fn timestamp(&self) -> String {
        self.time.to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    fn json(&self) -> String {
        let mut object = Map::new();
        object.insert("ts".into(), json!(self.timestamp()));
        object.insert("level".into(), json!(self.level.name()));
        object.insert("component".into(), json!(self.component));
        object.insert("msg".into(), json!(self.message));
        object.extend(self.fields.clone());
        format!("{}\n", crate::text::json(&object))
    }

    fn text(&self) -> String {
        let (time, level) = (self.timestamp(), self.level.name());
        let mut line = format!("[{time}] [{level}] [{}] {}", self.component, self.message);
        for (key, value) in &self.fields {
            line += &match value.as_str().filter(|word| word.chars().all(char::is_alphanumeric)) {
                Some(word) => format!(" {key}={word}"),
                None => format!(" {key}={value}"),
            };
        }
        crate::text::ascii(&line) + "\n"
    }
}
