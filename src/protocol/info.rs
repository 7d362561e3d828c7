//! The two wordings of a search's progress: the `info` line and the log entry.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};

use crate::engine::worker::{Event, Finished};
use crate::games::Playable;
use crate::log::{ITERATION_MESSAGE, Level, Log, SEARCH_MESSAGE};
use crate::search::{Iteration, Outcome, TreeFacts};

fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

pub fn info_line<M: Display>(iteration: &Iteration<M>) -> String {
    let nodes = iteration.nodes;
    let Outcome { reach, nodes: total, elapsed, lines, tree, .. } = &iteration.so_far;
    let confidence = reach.confidence.map(|percent| format!(" confidence {percent}"));
    let tree = tree.map(|TreeFacts { visits, inherited, mean_depth, overruled }| {
        format!(
            " visits {visits} inherited {inherited} meandepth {:.2} overruled {}",
            hundredths(mean_depth),
            u8::from(overruled)
        )
    });
    format!(
        "info depth {} nodes {nodes} total {total} value {}{}{} time {} pv {}",
        reach.depth,
        lines[0].score.value(),
        confidence.unwrap_or_default(),
        tree.unwrap_or_default(),
        milliseconds(*elapsed),
        lines[0].names().join(" ")
    )
}

/// One line for each ranked move. They do not begin `info depth`, since they count no nodes.
pub fn multipv_lines<M: Display>(iteration: &Iteration<M>) -> impl Iterator<Item = String> {
    iteration.so_far.lines.iter().zip(1..).map(|(line, rank)| {
        let depth = iteration.so_far.reach.depth;
        let value = line.score.value();
        format!("info multipv {rank} depth {depth} value {value} pv {}", line.names().join(" "))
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

    pub fn record<G: Playable>(&mut self, event: &Event<G>) {
        match event {
            Event::Iteration(iteration) => self.iteration(iteration),
            Event::Finished(Ok(Finished::Answered(outcome))) | Event::Analysed { outcome, .. } => {
                self.ending(SEARCH_MESSAGE, outcome)
            }
            Event::Pondered(outcome) => self.ending("Pondering completed", outcome),
            Event::Finished(Ok(Finished::Learned(to_learn))) if to_learn.is_done() => {
                self.write("Game learned", json!({ "nodes": to_learn.nodes }), None);
                self.searches_ended += 1;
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

    fn iteration<M: Display>(&self, iteration: &Iteration<M>) {
        let mut fields = json!({
            "depth": iteration.so_far.reach.depth,
            "nodes": iteration.nodes,
            "total": iteration.so_far.nodes,
            "value": iteration.so_far.lines[0].score.value(),
            "ms": milliseconds(iteration.so_far.elapsed),
            "pv": iteration.so_far.lines[0].names().join(" "),
        });
        if let Some(confidence) = iteration.so_far.reach.confidence {
            fields["confidence"] = confidence.into();
        }
        self.write(ITERATION_MESSAGE, fields, iteration.so_far.tree);
    }

    fn ending<M: Copy + Display>(&mut self, message: &str, outcome: &Outcome<M>) {
        let mut fields = json!({
            "move": outcome.best_name(),
            "depth": outcome.reach.depth,
            "nodes": outcome.nodes,
            "value": outcome.score().value(),
            "exact": outcome.score().is_exact(),
            "book": !outcome.book.is_empty(),
            "ms": milliseconds(outcome.elapsed),
        });
        if outcome.counts_json().causes.is_some() {
            outcome.counts.add_to(&mut fields, "");
        }
        self.write(message, fields, outcome.tree);
        self.searches_ended += 1;
    }

    fn write(&self, message: &str, mut fields: Value, tree: Option<TreeFacts>) {
        if let Some(tree) = tree {
            fields["visits"] = tree.visits.into();
            fields["inherited"] = tree.inherited.into();
            fields["meandepth"] = hundredths(tree.mean_depth).into();
            fields["overruled"] = tree.overruled.into();
        }
        fields["search"] = format!("{:08x}-{}", self.process, self.searches_ended + 1).into();
        let component = if tree.is_some() { "PuctSearchEngine" } else { "PvsSearchEngine" };
        self.log.write(Level::Info, component, message, fields);
    }
}
