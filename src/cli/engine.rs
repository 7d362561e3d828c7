//! `reluca` without a subcommand: the engine.

use std::io::{self, BufReader, IsTerminal};

use anyhow::Result;

use super::choice::choice;
use super::logging::LogArgs;
use super::messages::tell;
use crate::engine::options::Options;
use crate::protocol::{self, Input, Output, Protocol};

const PROTOCOLS: &[(&str, Protocol, &str)] = &[
    ("auto", Protocol::Auto, "The first command decides"),
    ("nboard", Protocol::Nboard, ""),
    ("gtp", Protocol::Gtp, ""),
    ("ugi", Protocol::Ugi, ""),
];
/// The fields of [`Args`], which mean nothing to a subcommand.
pub const FLAGS: [&str; 5] = ["protocol", "log_dir", "log_level", "log_days", "log_stderr"];

#[derive(clap::Args)]
pub struct Args {
    /// The dialect to speak
    #[arg(long, value_parser = choice(PROTOCOLS), default_value = "auto", hide_possible_values = true, value_name = "auto|nboard|gtp|ugi")]
    protocol: Protocol,
    #[command(flatten)]
    log: LogArgs,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let input = Input {
        lines: Box::new(BufReader::new(io::stdin())),
        is_terminal: io::stdin().is_terminal(),
    };
    if input.is_terminal {
        tell(
            "Reluca reads NBoard, GTP or UGI commands. Try 'go depth 12', 'quit' or 'reluca --help'.",
        );
    }
    protocol::run_engine_loop(
        args.protocol,
        options.clone(),
        input,
        Output::standard(),
        &args.log.open(),
    )
}
