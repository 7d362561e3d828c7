//! `reluca solve`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::batch::Tally;
use super::choice::choice;
use super::input::open_argument;
use super::job_count::Jobs;
use super::messages::tell;
use super::progress;
use crate::engine::options::Options;
use crate::engine::{Engine, EngineFactory};
use crate::games::othello::{Move, Position};
use crate::records::FileEntry;
use crate::review::answers::Check;
use crate::search::{Goal, Outcome, OutcomeJson, Query, StopFlag};

const CONFIDENCES: &[(&str, u32, &str)] = &[("85", 85, ""), ("95", 95, ""), ("99", 99, "")];

/// Solve positions: exactly, unless a limit is given
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca solve problems.obf
  reluca solve f5d6c3d3c4 --depth 16 --json")]
pub struct Args {
    /// Boards or games, of which the last position is taken, or one such itself; - is standard input
    #[arg(allow_hyphen_values = true)]
    file: PathBuf,
    /// Prove only who wins
    #[arg(long)]
    wld: bool,
    /// Stop after the selective pass to the end of the game that is this sure, in percent
    #[arg(long, value_name = "85|95|99", value_parser = choice(CONFIDENCES), hide_possible_values = true)]
    confidence: Option<u32>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

struct Solved {
    number: u64,
    position: Position,
    /// The file and line, for a message.
    place: String,
    outcome: Outcome<Move>,
    check: Option<Check>,
}

#[derive(Serialize)]
struct SolvedJson {
    number: u64,
    position: String,
    #[serde(flatten)]
    outcome: OutcomeJson,
    #[serde(flatten)]
    check: Option<Check>,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    ensure!(
        args.confidence.is_none() || options.probcut,
        "--confidence needs ProbCut, since every solve without it is a proof"
    );
    let confidence = args.confidence.unwrap_or(100);
    let factory = EngineFactory::with_pvs(options)?;
    let goal = if args.wld { Goal::Winner } else { Goal::Margin };
    let bar = progress::spinner("solved");
    let solve = |engine: &mut Engine, entry: FileEntry, stop: &StopFlag| {
        let place = entry.place.clone();
        Ok(entry.into_record().map(|record| {
            let number = record.number;
            let position = record.history.current();
            let query = Query::new(position, options.limits()).lines(options.multipv);
            let outcome =
                engine.run(&Query { goal, confidence, ..query }, stop, &mut |iteration| {
                    if !bar.is_hidden() {
                        let found = &iteration.so_far;
                        bar.set_message(format!(
                            "#{number}: depth {}, {} {}",
                            found.reach,
                            found.best_name(),
                            found.score()
                        ));
                    }
                    ControlFlow::Continue(())
                });
            let check = Check::new(&record.answers, &outcome);
            Solved { number, position, place, check, outcome }
        }))
    };

    let mut tally = Tally::default();
    let mut totals = Totals::default();
    let mut print = |solved: Result<Solved>| {
        if let Ok(solved) = &solved {
            say!("{}", if args.json { solved.json(options.multipv)? } else { solved.text() })?;
            totals.add(solved, goal);
        }
        tally.check(solved.and_then(Solved::require_correct));
        Ok(())
    };
    let jobs = args.jobs.count(options.threads);
    let mut entries = open_argument(&args.file)?;
    if args.file.as_os_str() == "-" {
        entries = entries.line_by_line();
    }
    factory.in_order(jobs, entries, solve, |solved| {
        bar.inc(1);
        bar.suspend(|| print(solved))
    })?;
    bar.finish_and_clear();
    if totals.positions > 1 {
        tell(&totals.text());
    }
    tally.finish()
}

impl Solved {
    fn require_correct(self) -> Result<()> {
        self.check.map_or(Ok(()), |check| check.require_correct(&self.outcome)).context(self.place)
    }

    fn json(&self, multipv: usize) -> Result<String> {
        Ok(serde_json::to_string(&SolvedJson {
            number: self.number,
            position: self.position.to_string(),
            outcome: self.outcome.json(multipv),
            check: self.check,
        })?)
    }

    fn text(&self) -> String {
        let Outcome { reach, nodes, elapsed, lines, .. } = &self.outcome;
        let pv = |moves: &[Move]| {
            moves.iter().take(10).map(|played| format!(" {played}")).collect::<String>()
        };
        let mut text = format!(
            "{:4}  {:4} {:>14}  depth {:7} {nodes:13} nodes {:9.3} s {}",
            self.number,
            self.outcome.best_name(),
            self.outcome.score(),
            reach.to_string(),
            elapsed.as_secs_f64(),
            pv(&lines[0].moves),
        );
        for line in &lines[1..] {
            text += &format!("\n      {:4} {:>14} {}", line.moves[0], line.score, pv(&line.moves));
        }
        text
    }
}

#[derive(Default)]
struct Totals {
    positions: u64,
    nodes: u64,
    seconds: f64,
    /// The positions with a known answer that got a value, and the sum of those values' errors.
    values: u32,
    error: f64,
    /// The positions with a known answer that got only a bound or a winner, which has no error.
    bounds: u32,
    /// The positions whose answers name moves, and those where a best one was found.
    known_moves: u32,
    best_moves: u32,
}

impl Totals {
    fn add(&mut self, solved: &Solved, goal: Goal) {
        self.positions += 1;
        self.nodes += solved.outcome.nodes;
        self.seconds += solved.outcome.elapsed.as_secs_f64();
        // A search for the winner looks neither for the margin nor for the best move.
        let (Some(check), Goal::Margin) = (solved.check, goal) else { return };
        let score = solved.outcome.score();
        match (score.discs(), score.bound()) {
            (Some(discs), None) => {
                self.values += 1;
                self.error += (discs - f64::from(check.expected)).abs();
            }
            _ => self.bounds += 1,
        }
        if check.names_moves {
            self.known_moves += 1;
            self.best_moves += u32::from(check.chosen == Some(check.expected));
        }
    }

    fn text(&self) -> String {
        let Self { positions, nodes, seconds, values, error, bounds, known_moves, best_moves } =
            *self;
        let speed = nodes as f64 / seconds.max(1e-9);
        let mut text = format!(
            "{positions} positions, {nodes} nodes, {seconds:.3} s, {speed:.0} nodes a second"
        );
        if values > 0 {
            text += &format!("; mean absolute error {:.2} discs", error / f64::from(values));
            if bounds > 0 {
                text += &format!(" without the {bounds} that got only a bound");
            }
        }
        if known_moves > 0 {
            text += &format!(", a best move in {best_moves} of {known_moves}");
        }
        text
    }
}
