//! The two wordings of a search's progress: the `info` line and the log entry.

use std::time::Duration;

use serde_json::{Value, json};

use crate::engine::worker::{Event, Finished};
use crate::games::othello::Move;
use crate::log::{ITERATION_MESSAGE, Level, Log, SEARCH_MESSAGE};
use crate::search::{Iteration, Line, Outcome};

const COMPONENT: &str = "PvsSearchEngine";

fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}

fn names(line: &Line<Move>) -> String {
    line.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

pub fn info_line(iteration: &Iteration<Move>) -> String {
    let Iteration { reach, nodes, total, elapsed, lines, .. } = iteration;
    let confidence = reach.confidence.map(|percent| format!(" confidence {percent}"));
    format!(
        "info depth {} nodes {nodes} total {total} value {}{} time {} pv {}",
        reach.depth,
        lines[0].score.value(),
        confidence.unwrap_or_default(),
        milliseconds(*elapsed),
        names(&lines[0])
    )
}

/// One line for each ranked move. They do not begin `info depth`, since they count no nodes.
pub fn multipv_lines(iteration: &Iteration<Move>) -> impl Iterator<Item = String> {
    iteration.lines.iter().zip(1..).map(|(line, rank)| {
        let (depth, value) = (iteration.reach.depth, line.score.value());
        format!("info multipv {rank} depth {depth} value {value} pv {}", names(line))
    })
}

/// Logs the worker's events.
pub struct Journal<'a> {
    log: &'a Log,
    /// Tells this process's searches from those of others in the same file.
    process: u32,
    searches_ended: u64,
}

impl<'a> Journal<'a> {
    pub fn new(log: &'a Log) -> Self {
        Self { log, process: crate::random::fresh_seed() as u32, searches_ended: 0 }
    }

    pub fn record(&mut self, event: &Event) {
        match event {
            Event::Iteration(iteration) => {
                let mut fields = json!({
                    "depth": iteration.reach.depth,
                    "nodes": iteration.nodes,
                    "total": iteration.total,
                    "value": iteration.lines[0].score.value(),
                    "ms": milliseconds(iteration.elapsed),
                    "pv": names(&iteration.lines[0]),
                });
                if let Some(confidence) = iteration.reach.confidence {
                    fields["confidence"] = confidence.into();
                }
                self.write(ITERATION_MESSAGE, fields);
            }
            Event::Finished(Ok(Finished::Answered(answer))) => {
                self.end(SEARCH_MESSAGE, ending(&answer.outcome, !answer.book.is_empty()));
            }
            Event::Analysed { outcome, .. } => self.end(SEARCH_MESSAGE, ending(outcome, false)),
            Event::Pondered(outcome) => self.end("Pondering completed", ending(outcome, false)),
            Event::Finished(Ok(Finished::Learned { nodes })) => {
                self.end("Game learned", json!({ "nodes": nodes }))
            }
            Event::Warning(cause) => {
                self.log.write(
                    Level::Warn,
                    "Book",
                    "Book left out",
                    json!({ "cause": format!("{cause:#}") }),
                );
            }
            Event::Finished(_) => {}
        }
    }

    fn write(&self, message: &str, mut fields: Value) {
        fields["search"] = format!("{:08x}-{}", self.process, self.searches_ended + 1).into();
        self.log.write(Level::Info, COMPONENT, message, fields);
    }

    fn end(&mut self, message: &str, fields: Value) {
        self.write(message, fields);
        self.searches_ended += 1;
    }
}

fn ending(outcome: &Outcome<Move>, from_book: bool) -> Value {
    json!({
        "move": outcome.best_move().map_or("none".into(), |best| best.to_string()),
        "depth": outcome.reach.depth,
        "nodes": outcome.nodes,
        "value": outcome.score().value(),
        "exact": outcome.score().is_exact(),
        "book": from_book,
        "ms": milliseconds(outcome.elapsed),
    })
}
