//! One search of one position, depth by depth, by our own engine or an outside one.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::contestant::Contestant;
use super::outside::{Dialect, Info, Outside};
use super::spec::{Kind, Spec};
use crate::engine::Engine;
use crate::games::Game;
use crate::games::othello::{History, Move, Position};
use crate::platform::Instant;
use crate::search::{Counts, Outcome, Query, Reach, StopFlag};

/// The state of a search after an iteration, or at its end. All counts are from its start.
#[derive(Clone, Default)]
pub struct Stage {
    pub reach: Reach,
    pub nodes: u64,
    pub time: Duration,
    pub best: Option<Move>,
    pub value: Option<i32>,
    /// An outside engine tells neither of these.
    pub counts: Option<Counts>,
    pub researches: u64,
}

impl Stage {
    fn of(outcome: &Outcome<Move>, researches: u64) -> Self {
        Self {
            reach: outcome.reach,
            nodes: outcome.nodes,
            time: outcome.elapsed,
            best: outcome.best_move(),
            value: Some(outcome.score().value()),
            counts: Some(outcome.counts),
            researches,
        }
    }

    fn from_info(info: &Info) -> Option<Self> {
        Some(Self {
            reach: Reach { depth: info.depth, confidence: info.confidence },
            nodes: info.total?,
            time: info.time.unwrap_or_default(),
            best: info.best.as_ref().and_then(|best| best.parse().ok()),
            value: info.value,
            ..Self::default()
        })
    }
}

#[derive(Default)]
pub struct Trace {
    pub iterations: Vec<Stage>,
    pub end: Stage,
}

pub enum Tracer {
    Own(Box<Engine>),
    Outside(Box<Outside>),
}

impl Tracer {
    /// Refuses a player that reports no depths of PVS.
    pub fn check(spec: &Spec<Position>) -> Result<()> {
        ensure!(spec.clock.is_none(), "a clock is for games; give a depth, nodes or movetime");
        match &spec.kind {
            Kind::Own(factory) => Ok(factory.options.require_pvs()?),
            Kind::Outside(config) if config.dialect == Dialect::Ugi => Ok(()),
            Kind::Outside(_) => bail!("only protocol=ugi reports the nodes of each depth"),
            _ => bail!("{} does not search", spec.name),
        }
    }

    /// `spec` has passed [`Self::check`].
    pub fn new(spec: &Spec<Position>) -> Result<Self> {
        match &spec.kind {
            Kind::Own(factory) => Ok(Self::Own(Box::new(factory.build()?))),
            Kind::Outside(config) => Ok(Self::Outside(Box::new(Outside::new(*config.clone())))),
            _ => bail!("{} does not search", spec.name),
        }
    }

    pub fn trace(&mut self, position: Position, stop: &StopFlag) -> Result<Trace> {
        match self {
            Self::Own(engine) => Ok(trace_own(engine, position, stop)),
            Self::Outside(_) if let Some(margin) = position.result() => {
                let value = Some(margin * position.mover.sign() * crate::search::DISC);
                Ok(Trace { end: Stage { value, ..Stage::default() }, ..Trace::default() })
            }
            Self::Outside(outside) => trace_outside(outside, &History::starting_at(position)),
        }
    }
}

fn trace_own(engine: &mut Engine, position: Position, stop: &StopFlag) -> Trace {
    let query = Query::new(position, engine.options().limits()).lines(engine.options().multipv);
    let mut iterations = Vec::new();
    let mut researches = 0;
    let outcome = engine.run(&query, stop, &mut |iteration| {
        researches += iteration.researches;
        iterations.push(Stage::of(&iteration.so_far, researches));
        ControlFlow::Continue(())
    });
    Trace { iterations, end: Stage::of(&outcome, researches) }
}

fn trace_outside(outside: &mut Outside, game: &History) -> Result<Trace> {
    outside.new_game(game, 0)?;
    let asked = Instant::now();
    let best = Some(outside.choose(game, [None; 2])?);
    let time = asked.elapsed();
    let mut iterations: Vec<Stage> = Vec::new();
    for stage in outside.depths().iter().filter_map(Stage::from_info) {
        // Of several lines about one depth, the last holds.
        iterations.pop_if(|earlier| earlier.reach == stage.reach);
        iterations.push(stage);
    }
    let Some(last) = iterations.last().cloned() else {
        bail!("it sent no info line with a depth and nodes");
    };
    Ok(Trace { iterations, end: Stage { best, time, ..last } })
}
