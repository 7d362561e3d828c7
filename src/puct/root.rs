//! The root of the tree: how a search gets it, and what is read from it afterwards.

use rand::RngExt;

use super::deadline::Deadline;
use super::tree::{NodeId, ROOT};
use super::{LeafEvaluator, Progress, Puct, score_of};
use crate::games::{State, sign};
use crate::random::Rng;
use crate::search::{Line, MoveSet, Outcome, Query, RootMove, TreeFacts};

/// A move of the root that has been visited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<M> {
    pub action: M,
    pub visits: u32,
    /// From -1 to 1, for the seat that decides.
    pub value: f32,
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// Makes the query's position the root, and gives the visits that the last tree had for it.
    pub(super) fn set_root(&mut self, query: &Query<S>, deadline: &mut Deadline) -> u32 {
        // A root that lacks some of its moves neither takes over a tree nor hands one on.
        let may_reuse = self.settings.reuse && query.allowed == MoveSet::ALL;
        let found = match self.root {
            Some(old_root) if may_reuse && self.is_reusable => {
                self.tree.find(old_root, &query.position, deadline)
            }
            _ => None,
        };
        match found {
            Some(node) => self.tree.promote(node, deadline),
            None => self.start_tree(query),
        }
        self.root = Some(query.position);
        self.is_reusable = may_reuse;
        self.top_move = Some(self.tree.edges(ROOT)[0].action);
        self.root_visits()
    }

    fn start_tree(&mut self, query: &Query<S>) {
        let mut prediction = self.evaluator.evaluate_one(&query.position);
        if query.allowed != MoveSet::ALL {
            prediction.keep_only(|index| query.allowed.contains(index));
        }
        self.tree.clear();
        self.tree.expand(ROOT, &prediction.policy);
        self.tree.record(ROOT, 1, sign(query.position.seat()) * prediction.value);
    }

    /// Replaces a `share` of the priors with noise. A product of random factors puts most of the
    /// noise on a few moves, so that each of those gets a real trial.
    pub(super) fn add_noise(&mut self, share: f32, rng: &mut Rng) {
        let mut weights = vec![1.0; self.tree.edges(ROOT).len()];
        for weight in &mut weights {
            for _ in 0..6 {
                *weight *= 1.0 - rng.random::<f32>() * 0.9;
            }
        }
        let total: f32 = weights.iter().sum();
        self.tree.set_priors(ROOT, |index, prior| prior + share * (weights[index] / total - prior));
    }

    fn root_visits(&self) -> u32 {
        self.tree.children(ROOT).map(|child| self.tree[child].visits).sum()
    }

    /// The visited moves of the last search, most visited first. Ties go to the higher prior.
    pub fn candidates(&self) -> Vec<Candidate<S::Move>> {
        self.ranked().into_iter().map(|node| self.candidate(node)).collect()
    }

    /// The root's children, in the order of [`Self::candidates`].
    pub(super) fn ranked(&self) -> Vec<NodeId> {
        let mut children: Vec<NodeId> = self.tree.children(ROOT).collect();
        children.sort_by(|&a, &b| self.tree.rank(ROOT, b, a));
        children
    }

    pub(super) fn candidate(&self, child: NodeId) -> Candidate<S::Move> {
        let seat = self.root.map_or(0, |root| root.seat());
        Candidate {
            action: self.tree.edge(ROOT, child).action,
            visits: self.tree[child].visits,
            value: sign(seat) * self.tree[child].mean(),
        }
    }

    /// The move of a child of the root, and the most visited moves after it.
    pub(super) fn line(&self, child: NodeId, value: f32) -> Line<S::Move> {
        let mut moves = vec![self.tree.edge(ROOT, child).action];
        moves.extend(self.tree.line(child));
        Line { score: score_of(value), moves }
    }

    /// The `ranked` children, and then the moves that were never tried, by their priors.
    fn root_moves(&self, ranked: &[NodeId]) -> Vec<RootMove<S::Move>> {
        let edges = self.tree.edges(ROOT);
        let mut moves = Vec::with_capacity(edges.len());
        for &child in ranked {
            let Candidate { action, visits, value } = self.candidate(child);
            let prior = self.tree.edge(ROOT, child).prior;
            moves.push(RootMove { action, visits, prior, value: Some(value) });
        }
        for edge in &edges[ranked.len()..] {
            moves.push(RootMove { action: edge.action, visits: 0, prior: edge.prior, value: None });
        }
        moves[ranked.len()..].sort_by(|a, b| b.prior.total_cmp(&a.prior));
        moves
    }

    pub(super) fn outcome(&self, query: &Query<S>, progress: &Progress) -> Outcome<S::Move> {
        let ranked = self.ranked();
        let best_children = ranked.iter().take(query.lines.max(1));
        let lines = best_children.map(|&child| self.line(child, self.candidate(child).value));
        let facts = TreeFacts {
            visits: self.root_visits(),
            inherited: progress.inherited,
            mean_depth: progress.work.mean_depth(),
            overruled: self.top_move != Some(self.candidate(ranked[0]).action),
        };
        Outcome {
            nodes: progress.work.simulations,
            elapsed: progress.began.elapsed(),
            tree: Some(facts),
            root_moves: self.root_moves(&ranked),
            ..Outcome::new(progress.work.reach(), lines.collect())
        }
    }
}
