//! `reluca analyze` for Splendor.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::Args;
use crate::cli::batch::Tally;
use crate::cli::progress;
use crate::cli::selection::Seen;
use crate::engine::options::Options;
use crate::engine::splendor_review::{DEFAULT_SIMULATIONS, Played, Review};
use crate::engine::{Engine, EngineFactory};
use crate::games::splendor::Position;
use crate::text::json;

const MAX_LINE_BYTES: u64 = 1 << 20;

/// The next line, or an empty one at the end.
fn next_line(input: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    input.take(MAX_LINE_BYTES).read_line(&mut line).map(|_| line)
}

pub fn is_in(path: &Path) -> bool {
    let first = || next_line(&mut BufReader::new(File::open(path)?));
    path.is_file() && first().is_ok_and(|line| Played::recognises(&line))
}

/// The games of a file, each with its own error.
fn games(path: &Path) -> Result<Vec<Result<Played>>> {
    let mut input: Box<dyn BufRead> = match path == "-" {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(path)?)),
    };
    let mut games = Vec::new();
    for number in 1.. {
        let line = next_line(&mut input)?;
        match Played::read(line.trim_start_matches('\u{feff}').trim()) {
            _ if line.is_empty() => break,
            _ if line.trim().is_empty() => {}
            Ok(read) => games.extend(read.into_iter().map(Ok)),
            Err(cause) => {
                games.push(Err(cause.context(format!("{}: line {number}", path.display()))))
            }
        }
    }
    ensure!(!games.is_empty(), "there are no games");
    Ok(games)
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    ensure!(args.html.is_none() && !args.summary, "--html and --summary are for Othello");
    ensure!(args.to.is_none() && args.skip.is_none(), "--to and --skip are for Othello");
    let mut options = options.clone();
    options.sims = options.sims.or((!options.limits().is_bounded()).then_some(DEFAULT_SIMULATIONS));
    let factory = EngineFactory::<Position>::load(options)?;
    let mut all = Vec::new();
    for path in args.selection.paths()? {
        all.extend(games(&path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    let mut seen = Seen::default();
    let wanted = (1..).zip(all).filter(|(number, game)| {
        args.selection.wants(*number, game.as_ref().ok().map(|game| &game.players), &mut seen)
    });
    let review =
        |engine: &mut Engine<Position>, (number, game): (u64, Result<Played>), stop: &_| {
            Ok(game.map(|game| Review::new(engine, number, game, stop)))
        };
    let mut tally = Tally::default();
    let bar = progress::spinner("games");
    factory.in_order(args.jobs.count(1), wanted, review, |review| {
        bar.inc(1);
        bar.suspend(|| match tally.check(review) {
            Some(review) => {
                say!("{}", if args.json { json(&review.json()) } else { review.text() })
            }
            None => Ok(()),
        })
    })?;
    bar.finish_and_clear();
    args.selection.finish(seen, tally)
}
