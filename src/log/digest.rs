//! Sums up log files: nodes, branching and speed by depth.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, Read};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ITERATION_MESSAGE, SEARCH_MESSAGE};
use crate::plot::{Lines, Page, Scale};
use crate::search::{Counts, CountsJson, Reach};
use crate::text::{TextTable, fixed, or_dash};

const MAX_LINE_BYTES: u64 = 16 << 20;
/// Three years.
const MAX_MILLISECONDS: f64 = 1e11;

#[derive(Default, Deserialize)]
#[serde(default)]
struct LoggedLine {
    level: String,
    msg: String,
    search: Value,
    #[serde(flatten)]
    counts: CountsJson,
    depth: u32,
    confidence: Option<u32>,
    nodes: u64,
    ms: f64,
    /// Only PUCT's entries have it.
    meandepth: Option<f64>,
}

#[derive(Default)]
struct Sums {
    count: u64,
    nodes: u64,
    milliseconds: f64,
}

impl Sums {
    fn add(&mut self, nodes: u64, milliseconds: f64) {
        self.count += 1;
        self.nodes = self.nodes.saturating_add(nodes);
        self.milliseconds += milliseconds;
    }

    /// Times are logged in whole milliseconds, so short ones give no speed.
    fn speed(&self) -> Option<u64> {
        (self.milliseconds >= 5.0).then(|| (1000.0 * self.nodes as f64 / self.milliseconds) as u64)
    }

    fn speed_text(&self) -> String {
        or_dash(self.speed(), |speed| speed.to_string())
    }
}

#[derive(Default)]
struct Row {
    iterations: Sums,
    /// The nodes of the iterations that have a predecessor, and those of the predecessors.
    growth: (f64, f64),
}

impl Row {
    fn branching(&self) -> Option<f64> {
        (self.growth.1 > 0.0).then(|| self.growth.0 / self.growth.1)
    }
}

#[derive(Default)]
pub struct Digest {
    rows: BTreeMap<Reach, Row>,
    /// The nodes and the time of the latest iteration of each search that has not ended.
    unfinished: HashMap<String, (u64, f64)>,
    searches: Sums,
    /// Of the searches whose entries have them.
    counts: Counts,
    warnings: u64,
}

impl Digest {
    /// `skip` is told of each line that is no entry.
    pub fn read(
        &mut self,
        mut input: impl BufRead,
        name: &str,
        mut skip: impl FnMut(String),
    ) -> Result<()> {
        for number in 1_u64.. {
            let mut line = Vec::new();
            let length = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            let length = length.with_context(|| format!("cannot read {name}"))? as u64;
            ensure!(length < MAX_LINE_BYTES, "{name}: line {number} is longer than any log entry");
            match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line))
            {
                _ if length == 0 => break,
                Ok(entry @ LoggedLine { ms: 0.0..MAX_MILLISECONDS, .. }) => self.add(entry),
                _ if line.trim_ascii().is_empty() => {}
                _ => skip(format!("{name}: line {number} is not a log entry")),
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: LoggedLine) {
        let LoggedLine { level, msg, search, counts, depth, confidence, nodes, ms, meandepth } =
            entry;
        self.warnings += u64::from(level == "WARN");
        if msg == SEARCH_MESSAGE {
            self.unfinished.remove(&search.to_string());
            self.searches.add(nodes, ms);
            self.counts += Counts::from(counts);
        } else if msg == ITERATION_MESSAGE && meandepth.is_none() {
            let previous = self.unfinished.insert(search.to_string(), (nodes, ms));
            let row = self.rows.entry(Reach { depth, confidence }).or_default();
            row.iterations.add(nodes, ms - previous.map_or(0.0, |(_, began)| began));
            if let Some((before, _)) = previous {
                row.growth = (row.growth.0 + nodes as f64, row.growth.1 + before as f64);
            }
        }
    }

    pub fn json_lines(&self) -> String {
        let rows = self.rows.iter().map(|(reach, row)| {
            json!({
                "depth": reach.depth,
                "confidence": reach.confidence,
                "iterations": row.iterations.count,
                "nodes": row.iterations.nodes,
                "branching": row.branching(),
                "nps": row.iterations.speed(),
            })
        });
        let Sums { count, nodes, milliseconds } = self.searches;
        let mut total = json!({
            "searches": count,
            "nodes": nodes,
            "seconds": milliseconds / 1000.0,
            "nps": self.searches.speed(),
            "warnings": self.warnings,
        });
        if self.counts.nodes() > 0 {
            self.counts.add_to(&mut total, "");
        }
        rows.chain([total]).map(|object| object.to_string()).collect::<Vec<_>>().join("\n")
    }

    /// By depth, and then by cause if the entries have that.
    fn tables(&self) -> Vec<TextTable> {
        let mut by_depth =
            TextTable::new(["depth", "iterations", "nodes", "mean nodes", "branching", "nodes/s"]);
        for (reach, row) in &self.rows {
            let Sums { count, nodes, .. } = row.iterations;
            let counts = [count, nodes, nodes / count].map(|number| number.to_string());
            let rates = [fixed(row.branching(), 2), row.iterations.speed_text()];
            by_depth.push([reach.to_string()].into_iter().chain(counts).chain(rates));
        }
        let by_cause = (self.counts.nodes() > 0).then(|| Counts::tables(&[("", self.counts)]));
        [by_depth].into_iter().chain(by_cause.into_iter().flatten()).collect()
    }

    fn totals(&self) -> String {
        let Sums { count, nodes, milliseconds } = self.searches;
        let seconds = milliseconds / 1000.0;
        format!(
            "{count} searches, {nodes} nodes, {seconds:.3} s, {} nodes/s; {} warnings",
            self.searches.speed_text(),
            self.warnings
        )
    }

    pub fn text(&self) -> String {
        let tables = self.tables().iter().map(|table| format!("{table}\n\n")).collect::<String>();
        tables + &self.totals()
    }

    pub fn page(&self) -> Page {
        let mut page = Page::new("Searches in the log");
        page.note(&self.totals());
        let midgame = self.rows.iter().filter(|(reach, _)| reach.confidence.is_none());
        let mean = |(reach, row): (&Reach, &Row)| {
            [reach.depth.into(), row.iterations.nodes as f64 / row.iterations.count as f64]
        };
        let mut nodes = Lines::new("depth", Scale::Logarithmic);
        nodes.add("", midgame.map(mean).collect());
        page.lines("Mean nodes of a midgame iteration", &nodes);
        if self.counts.nodes() > 0 {
            page.causes("Nodes by cause", &[("all".into(), self.counts)]);
        }
        self.tables().iter().for_each(|table| page.table(table));
        page
    }
}
