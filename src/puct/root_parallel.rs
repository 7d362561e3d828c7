//! Several threads on one position. Each has a tree of its own, and their roots are added up.
//!
//! They share nothing, so none ever waits. Each imagines other deck orders and shows the network
//! another symmetry, so together they also average out luck and the network's errors.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rand::RngExt;

use super::network::Network;
use super::tree::NodeId;
use super::{Candidate, Puct, Settings};
use crate::cpu::Cpu;
use crate::games::{Next, Playable};
use crate::platform::{Instant, ThreadTime};
use crate::random;
use crate::search::{Iteration, Limits, Line, Outcome, Query, Report, StopFlag, unwatched};

/// Under a limit of simulations, no thread starts for fewer than these.
const LEAST_SHARE: u64 = 256;

pub struct RootParallel<S: Playable> {
    /// The first leads, on the caller's thread.
    members: Vec<Puct<S>>,
}

/// Stops the helpers also when the caller's callback unwinds.
struct Dismissal<'a>(&'a StopFlag);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl<S: Playable> RootParallel<S> {
    /// The trees share the settings' memory, but each has 1 MiB at least.
    pub fn new(
        network: &Arc<Network<S>>,
        cpu: Cpu,
        settings: Settings,
        threads: usize,
    ) -> Result<Self> {
        let hash_mebibytes = (settings.hash_mebibytes / threads as u32).max(1);
        let member =
            |number| Puct::of(network, cpu, Settings { hash_mebibytes, ..settings }, number);
        Ok(Self { members: (0..threads).map(member).collect::<Result<_>>()? })
    }

    pub fn main_tree(&mut self) -> &mut Puct<S> {
        &mut self.members[0]
    }

    pub fn new_game(&mut self, seed: u64) {
        for (member, number) in self.members.iter_mut().zip(0..) {
            member.new_game(if number == 0 { seed } else { random::stream(seed, number).random() });
        }
    }

    /// As [`Puct::search`]. The reports on the way have the leader's lines and everybody's nodes,
    /// and one more at the end has the lines of all together.
    pub fn search(
        &mut self,
        query: &Query<S>,
        stop: &StopFlag,
        report: Report<S::Move>,
    ) -> Outcome<S::Move> {
        let shares = query.limits.nodes.map_or(u64::MAX, |nodes| nodes / LEAST_SHARE);
        let size = shares.min(self.members.len() as u64) as usize;
        if size < 2 || query.position.next() != Next::Decision {
            return self.main_tree().search(query, stop, report);
        }
        let (began, helping) = (Instant::now(), &StopFlag::default());
        let share = |number: usize| {
            let nodes = query
                .limits
                .nodes
                .map(|all| all / size as u64 + u64::from((number as u64) < all % size as u64));
            Query { limits: Limits { nodes, ..query.limits }, ..*query }
        };
        // The helpers' nodes that have been reported, and whether the caller wants no more.
        let (mut told, mut is_over) = (0, false);
        let mut tell = |mut iteration: Iteration<S::Move>| {
            let helped = helping.nodes();
            stop.count(helped - told);
            iteration.nodes += helped - std::mem::replace(&mut told, helped);
            iteration.so_far.nodes += helped;
            is_over = is_over || report(&iteration).is_break();
            if is_over || stop.is_raised() {
                helping.raise();
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };

        let (leader, helpers) = self.members[..size].split_at_mut(1);
        let (mut outcome, helped) = thread::scope(|scope| {
            let _dismissal = Dismissal(helping);
            let start = |(helper, number): (_, usize)| {
                let help = move || help(helper, &share(number), helping);
                thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            // Where the system refuses a thread, the others do without it.
            let threads: Vec<_> = helpers.iter_mut().zip(1..).map_while(start).collect();
            let outcome = leader[0].search(&share(0), stop, &mut |found| tell(found.clone()));
            if query.limits.nodes.is_none() {
                helping.raise();
            }
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            (outcome, threads.into_iter().map(join).collect::<Vec<_>>())
        });

        let members = &self.members[..=helped.len()];
        outcome.lines = lines(members, query.lines.max(1));
        outcome.elapsed = began.elapsed();
        outcome.thread_nodes.push(outcome.nodes);
        for (own, time) in &helped {
            outcome.thread_nodes.push(own.nodes);
            outcome.helper_time += *time;
        }
        if let Some(facts) = &mut outcome.tree {
            for own in helped.iter().filter_map(|(own, _)| own.tree) {
                facts.visits = facts.visits.saturating_add(own.visits);
                facts.inherited = facts.inherited.saturating_add(own.inherited);
            }
            facts.overruled = members[0].favourite != Some(outcome.lines[0].moves[0]);
        }
        let _ = tell(Iteration { so_far: outcome.clone(), nodes: 0, researches: 0 });
        Outcome { nodes: outcome.nodes + helping.nodes(), ..outcome }
    }
}

/// A helper's search, and its CPU time.
fn help<S: Playable>(
    helper: &mut Puct<S>,
    query: &Query<S>,
    stop: &StopFlag,
) -> (Outcome<S::Move>, Duration) {
    let began = ThreadTime::now();
    (helper.search(query, stop, &mut unwatched), began.elapsed())
}

/// What all trees know of one move.
struct Verdict<'a, S: Playable> {
    sum: Candidate<S::Move>,
    /// The member that visited it most, and its node there.
    expert: &'a Puct<S>,
    node: NodeId,
}

/// The `count` moves with the most visits in all. Ties go by the leader's order.
fn lines<S: Playable>(members: &[Puct<S>], count: usize) -> Vec<Line<S::Move>> {
    let mut verdicts: Vec<Verdict<S>> = Vec::new();
    for member in members {
        for node in member.ranked() {
            let own = member.candidate(node);
            let Some(known) = verdicts.iter_mut().find(|it| it.sum.action == own.action) else {
                verdicts.push(Verdict { sum: own, expert: member, node });
                continue;
            };
            let sum = &mut known.sum;
            sum.visits = sum.visits.saturating_add(own.visits);
            sum.value += (own.value - sum.value) * own.visits as f32 / sum.visits as f32;
            if own.visits > known.expert.tree[known.node].visits {
                (known.expert, known.node) = (member, node);
            }
        }
    }
    verdicts.sort_by_key(|it| Reverse(it.sum.visits));
    verdicts.into_iter().take(count).map(|it| it.sum.line(it.expert.tree.line(it.node))).collect()
}
