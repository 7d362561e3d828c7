//! The entries of one search: one for each finished depth, and one for its answer.

use std::fmt::Display;
use std::time::Duration;

use serde::Serialize;

use super::{Batch, ITERATION_MESSAGE, Level, Log, SEARCH_MESSAGE};
use crate::search::{Bound, CountsJson, Iteration, Outcome, TreeFacts};

/// Writing an entry takes longer than the first depths do, so the entries of a search that is
/// younger than this wait to be written together.
const BATCHING_TIME: Duration = Duration::from_millis(10);

/// Logs one search. Entries that still wait are written when it is dropped.
pub struct SearchLog<'a> {
    batch: Batch<'a>,
    /// The `search` field, which all these entries share.
    id: String,
}

#[derive(Serialize)]
struct IterationFields<'a> {
    depth: u32,
    nodes: u64,
    total: u64,
    value: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
    ms: u128,
    pv: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<u32>,
    #[serde(flatten)]
    tree: Option<TreeFields>,
    search: &'a str,
}

#[derive(Serialize)]
struct AnswerFields<'a> {
    position: String,
    #[serde(rename = "move")]
    best: String,
    depth: u32,
    nodes: u64,
    value: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
    exact: bool,
    book: bool,
    ms: u128,
    #[serde(flatten)]
    counts: CountsJson,
    #[serde(flatten)]
    tree: Option<TreeFields>,
    search: &'a str,
}

#[derive(Serialize)]
struct TreeFields {
    visits: u32,
    inherited: u32,
    meandepth: f64,
    overruled: bool,
}

impl From<TreeFacts> for TreeFields {
    fn from(tree: TreeFacts) -> Self {
        Self {
            visits: tree.visits,
            inherited: tree.inherited,
            meandepth: (tree.mean_depth * 100.0).round() / 100.0,
            overruled: tree.overruled,
        }
    }
}

const PVS_COMPONENT: &str = "PvsSearchEngine";
const PUCT_COMPONENT: &str = "PuctSearchEngine";

fn component<M>(outcome: &Outcome<M>) -> &'static str {
    if outcome.tree.is_some() { PUCT_COMPONENT } else { PVS_COMPONENT }
}

impl<'a> SearchLog<'a> {
    pub fn begin(log: &'a Log) -> Self {
        Self { batch: Batch::new(log), id: log.next_search_id() }
    }

    pub fn iteration<M: Copy + Display>(&mut self, iteration: &Iteration<M>) {
        let so_far = &iteration.so_far;
        let fields = IterationFields {
            depth: so_far.reach.depth,
            nodes: iteration.nodes,
            total: so_far.nodes,
            value: so_far.score().value(),
            bound: so_far.score().bound(),
            ms: so_far.elapsed.as_millis(),
            pv: so_far.lines[0].names().join(" "),
            confidence: so_far.reach.confidence,
            tree: so_far.tree.map(TreeFields::from),
            search: &self.id,
        };
        self.batch.add(Level::Info, component(so_far), ITERATION_MESSAGE, fields);
        if so_far.elapsed >= BATCHING_TIME {
            self.flush();
        }
    }

    /// Writes the entries that wait.
    pub fn flush(&mut self) {
        self.batch.flush();
    }

    /// The search of `position` has given its answer.
    pub fn completed<M: Copy + Display>(self, position: impl Display, outcome: &Outcome<M>) {
        self.end(SEARCH_MESSAGE, position, outcome);
    }

    /// The search of `position` on the opponent's time has ended.
    pub fn pondered<M: Copy + Display>(self, position: impl Display, outcome: &Outcome<M>) {
        self.end("Pondering completed", position, outcome);
    }

    /// A game has been added to the user's book, with this many nodes in all.
    pub fn learned(mut self, nodes: u64) {
        let fields = serde_json::json!({ "nodes": nodes, "search": self.id });
        self.batch.add(Level::Info, PVS_COMPONENT, "Game learned", fields);
    }

    fn end<M: Copy + Display>(
        mut self,
        message: &str,
        position: impl Display,
        outcome: &Outcome<M>,
    ) {
        let fields = AnswerFields {
            position: position.to_string(),
            best: outcome.best_name(),
            depth: outcome.reach.depth,
            nodes: outcome.nodes,
            value: outcome.score().value(),
            bound: outcome.score().bound(),
            exact: outcome.score().is_exact(),
            book: !outcome.book.is_empty(),
            ms: outcome.elapsed.as_millis(),
            counts: outcome.counts_json(),
            tree: outcome.tree.map(TreeFields::from),
            search: &self.id,
        };
        self.batch.add(Level::Info, component(outcome), message, fields);
    }
}
