//! The command line: a file for each subcommand.

#[macro_use]
mod messages;

mod analyze;
mod batch;
mod bench;
#[cfg(feature = "board")]
mod board;
mod book;
mod choice;
mod command_options;
mod compare;
mod completions;
mod convert;
mod diagram;
mod engine;
mod experiment;
mod explore;
mod flags;
mod input;
mod job_count;
mod logging;
mod matches;
mod network;
mod output;
mod perft;
mod play;
mod problems;
mod progress;
mod report;
mod selection;
mod selfplay;
mod series;
mod serve;
mod solve;
mod statistics;
mod tournament;
mod train;
mod tune;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use batch::AlreadyReported;
use flags::Flags;
use messages::{tell, unless_unread};

use crate::engine::EngineFactory;
use crate::engine::options::with_game;
use crate::platform;

#[derive(Parser)]
#[command(about, max_term_width = 100)]
#[command(after_help = "Without a command, Reluca is an engine on stdin and stdout:
  printf 'position startpos moves f5 d6\\ngo depth 12\\n' | reluca")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the version, the CPU path and the weights
    #[arg(short = 'V', long)]
    version: bool,
    #[command(flatten)]
    engine: engine::Args,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "board")]
    Board(board::Args),
    Play(play::Args),
    Analyze(analyze::Args),
    Solve(solve::Args),
    Serve(serve::Args),
    Explore(explore::Args),
    Convert(convert::Args),
    Diagram(diagram::Args),
    Problems(problems::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    Compare(compare::Args),
    Match(matches::Args),
    Tournament(tournament::Args),
    Tune(tune::Args),
    Report(report::Args),
    Book(book::Args),
    Selfplay(selfplay::Args),
    Train(train::Args),
    Experiment(experiment::Args),
    Completions(completions::Args),
}

fn definition() -> clap::Command {
    flags::add_to(Cli::command(), "", command_options::of)
}

/// The whole `reluca` command. It is no part of the library's promise.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let Err(error) = unless_unread(run()) else { return ExitCode::SUCCESS };
    if !error.is::<AlreadyReported>() {
        tell(&format!("error: {error:#}"));
    }
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let matches = definition().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    input::refuse_reading_own_output(&matches)?;
    let flags = Flags::of(&matches, command_options::of)?;
    let options = &flags.options()?;
    if cli.version {
        let weights =
            with_game!(options.game, G => EngineFactory::<G>::load(options.clone())?.weights_id());
        let cpu = options.cpu.name();
        return say!("reluca {} (cpu {cpu}, weights {weights})", env!("CARGO_PKG_VERSION"));
    }
    let Some(command) = cli.command else { return engine::run(&cli.engine, options) };
    platform::handle_interrupts().context("cannot handle Ctrl-C")?;
    for id in engine::FLAGS {
        if matches.value_source(id) == Some(ValueSource::CommandLine) {
            let flag = id.replace('_', "-");
            let is_for_serve = matches!(command, Command::Serve(_)) && flag.starts_with("log-");
            ensure!(!is_for_serve, "write --{flag} after 'serve'");
            return Err(flags.refusal(&flag));
        }
    }
    // The searches of a match are those of its players, and a review's is that of its file.
    if !matches!(command, Command::Match(_) | Command::Tournament(_) | Command::Analyze(_)) {
        flags.require_use_in(&[options.algorithm()])?;
    }
    match command {
        #[cfg(feature = "board")]
        Command::Board(args) => board::run(args, options),
        Command::Play(args) => play::run(args, options, &flags),
        Command::Analyze(args) => analyze::run(args, options, &flags),
        Command::Solve(args) => solve::run(args, options),
        Command::Serve(args) => serve::run(args, options),
        Command::Explore(args) => explore::run(args, options),
        Command::Convert(args) => convert::run(args),
        Command::Diagram(args) => diagram::run(args),
        Command::Problems(args) => problems::run(args, options),
        Command::Bench(args) => bench::run(args, options),
        Command::Compare(args) => compare::run(args, options, &flags),
        Command::Match(args) => matches::run(args, options, &flags),
        Command::Tournament(args) => tournament::run(args, options, &flags),
        Command::Tune(args) => tune::run(args, options, &flags),
        Command::Report(args) => report::run(args),
        Command::Book(args) => book::run(args, options),
        Command::Perft(args) => perft::run(args, options),
        Command::Selfplay(args) => selfplay::run(args, options),
        Command::Train(args) => train::run(args, options),
        Command::Experiment(args) => experiment::run(args, options),
        Command::Completions(args) => completions::run(args, definition()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_in_the_help_are_accepted() {
        definition().debug_assert();
        for command in definition().get_subcommands() {
            let help = command.get_after_help().expect("every command has an example").to_string();
            for example in help.lines().filter_map(|line| line.split_once("reluca ")) {
                let words = shlex::split(example.1.split(" > ").next().unwrap()).unwrap();
                let parsed = definition().no_binary_name(true).try_get_matches_from(words);
                assert!(parsed.is_ok(), "{example:?}");
            }
        }
    }
}
