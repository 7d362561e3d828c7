//! Two settings' searches of the same positions, compared depth by depth.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use crate::engine::Engine;
use crate::games::othello::{Move, Position};
use crate::search::{Counts, Iteration, Line, Outcome, Query, Reach, ShortCut, StopFlag};

pub const DEFAULT_DEPTH: u32 = 10;

/// One setting's search of one position.
pub struct Trace {
    iterations: Vec<Iteration<Move>>,
    outcome: Outcome<Move>,
}

impl Trace {
    pub fn of(engine: &mut Engine, position: Position, stop: &StopFlag) -> Self {
        let mut limits = engine.options().limits();
        if !limits.is_bounded() {
            limits.depth = Some(DEFAULT_DEPTH);
        }
        let query = Query::new(position, limits).lines(engine.options().multipv);
        let mut iterations = Vec::new();
        let outcome = engine.run(&query, stop, &mut |iteration| {
            iterations.push(iteration.clone());
            ControlFlow::Continue(())
        });
        Self { iterations, outcome }
    }
}

#[derive(Default)]
struct Work {
    nodes: u64,
    /// Those of the iterations before.
    earlier_nodes: u64,
    time: Duration,
    table_hits: u64,
    researches: u64,
}

impl Work {
    fn branching(&self) -> Option<f64> {
        ratio(self.nodes, self.earlier_nodes)
    }
}

/// One depth, or the whole search, over all positions.
#[derive(Default)]
struct Row {
    sides: [Work; 2],
    /// Positions on which both settings got this far.
    both: u64,
    same_move: u64,
    same_value: u64,
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Row {
    fn compare(&mut self, a: &Line<Move>, b: &Line<Move>) {
        self.both += 1;
        self.same_move += u64::from(a.moves.first() == b.moves.first());
        self.same_value += u64::from(a.score.value() == b.score.value());
    }

    fn node_ratio(&self) -> Option<f64> {
        ratio(self.sides[0].nodes, self.sides[1].nodes).filter(|&ratio| ratio > 0.0)
    }

    fn json(&self, mut object: Value) -> Value {
        for (side, work) in ["a", "b"].iter().zip(&self.sides) {
            object[format!("nodes_{side}")] = work.nodes.into();
            object[format!("branching_{side}")] = work.branching().into();
            object[format!("seconds_{side}")] = (work.time.as_micros() as f64 / 1e6).into();
            object[format!("table_hits_{side}")] = work.table_hits.into();
            object[format!("researches_{side}")] = work.researches.into();
        }
        object["ratio"] = self.node_ratio().into();
        object["positions"] = self.both.into();
        object["same_move"] = ratio(self.same_move, self.both).into();
        object["same_value"] = ratio(self.same_value, self.both).into();
        object
    }

    fn cells(&self, name: String) -> Vec<String> {
        let fixed = |number: Option<f64>, decimals: usize| {
            number.map_or("-".into(), |n| format!("{n:.decimals$}"))
        };
        let percent = |count| {
            ratio(count, self.both).map_or("-".into(), |share| format!("{:.0}%", 100.0 * share))
        };
        let both = |cell: &dyn Fn(&Work) -> String| self.sides.each_ref().map(cell);
        let mut cells = vec![name];
        cells.extend(both(&|work| work.nodes.to_string()));
        cells.push(fixed(self.node_ratio(), 3));
        cells.extend(both(&|work| fixed(work.branching(), 2)));
        cells.extend(both(&|work| format!("{:.3}", work.time.as_secs_f64())));
        cells.extend(both(&|work| work.table_hits.to_string()));
        cells.extend(both(&|work| work.researches.to_string()));
        cells.extend([percent(self.same_move), percent(self.same_value)]);
        cells
    }
}

#[derive(Default)]
pub struct Comparison {
    rows: BTreeMap<Reach, Row>,
    total: Row,
}

impl Comparison {
    pub fn is_empty(&self) -> bool {
        self.total.both == 0
    }

    pub fn add(&mut self, traces: &[Trace; 2]) {
        for (side, Trace { iterations, outcome }) in traces.iter().enumerate() {
            let total = &mut self.total.sides[side];
            let mut earlier_nodes = 0;
            let mut earlier_counts = Counts::default();
            let mut earlier_time = Duration::ZERO;
            total.nodes += outcome.nodes;
            total.time += outcome.elapsed;
            for iteration in iterations {
                let work = &mut self.rows.entry(iteration.so_far.reach).or_default().sides[side];
                work.nodes += iteration.nodes;
                work.earlier_nodes += earlier_nodes;
                work.time += iteration.so_far.elapsed - earlier_time;
                for work in [work, total] {
                    work.table_hits +=
                        iteration.so_far.counts.since(earlier_counts)[ShortCut::Table].hits;
                    work.researches += iteration.researches;
                }
                earlier_nodes = iteration.nodes;
                earlier_counts = iteration.so_far.counts;
                earlier_time = iteration.so_far.elapsed;
            }
        }
        let [a, b] = traces;
        self.total.compare(&a.outcome.lines[0], &b.outcome.lines[0]);
        for Iteration { so_far: ours, .. } in &a.iterations {
            if let Some(theirs) =
                b.iterations.iter().find(|theirs| theirs.so_far.reach == ours.reach)
            {
                self.rows
                    .entry(ours.reach)
                    .or_default()
                    .compare(&ours.lines[0], &theirs.so_far.lines[0]);
            }
        }
    }

    /// An object for each depth, and one for the whole search.
    pub fn json_lines(&self) -> Vec<String> {
        let row = |(reach, row): (&Reach, &Row)| {
            row.json(json!({ "depth": reach.depth, "confidence": reach.confidence }))
        };
        let objects = self.rows.iter().map(row).chain([self.total.json(json!({}))]);
        objects.map(|object| object.to_string()).collect()
    }

    pub fn table(&self) -> Vec<String> {
        let headings = [
            ",nodes,nodes,,branch,branch,seconds,seconds,hits,hits,re-search,re-search,same,same",
            "depth,A,B,A/B,A,B,A,B,A,B,A,B,move,value",
        ];
        let mut table =
            headings.map(|row| row.split(',').map(String::from).collect::<Vec<_>>()).to_vec();
        table.extend(self.rows.iter().map(|(reach, row)| row.cells(reach.to_string())));
        table.push(self.total.cells("all".into()));
        let width = |column: usize| table.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            let cells =
                row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column)));
            cells.collect::<Vec<_>>().join("  ")
        };
        table.iter().map(line).collect()
    }
}
