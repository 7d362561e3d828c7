//! Reluca, an engine for Othello and Splendor. `docs/architecture.md` is the map of this code.

mod arena;
mod book;
mod cli;
mod cpu;
mod engine;
mod experiment;
mod files;
mod games;
mod jobs;
mod learn;
mod log;
mod memory;
mod progress;
mod protocol;
mod puct;
mod pvs;
mod random;
mod records;
mod review;
mod search;
mod text;
mod weights;

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = cli::run() else { return ExitCode::SUCCESS };
    // Whoever closed the pipe has all that they want.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<cli::AlreadyReported>() {
        cli::tell(&format!("error: {error:#}"));
    }
    ExitCode::FAILURE
}
