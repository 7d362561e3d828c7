//! The flags of the log, which the engine loop and `serve` share.

use std::ffi::OsString;

use super::choice::choice;
use crate::log::{Config, Level, Log};

const DEFAULT_FOLDER: &str = "logs";
const LEVELS: &[(&str, Level, &str)] = &[
    ("debug", Level::Debug, ""),
    ("info", Level::Info, ""),
    ("warn", Level::Warn, ""),
    ("error", Level::Error, ""),
    ("off", Level::Off, ""),
];

#[derive(clap::Args)]
pub struct LogArgs {
    /// The folder for reluca-YYYY-MM-DD.log
    #[arg(long, env = "RELUCA_LOG_DIR", default_value = DEFAULT_FOLDER)]
    #[arg(value_name = "FOLDER", help_heading = "Log")]
    log_dir: OsString,
    /// The least important entries to write
    #[arg(long, value_parser = choice(LEVELS), ignore_case = true, default_value = "info")]
    #[arg(value_name = "LEVEL", help_heading = "Log")]
    log_level: Level,
    /// Delete log files dated this many days ago or more
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(value_name = "N", help_heading = "Log")]
    log_days: u32,
    /// Also print log entries to stderr
    #[arg(long, help_heading = "Log")]
    log_stderr: bool,
}

impl LogArgs {
    pub fn open(&self) -> Log {
        // A variable of the environment may be set, but empty.
        let folder =
            if self.log_dir.is_empty() { DEFAULT_FOLDER.into() } else { self.log_dir.clone() };
        Log::new(Config {
            folder: folder.into(),
            level: self.log_level,
            days: self.log_days,
            echo: self.log_stderr,
        })
    }
}
