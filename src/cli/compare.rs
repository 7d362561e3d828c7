//! `reluca compare`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::batch::Tally;
use super::{Jobs, bench};
use crate::engine::options::Options;
use crate::games::othello::{Board, Move};
use crate::jobs;
use crate::progress;
use crate::pvs::{Pvs, Query};
use crate::records::{Entry, Reader};
use crate::search::{Iteration, Line, Outcome, Reach, StopFlag};

pub const DEFAULT_DEPTH: u32 = 10;

/// Search the same positions with two settings, and compare them depth by depth
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca compare --a tt=on --b tt=off --depth 10
  reluca compare --a depth=12 --b depth=12,probcut=off positions.obf")]
pub struct Args {
    /// Engine options, such as depth=8,tt=off; without a limit, depth 10
    #[arg(long, value_name = "SPEC")]
    a: String,
    /// The options to compare them with
    #[arg(long, value_name = "SPEC")]
    b: String,
    /// Boards or games [default: 40 positions from our own games]
    file: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

/// One setting's search of one position.
struct Trace {
    iterations: Vec<Iteration<Move>>,
    outcome: Outcome<Move>,
}

fn trace(pvs: &mut Pvs, options: &Options, board: Board, stop: &StopFlag) -> Trace {
    let mut limits = options.limits();
    if !limits.is_bounded() {
        limits.depth = Some(DEFAULT_DEPTH);
    }
    let (query, mut iterations) =
        (Query { lines: options.multipv, ..Query::new(board, limits) }, Vec::new());
    pvs.clear();
    let outcome = pvs.search(&query, stop, &mut |iteration| iterations.push(iteration));
    Trace { iterations, outcome }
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
struct Comparison {
    rows: BTreeMap<Reach, Row>,
    total: Row,
}

impl Comparison {
    fn add(&mut self, traces: &[Trace; 2]) {
        for (side, Trace { iterations, outcome }) in traces.iter().enumerate() {
            let (total, mut before) = (&mut self.total.sides[side], (0, Duration::ZERO));
            total.nodes += outcome.nodes;
            total.time += outcome.elapsed;
            for iteration in iterations {
                let work = &mut self.rows.entry(iteration.reach).or_default().sides[side];
                work.nodes += iteration.nodes;
                work.earlier_nodes += before.0;
                work.time += iteration.elapsed - before.1;
                for work in [work, total] {
                    work.table_hits += iteration.table_hits;
                    work.researches += iteration.researches;
                }
                before = (iteration.nodes, iteration.elapsed);
            }
        }
        let [a, b] = traces;
        self.total.compare(&a.outcome.lines[0], &b.outcome.lines[0]);
        for ours in &a.iterations {
            if let Some(theirs) = b.iterations.iter().find(|theirs| theirs.reach == ours.reach) {
                self.rows.entry(ours.reach).or_default().compare(&ours.lines[0], &theirs.lines[0]);
            }
        }
    }

    fn print_json(&self) -> Result<()> {
        for (reach, row) in &self.rows {
            say!("{}", row.json(json!({ "depth": reach.depth, "confidence": reach.confidence })))?;
        }
        say!("{}", self.total.json(json!({})))
    }

    fn print_table(&self) -> Result<()> {
        let headings = [
            ",nodes,nodes,,branch,branch,seconds,seconds,hits,hits,re-search,re-search,same,same",
            "depth,A,B,A/B,A,B,A,B,A,B,A,B,move,value",
        ];
        let mut table =
            headings.map(|row| row.split(',').map(String::from).collect::<Vec<_>>()).to_vec();
        table.extend(self.rows.iter().map(|(reach, row)| row.cells(reach.to_string())));
        table.push(self.total.cells("all".into()));
        let width = |column: usize| table.iter().map(|row| row[column].len()).max().unwrap_or(0);
        table.iter().try_for_each(|row| {
            let cells =
                row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column)));
            say!("{}", cells.collect::<Vec<_>>().join("  "))
        })
    }
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let (a, b) =
        (options.with_spec(&args.a).context("--a")?, options.with_spec(&args.b).context("--b")?);
    let settings = [a.settings().context("--a")?, b.settings().context("--b")?];
    let positions = args.file.as_deref().map_or_else(bench::built_in_positions, Reader::open)?;
    let worker = || Ok([Pvs::new(settings[0].clone())?, Pvs::new(settings[1].clone())?]);
    let search = |[first, second]: &mut [Pvs; 2], entry: Entry, stop: &StopFlag| {
        let board = entry.into_record().map(|record| record.history.current().board);
        Ok(board.map(|board| [trace(first, &a, board, stop), trace(second, &b, board, stop)]))
    };
    let (mut comparison, mut tally, bar) =
        (Comparison::default(), Tally::default(), progress::spinner("positions"));
    jobs::in_order(
        args.jobs.count(a.threads.max(b.threads)),
        positions,
        worker,
        search,
        |traces| {
            if let Some(traces) = bar.suspend(|| tally.check(traces)) {
                comparison.add(&traces);
            }
            bar.inc(1);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    bar.finish_and_clear();
    if comparison.total.both > 0 {
        if args.json { comparison.print_json() } else { comparison.print_table() }?;
    }
    tally.finish()
}
