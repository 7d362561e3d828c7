//! Principal variation search for Othello.

mod aspiration;
mod deepening;
mod endgame;
mod estimates;
pub mod eval;
mod foresight;
pub mod guide;
mod move_list;
mod ordering;
mod plan;
mod principal;
pub mod probcut;
mod pruning;
pub mod ranker;
mod root_line;
mod root_moves;
mod scout;
mod searcher;
mod shapes;
mod smoothing;
mod table;
#[cfg(test)]
pub mod tests;
mod threads;
mod tiny_file;
#[cfg(feature = "tools")]
mod trial;
mod weights;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use deepening::Deepening;
use estimates::Estimates;
use eval::EvalKernels;
use guide::Guide;
use ranker::Ranker;
use searcher::{Searcher, Shared, SharedMemory, ThreadMemory};
use table::{Reuse, TranspositionTable};
use threads::HelperPool;
pub use weights::Weights;

use crate::cpu::{Cpu, with_token};
use crate::games::othello::{Board, Move};
use crate::search::time::Speed;
use crate::search::{
    DISC, Line, Outcome, Parameters, Query, Reach, Report, Score, StopFlag, WIN, unwatched,
};

/// Beyond any value.
const INFINITY: i32 = WIN + DISC;

#[derive(Clone)]
pub struct Settings {
    pub weights: Arc<Weights>,
    pub cpu: Cpu,
    pub threads: usize,
    pub hash_mebibytes: u32,
    pub table: bool,
    pub aspiration: bool,
    pub probcut: bool,
    pub parameters: Parameters,
}

/// A searcher, with all that it remembers between searches.
pub struct Pvs {
    settings: Settings,
    common: SharedMemory,
    /// One for each thread.
    memories: Vec<ThreadMemory>,
    helpers: Option<HelperPool>,
    speed: Speed,
}

impl Pvs {
    pub fn new(settings: Settings) -> Result<Self> {
        let threads = settings.threads.max(1);
        let common = SharedMemory {
            guide: Guide::embedded()?,
            ranker: Ranker::embedded()?,
            table: TranspositionTable::new(settings.hash_mebibytes)?,
            estimates: Estimates::new(threads),
        };
        let memories = (0..threads).map(|_| ThreadMemory::default()).collect();
        let helpers = HelperPool::start(threads - 1)?;
        Ok(Self { settings, common, memories, helpers, speed: Speed::default() })
    }

    /// Forgets all earlier searches, so that the next runs as in a fresh process.
    pub fn clear(&mut self) {
        self.common.table.clear();
        for memory in &mut self.memories {
            memory.cache.clear();
        }
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// A change forgets all searches, since their values depend on the old parameters.
    pub fn set_parameters(&mut self, parameters: Parameters) {
        if std::mem::replace(&mut self.settings.parameters, parameters) != parameters {
            self.clear();
        }
    }

    /// The value at depth 0.
    pub fn estimate(&self, board: Board) -> i32 {
        self.settings.weights.network.evaluate_board(self.settings.cpu, board).value
    }

    /// A search that nobody watches or stops.
    pub fn answer(&mut self, query: &Query<Board>) -> Outcome<Move> {
        self.search(query, &StopFlag::default(), &mut unwatched)
    }

    /// Searches until a limit is reached or `stop` is raised, and reports each finished iteration.
    pub fn search(
        &mut self,
        query: &Query<Board>,
        stop: &StopFlag,
        report: Report<Move>,
    ) -> Outcome<Move> {
        if query.position.is_over() {
            let line = Line {
                score: Score::Exact { discs: query.position.final_margin() },
                moves: vec![],
            };
            return Outcome::new(Reach { depth: 0, confidence: Some(100) }, vec![line]);
        }
        for memory in &mut self.memories {
            memory.nodes = 0;
            memory.cpu_time = Duration::ZERO;
        }
        let mut outcome =
            with_token!(self.settings.cpu, token => self.search_on(token, query, stop, report));
        if self.memories.len() > 1 {
            outcome.thread_nodes = self.memories.iter().map(|memory| memory.nodes).collect();
            outcome.helper_time = self.memories.iter().map(|memory| memory.cpu_time).sum();
        }
        outcome
    }

    fn search_on(
        &mut self,
        cpu: impl EvalKernels,
        query: &Query<Board>,
        stop: &StopFlag,
        report: Report<Move>,
    ) -> Outcome<Move> {
        let settings = &self.settings;
        // A search that is meant to be shallow must not profit from an earlier, deeper one.
        let earlier = query.limits.reaches_end(query.position.empties());
        self.common.table.begin_search(Reuse { deeper: settings.probcut, earlier });
        let shared = &Shared::new(settings, &self.common, stop, query.limits);
        let (first, others) = self.memories.split_at_mut(1);
        let mut search = || {
            let _finish = shared.threads.finish_guard();
            let mut searcher = Searcher::new(cpu, shared, &mut first[0], 0);
            Deepening::new(&mut searcher, query, settings).run(&mut self.speed, report)
        };
        // No work waits for a helper, so the search can do without them.
        let Some(pool) = self.helpers.as_ref().and_then(HelperPool::threads) else {
            return search();
        };
        pool.in_place_scope(|scope| {
            for (memory, thread) in others.iter_mut().zip(1..) {
                scope.spawn(move |_| Searcher::new(cpu, shared, memory, thread).help());
            }
            search()
        })
    }
}
