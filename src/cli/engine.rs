//! `reluca` without a subcommand: the engine.

use std::io::{self, BufReader, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::flags::choice;
use crate::engine::options::Options;
use crate::log::{Config, Level, Log};
use crate::protocol::{self, Input, Output, Protocol};

const PROTOCOLS: &[(&str, Protocol, &str)] = &[
    ("auto", Protocol::Auto, "The first command decides"),
    ("nboard", Protocol::Nboard, ""),
    ("gtp", Protocol::Gtp, ""),
    ("ugi", Protocol::Ugi, ""),
];
const LEVELS: &[(&str, Level, &str)] = &[
    ("debug", Level::Debug, ""),
    ("info", Level::Info, ""),
    ("warn", Level::Warn, ""),
    ("error", Level::Error, ""),
    ("off", Level::Off, ""),
];
/// The fields of [`Args`], which mean nothing to a subcommand.
pub const FLAGS: [&str; 5] = ["protocol", "log_dir", "log_level", "log_days", "log_stderr"];

#[derive(clap::Args)]
pub struct Args {
    /// The dialect to speak
    #[arg(long, value_parser = choice(PROTOCOLS), default_value = "auto", hide_possible_values = true, value_name = "auto|nboard|gtp|ugi")]
    protocol: Protocol,
    /// The folder for reluca-YYYY-MM-DD.log
    #[arg(
        long,
        env = "RELUCA_LOG_DIR",
        default_value = "logs",
        value_name = "FOLDER",
        help_heading = "Log"
    )]
    log_dir: std::ffi::OsString,
    /// The least important entries to write
    #[arg(long, value_parser = choice(LEVELS), ignore_case = true, default_value = "info", value_name = "LEVEL", help_heading = "Log")]
    log_level: Level,
    /// Delete log files dated this many days ago or more
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..), value_name = "N", help_heading = "Log")]
    log_days: u32,
    /// Also print log entries to stderr
    #[arg(long, help_heading = "Log")]
    log_stderr: bool,
}

impl Args {
    fn log(&self) -> Log {
        let folder =
            if self.log_dir.is_empty() { "logs".into() } else { PathBuf::from(&self.log_dir) };
        Log::new(Config {
            folder,
            level: self.log_level,
            days: self.log_days,
            echo: self.log_stderr,
        })
    }
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let input = Input {
        lines: Box::new(BufReader::new(io::stdin())),
        is_terminal: io::stdin().is_terminal(),
    };
    if input.is_terminal {
        super::tell(
            "Reluca reads NBoard, GTP or UGI commands. Try 'go depth 12', 'quit' or 'reluca --help'.",
        );
    }
    protocol::serve(args.protocol, options.clone(), input, Output::standard(), &args.log())
}
