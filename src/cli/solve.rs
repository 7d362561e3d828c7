//! `reluca solve`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use super::batch::Tally;
use super::{Jobs, progress};
use crate::engine::options::Options;
use crate::engine::{Blueprint, Engine};
use crate::games::othello::Move;
use crate::records::Entry;
use crate::review::answers::Check;
use crate::search::{Goal, Line, Outcome, Query, Score, StopFlag};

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
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Serialize)]
struct Solved {
    number: u64,
    position: String,
    #[serde(skip)]
    place: String,
    #[serde(flatten)]
    outcome: Outcome<Move>,
    #[serde(flatten)]
    check: Option<Check>,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let blueprint = Blueprint::with_pvs(options)?;
    let goal = if args.wld { Goal::Winner } else { Goal::Margin };
    let bar = progress::spinner("solved");
    let solve = |engine: &mut Engine, entry: Entry, stop: &StopFlag| {
        let place = entry.place.clone();
        Ok(entry.into_record().map(|record| {
            let number = record.number;
            let position = record.history.current();
            let query = Query::new(position, options.limits()).lines(options.multipv);
            let outcome = engine.run(&Query { goal, ..query }, stop, &mut |iteration| {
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
            Solved { number, position: position.to_string(), place, check, outcome }
        }))
    };

    let mut tally = Tally::default();
    let mut totals = Totals::default();
    let mut print = |solved: Result<Solved>| {
        if let Ok(solved) = &solved {
            say!("{}", if args.json { solved.json(options.multipv)? } else { solved.text() })?;
            totals.add(solved);
        }
        tally.check(solved.and_then(Solved::require_correct));
        Ok(())
    };
    let jobs = args.jobs.count(options.threads);
    blueprint.in_order(jobs, super::open_argument(&args.file)?, solve, |solved| {
        bar.inc(1);
        bar.suspend(|| print(solved))
    })?;
    bar.finish_and_clear();
    if totals.positions > 1 {
        super::tell(&totals.text());
    }
    tally.finish()
}

impl Solved {
    fn require_correct(self) -> Result<()> {
        self.check.map_or(Ok(()), |check| check.require_correct(&self.outcome)).context(self.place)
    }

    /// With `multipv` there are `lines`, even if the position has only one.
    fn json(&self, multipv: usize) -> Result<String> {
        let mut object = serde_json::to_value(self)?;
        if multipv > 1 {
            object["lines"] = self.outcome.lines.iter().map(Line::json).collect();
        }
        Ok(object.to_string())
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
    /// The rest count only positions with known answers.
    known: u32,
    error: f64,
    /// Those whose answers give moves too.
    known_moves: u32,
    best_moves: u32,
}

impl Totals {
    fn add(&mut self, solved: &Solved) {
        self.positions += 1;
        self.nodes += solved.outcome.nodes;
        self.seconds += solved.outcome.elapsed.as_secs_f64();
        let score = solved.outcome.score();
        if let Some(Check { expected, chosen, names_moves, .. }) = solved.check
            && let Some(discs) = score.discs()
            && !matches!(score, Score::Decided { .. })
        {
            self.known += 1;
            self.error += (discs - f64::from(expected)).abs();
            self.known_moves += u32::from(names_moves);
            self.best_moves += u32::from(names_moves && chosen == Some(expected));
        }
    }

    fn text(&self) -> String {
        let Self { positions, nodes, seconds, known, error, known_moves, best_moves } = *self;
        let speed = nodes as f64 / seconds.max(1e-9);
        let mut text = format!(
            "{positions} positions, {nodes} nodes, {seconds:.3} s, {speed:.0} nodes a second"
        );
        if known > 0 {
            text += &format!("; mean absolute error {:.2} discs", error / f64::from(known));
        }
        if known_moves > 0 {
            text += &format!(", a best move in {best_moves} of {known_moves}");
        }
        text
    }
}
