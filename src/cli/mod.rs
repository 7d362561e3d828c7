//! The command line: a file for each subcommand.

/// Prints a line of results. Unlike `println!` it gives an error when nobody reads them.
macro_rules! say {
    ($($text:tt)*) => {{
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($text)*))).map_err(anyhow::Error::from)
    }};
}

mod analyze;
mod batch;
mod bench;
mod book;
mod compare;
mod convert;
mod engine;
mod flags;
mod matches;
mod perft;
mod play;
mod progress;
mod report;
mod selfplay;
mod solve;
mod statistics;
mod train;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::engine::options::Options;
use crate::{jobs, text};

#[derive(Parser)]
#[command(version, about, max_term_width = 100)]
#[command(after_help = "Without a command, Reluca is an engine on stdin and stdout:
  printf 'position startpos moves f5 d6\\ngo depth 12\\n' | reluca")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: engine::Args,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Analyze(analyze::Args),
    Solve(solve::Args),
    Convert(convert::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    Compare(compare::Args),
    Match(matches::Args),
    Report(report::Args),
    Book(book::Args),
    Selfplay(selfplay::Args),
    Train(train::Args),
}

#[derive(clap::Args)]
struct Jobs {
    /// How many items to work on at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Each job keeps `threads` cores busy.
    fn count(&self, threads: usize) -> usize {
        self.jobs.map_or_else(|| (jobs::every_core() / threads).max(1), usize::from)
    }
}

pub fn run() -> Result<()> {
    let matches = Cli::command().args(flags::option_flags()).get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    let flags = flags::given(&matches);
    let book = matches!(cli.command, Some(Command::Play(_)));
    let mut options = Options { book, ..Options::default() };
    flags.iter().try_for_each(|(name, value)| options.set(name, value))?;
    let options = &options;
    let Some(command) = cli.command else { return engine::run(&cli.engine, options) };
    match command {
        Command::Play(args) => play::run(args, options),
        Command::Analyze(args) => analyze::run(args, options),
        Command::Solve(args) => solve::run(args, options),
        Command::Convert(args) => convert::run(args),
        Command::Bench(args) => bench::run(args, options),
        Command::Compare(args) => compare::run(args, options),
        Command::Match(args) => matches::run(args, options, flags),
        Command::Report(args) => report::run(args),
        Command::Book(args) => book::run(args, options),
        Command::Perft(args) => perft::run(args, options),
        Command::Selfplay(args) => selfplay::run(args, options),
        Command::Train(args) => train::run(args, options),
    }
}

/// Prints a message, which may quote the user's files, on stderr.
pub fn tell(message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", text::ascii(message));
}

fn refuse_overwriting(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let clash = inputs.iter().any(|input| real(input) == real(output));
    ensure!(!clash, "{} is also an input, and would be lost", output.display());
    Ok(())
}
