//! The speed that an engine has had lately, with its threads and whatever else the machine is doing.

use std::time::Duration;

use super::cost;

/// A measure forgets all but about this many seconds of searching.
const MEMORY_SECONDS: f64 = 1.0;
/// Before anything is measured, this many nodes a second are assumed in the midgame.
const FIRST_GUESS: f64 = 2e6;
/// Until they are measured, a selective pass and a proof are taken to search this many times as
/// many nodes a second as the midgame.
const SELECTIVE_RATIO: f64 = 3.0;
const PROVING_RATIO: f64 = 7.0;
/// A measure counts once it covers this many seconds, since shorter searches are mostly overhead.
const SHORTEST_MEASURE: f64 = 0.002;

#[derive(Clone, Copy, Debug, Default)]
pub struct Speed {
    midgame: Measure,
    selective: Measure,
    proving: Measure,
}

#[derive(Clone, Copy, Debug, Default)]
struct Measure {
    nodes: f64,
    seconds: f64,
}

impl Measure {
    fn add(&mut self, nodes: u64, time: Duration) {
        let kept = (MEMORY_SECONDS / self.seconds).min(1.0);
        self.nodes = kept * self.nodes + nodes as f64;
        self.seconds = kept * self.seconds + time.as_secs_f64();
    }

    fn nodes_per_second(self) -> Option<f64> {
        (self.seconds >= SHORTEST_MEASURE && self.nodes > 0.0).then(|| self.nodes / self.seconds)
    }
}

impl Speed {
    pub fn record_midgame(&mut self, nodes: u64, time: Duration) {
        self.midgame.add(nodes, time);
    }

    pub fn record_selective(&mut self, nodes: u64, time: Duration) {
        self.selective.add(nodes, time);
    }

    pub fn record_proving(&mut self, nodes: u64, time: Duration) {
        self.proving.add(nodes, time);
    }

    /// Nodes a second in an iteration that stops short of the end of the game.
    pub fn midgame(&self) -> f64 {
        self.midgame.nodes_per_second().unwrap_or(FIRST_GUESS)
    }

    /// Nodes a second in a selective pass to the end of the game.
    pub fn selective(&self) -> f64 {
        self.selective.nodes_per_second().unwrap_or(SELECTIVE_RATIO * self.midgame())
    }

    /// Nodes a second in a proof.
    pub fn proving(&self) -> f64 {
        self.proving.nodes_per_second().unwrap_or(PROVING_RATIO * self.midgame())
    }

    /// The depth that a search typically reaches in the midgame before it runs out of `time` or of
    /// `nodes`. With neither there is no such depth.
    pub fn depth_within(&self, time: Option<Duration>, nodes: Option<u64>) -> Option<u32> {
        let by_time = time.map(|time| time.as_secs_f64() * self.midgame());
        let limits = by_time.into_iter().chain(nodes.map(|nodes| nodes as f64));
        limits.map(cost::depth_within).min()
    }

    /// How long a pass with a confidence of 99% typically takes with so many empty squares.
    pub fn sure_pass_seconds(&self, empties: u32) -> f64 {
        cost::typical_sure_pass(empties) / self.selective()
    }
}
