//! Two settings' searches of the same positions, compared depth by depth.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::trace::{Stage, Trace};
use crate::search::{Counts, Reach, ShortCut};
use crate::text::{TextTable, fixed, or_dash, percent};

pub const DEFAULT_DEPTH: u32 = 10;

#[derive(Default)]
pub struct Work {
    pub nodes: u64,
    /// Those of the iterations before.
    earlier_nodes: u64,
    time: Duration,
    /// `None` for an outside engine.
    pub counts: Option<Counts>,
    researches: u64,
}

impl Work {
    /// Adds what a search did between two stages, and gives its nodes.
    fn add(&mut self, from: &Stage, to: &Stage) -> u64 {
        let nodes = to.nodes.saturating_sub(from.nodes);
        self.nodes = self.nodes.saturating_add(nodes);
        self.time = self.time.saturating_add(to.time.saturating_sub(from.time));
        self.researches += to.researches - from.researches;
        if let Some(counts) = to.counts {
            *self.counts.get_or_insert_default() += counts.since(from.counts.unwrap_or_default());
        }
        nodes
    }

    fn branching(&self) -> Option<f64> {
        ratio(self.nodes, self.earlier_nodes)
    }

    fn table_hits(&self) -> Option<u64> {
        Some(self.counts?[ShortCut::Table].hits)
    }

    fn researches(&self) -> Option<u64> {
        self.counts.and(Some(self.researches))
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
    fn compare(&mut self, a: &Stage, b: &Stage) {
        self.both += 1;
        self.same_move += u64::from(a.best == b.best);
        self.same_value += u64::from(a.value == b.value);
    }

    fn node_ratio(&self) -> Option<f64> {
        ratio(self.sides[0].nodes, self.sides[1].nodes).filter(|&ratio| ratio > 0.0)
    }

    fn json(&self, mut object: Value) -> Value {
        for (side, work) in ["a", "b"].iter().zip(&self.sides) {
            object[format!("nodes_{side}")] = work.nodes.into();
            object[format!("branching_{side}")] = work.branching().into();
            object[format!("seconds_{side}")] = (work.time.as_micros() as f64 / 1e6).into();
            object[format!("table_hits_{side}")] = work.table_hits().into();
            object[format!("researches_{side}")] = work.researches().into();
            if let Some(counts) = work.counts {
                counts.add_to(&mut object, &format!("_{side}"));
            }
        }
        object["ratio"] = self.node_ratio().into();
        object["positions"] = self.both.into();
        object["same_move"] = ratio(self.same_move, self.both).into();
        object["same_value"] = ratio(self.same_value, self.both).into();
        object
    }

    fn cells(&self, name: String) -> Vec<String> {
        let both = |cell: &dyn Fn(&Work) -> String| self.sides.each_ref().map(cell);
        let mut cells = vec![name];
        cells.extend(both(&|work| work.nodes.to_string()));
        cells.push(fixed(self.node_ratio(), 3));
        cells.extend(both(&|work| fixed(work.branching(), 2)));
        cells.extend(both(&|work| format!("{:.3}", work.time.as_secs_f64())));
        cells.extend(both(&|work| or_dash(work.table_hits(), |hits| hits.to_string())));
        cells.extend(both(&|work| or_dash(work.researches(), |count| count.to_string())));
        cells.extend(
            [self.same_move, self.same_value].map(|same| percent(ratio(same, self.both), 0)),
        );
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
        for (side, Trace { iterations, end }) in traces.iter().enumerate() {
            let mut earlier = &Stage::default();
            self.total.sides[side].add(earlier, end);
            let mut earlier_nodes = 0;
            for stage in iterations {
                let work = &mut self.rows.entry(stage.reach).or_default().sides[side];
                work.earlier_nodes = work.earlier_nodes.saturating_add(earlier_nodes);
                earlier_nodes = work.add(earlier, stage);
                earlier = stage;
            }
        }
        let [a, b] = traces;
        self.total.compare(&a.end, &b.end);
        for ours in &a.iterations {
            if let Some(theirs) = b.iterations.iter().find(|theirs| theirs.reach == ours.reach) {
                self.rows.entry(ours.reach).or_default().compare(ours, theirs);
            }
        }
    }

    /// What A and B did at each depth.
    pub fn depths(&self) -> impl Iterator<Item = (Reach, &[Work; 2])> {
        self.rows.iter().map(|(&reach, row)| (reach, &row.sides))
    }

    /// An object for each depth, and one for the whole search.
    pub fn json_lines(&self) -> Vec<String> {
        let row = |(reach, row): (&Reach, &Row)| {
            row.json(json!({ "depth": reach.depth, "confidence": reach.confidence }))
        };
        let objects = self.rows.iter().map(row).chain([self.total.json(json!({}))]);
        objects.map(|object| object.to_string()).collect()
    }

    pub fn by_depth(&self) -> TextTable {
        let both = |name: &str| ["A", "B"].map(|side| format!("{name}\n{side}"));
        let mut headings = vec!["depth".to_owned()];
        headings.extend(both("nodes"));
        headings.push("A/B".into());
        headings.extend(["branch", "seconds", "hits", "re-search"].into_iter().flat_map(both));
        headings.extend(["same\nmove", "same\nvalue"].map(String::from));
        let mut table = TextTable::new(headings);
        self.rows.iter().for_each(|(reach, row)| table.push(row.cells(reach.to_string())));
        table.push(self.total.cells("all".into()));
        table
    }

    /// `None` when both engines are outside ones.
    pub fn by_cause(&self) -> Option<[TextTable; 2]> {
        let sides = ["A", "B"].into_iter().zip(&self.total.sides);
        let known: Vec<_> = sides.filter_map(|(name, work)| Some((name, work.counts?))).collect();
        (!known.is_empty()).then(|| Counts::tables(&known))
    }
}
