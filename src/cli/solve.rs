//! `reluca solve`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::Jobs;
use super::batch::Tally;
use crate::engine::options::Options;
use crate::games::othello::Move;
use crate::jobs;
use crate::progress;
use crate::pvs::{Goal, Pvs, Query};
use crate::records::{Entry, Reader};
use crate::search::{DISC, Line, Outcome, Score, StopFlag};

/// Solve positions: exactly, unless a limit is given
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca solve problems.obf
  echo f5d6c3d3c4 | reluca solve - --depth 16 --json")]
pub struct Args {
    /// Boards or games, of which the last position is taken; - is standard input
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

struct Solved {
    number: u64,
    place: String,
    outcome: Outcome<Move>,
    thread_nodes: Vec<u64>,
    /// The margins that the file gives for moves.
    answers: Vec<(Move, i32)>,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let settings = options.settings()?;
    let goal = if args.wld { Goal::Winner } else { Goal::Margin };
    let bar = progress::spinner("solved");
    let solve = |pvs: &mut Pvs, entry: Entry, stop: &StopFlag| {
        let (number, place) = (entry.number, entry.place.clone());
        Ok(entry.into_record().map(|record| {
            let board = record.history.current().board;
            let query =
                Query { goal, lines: options.multipv, ..Query::new(board, options.limits()) };
            pvs.clear();
            let before: Vec<u64> = pvs.nodes_by_thread().collect();
            let outcome = pvs.search(&query, stop, &mut |found| {
                if !bar.is_hidden() {
                    let (best, score) = (found.lines[0].moves[0], found.lines[0].score);
                    bar.set_message(format!("#{number}: depth {}, {best} {score}", found.reach));
                }
            });
            let thread_nodes =
                pvs.nodes_by_thread().zip(before).map(|(now, before)| now - before).collect();
            Solved { number, place, outcome, thread_nodes, answers: record.answers }
        }))
    };

    let (mut tally, mut totals) = (Tally::default(), Totals::default());
    let worker = || Pvs::new(settings.clone());
    jobs::in_order(
        args.jobs.count(options.threads),
        Reader::open(&args.file)?,
        worker,
        solve,
        |solved| {
            bar.inc(1);
            bar.suspend(|| {
                let checked = match solved {
                    Ok(solved) => {
                        say!("{}", if args.json { solved.json() } else { solved.text() })?;
                        totals.add(&solved);
                        solved.check()
                    }
                    Err(cause) => Err(cause),
                };
                tally.check(checked);
                Ok(ControlFlow::Continue(()))
            })
        },
    )?;
    bar.finish_and_clear();
    if totals.positions > 1 {
        super::tell(&totals.text());
    }
    tally.finish()
}

impl Solved {
    fn best_name(&self) -> String {
        self.outcome.best_move().map_or("none".into(), |best| best.to_string())
    }

    fn expected(&self) -> Option<i32> {
        self.answers.iter().map(|&(_, margin)| margin).max()
    }

    /// The file's margin for the move that was found.
    fn margin_of_choice(&self) -> Option<i32> {
        self.answers
            .iter()
            .find(|&&(answer, _)| Some(answer) == self.outcome.best_move())
            .map(|found| found.1)
    }

    /// Whether a proved result agrees with the file. A file need not list every best move.
    fn is_correct(&self) -> Option<bool> {
        let (expected, chosen) = (self.expected()?, self.margin_of_choice());
        match self.outcome.score() {
            Score::Exact(value) => {
                Some(value == expected * DISC && chosen.is_none_or(|c| c == expected))
            }
            Score::Decided(value) => Some(
                [expected, chosen.unwrap_or(expected)].iter().all(|m| m.signum() == value.signum()),
            ),
            Score::Estimate(_) => None,
        }
    }

    fn check(&self) -> Result<()> {
        let (Some(false), Some(expected)) = (self.is_correct(), self.expected()) else {
            return Ok(());
        };
        let found = format!("{} {}", self.best_name(), self.outcome.score());
        let chosen =
            self.margin_of_choice().map(|margin| format!(", and {margin:+} for that move"));
        Err(anyhow!(
            "{}: found {found}, but the file gives {expected:+}{}",
            self.place,
            chosen.unwrap_or_default()
        ))
    }

    fn json(&self) -> String {
        let Outcome { reach, nodes, elapsed, lines, .. } = &self.outcome;
        let discs = |score| match score {
            Score::Estimate(_) => json!(score.discs()),
            _ => json!(score.value() / DISC),
        };
        let names = |moves: &[Move]| moves.iter().map(Move::to_string).collect::<Vec<_>>();
        let score = self.outcome.score();
        let mut object = json!({
            "number": self.number,
            "move": self.best_name(),
            "score": discs(score),
            "exact": score.is_exact(),
            "nodes": nodes,
            "seconds": elapsed.as_micros() as f64 / 1e6,
            "depth": reach.depth,
            "confidence": reach.confidence,
            "pv": names(&lines[0].moves),
        });
        if !matches!(score, Score::Estimate(_)) {
            object["result"] =
                ["loss", "draw", "win"][(score.value().signum() + 1) as usize].into();
        }
        if self.thread_nodes.len() > 1 {
            object["thread_nodes"] = self.thread_nodes.clone().into();
        }
        if lines.len() > 1 {
            let line =
                |line: &Line<Move>| json!({ "score": discs(line.score), "pv": names(&line.moves) });
            object["lines"] = lines.iter().map(line).collect();
        }
        if let Some(expected) = self.expected() {
            (object["expected"], object["correct"]) = (expected.into(), self.is_correct().into());
        }
        object.to_string()
    }

    fn text(&self) -> String {
        let Outcome { reach, nodes, elapsed, lines, .. } = &self.outcome;
        let pv = |moves: &[Move]| {
            moves.iter().take(10).map(|played| format!(" {played}")).collect::<String>()
        };
        let mut text = format!(
            "{:4}  {:4} {:>14}  depth {:7} {nodes:13} nodes {:9.3} s {}",
            self.number,
            self.best_name(),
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
    best_moves: u32,
}

impl Totals {
    fn add(&mut self, solved: &Solved) {
        self.positions += 1;
        self.nodes += solved.outcome.nodes;
        self.seconds += solved.outcome.elapsed.as_secs_f64();
        let score = solved.outcome.score();
        if let Some(expected) = solved.expected().filter(|_| !matches!(score, Score::Decided(_))) {
            self.known += 1;
            self.error += (score.discs() - f64::from(expected)).abs();
            self.best_moves += u32::from(solved.margin_of_choice() == Some(expected));
        }
    }

    fn text(&self) -> String {
        let Self { positions, nodes, seconds, known, error, best_moves } = *self;
        let speed = nodes as f64 / seconds.max(1e-9);
        let mut text = format!(
            "{positions} positions, {nodes} nodes, {seconds:.3} s, {speed:.0} nodes a second"
        );
        if known > 0 {
            let error = error / f64::from(known);
            text += &format!(
                "; mean absolute error {error:.2} discs, a best move in {best_moves} of {known}"
            );
        }
        text
    }
}
