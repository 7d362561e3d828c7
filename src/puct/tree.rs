//! The search tree, in two flat arrays whose size `hash` bounds.
//!
//! The arrays never move or grow, so that no allocator can hold more than `hash` for them. Their
//! pages become real only when they are used.
//!
//! Nodes hold no positions: a simulation replays its moves from the root. Values are always seat
//! 0's, so a seat that decides twice in a row needs no special care.

use std::cmp::Ordering;
use std::collections::TryReserveError;
use std::ops::{Index, Range};

use super::Edge;
use super::deadline::Deadline;
use crate::games::{MAX_MOVES, Next, State};

pub type NodeId = u32;
pub const ROOT: NodeId = 0;
/// The root is nobody's child or sibling.
const NO_NODE: NodeId = ROOT;
/// More nodes, and more edges, than one simulation can add.
const HEADROOM: usize = 1024;
/// Keeps every index within 32 bits.
const MAX_MEBIBYTES: u32 = 32 << 10;
/// When memory runs out, nodes with fewer visits than this lose what lies below them.
const FIRST_PRUNING_VISITS: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    sum: f64,
    pub visits: u32,
    first_child: NodeId,
    next_sibling: NodeId,
    first_edge: u32,
    /// 0 until a decision is expanded, and for every other node.
    edge_count: u8,
    /// The edges before this one have children. This one has the highest prior of the rest.
    tried: u8,
    /// How the parent leads here: an edge's index, or an outcome.
    pub label: u8,
    /// The simulations through this node that wait for their batch to be evaluated.
    pending: u16,
}

impl Node {
    pub fn mean(&self) -> f32 {
        self.sum as f32 / self.visits as f32
    }

    /// The finished visits and the pending ones.
    pub fn started_visits(&self) -> u32 {
        self.visits + u32::from(self.pending)
    }

    pub fn is_pending(&self) -> bool {
        self.pending > 0
    }

    pub fn is_expanded(&self) -> bool {
        self.edge_count > 0
    }

    fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edge_count)
    }
}

pub struct Tree<M> {
    nodes: Vec<Node>,
    edges: Vec<Edge<M>>,
    /// For the copy that pruning and reuse make. Each is half as large as its original.
    spare: (Vec<Node>, Vec<Edge<M>>),
    has_overflowed: bool,
}

fn reserved<T>(capacity: usize) -> Result<Vec<T>, TryReserveError> {
    let mut array = Vec::new();
    array.try_reserve_exact(capacity).map(|()| array)
}

fn is_full<T>(array: &Vec<T>) -> bool {
    array.len() + HEADROOM > array.capacity()
}

impl<M> Index<NodeId> for Tree<M> {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }
}

impl<M: Copy> Tree<M> {
    pub fn new(mebibytes: u32) -> Result<Self, TryReserveError> {
        // The nodes get two twelfths of the bytes, the edges six, and their spares the other four.
        let twelfth = (mebibytes.min(MAX_MEBIBYTES) as usize).saturating_mul(1 << 20) / 12;
        let nodes = twelfth / size_of::<Node>();
        let edges = 3 * twelfth / size_of::<Edge<M>>();
        let mut tree = Self {
            nodes: reserved(2 * nodes)?,
            edges: reserved(2 * edges)?,
            spare: (reserved(nodes)?, reserved(edges)?),
            has_overflowed: false,
        };
        tree.clear();
        Ok(tree)
    }

    #[cfg(test)]
    pub fn reserved_bytes(&self) -> usize {
        (self.nodes.capacity() + self.spare.0.capacity()) * size_of::<Node>()
            + (self.edges.capacity() + self.spare.1.capacity()) * size_of::<Edge<M>>()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.edges.clear();
        self.has_overflowed = false;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..])
    }

    /// Whether the search from this root has filled the memory.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let existing = |node| (node != NO_NODE).then_some(node);
        let first = existing(self[node].first_child);
        std::iter::successors(first, move |&child| existing(self[child].next_sibling))
    }

    /// The first has the highest prior that the policy gave.
    pub fn edges(&self, node: NodeId) -> &[Edge<M>] {
        &self.edges[self[node].edges()]
    }

    pub fn edge(&self, parent: NodeId, child: NodeId) -> Edge<M> {
        self.edges[self[parent].first_edge as usize + usize::from(self[child].label)]
    }

    /// The edge with the highest prior among those that have no child.
    pub fn untried(&self, node: NodeId) -> Option<Edge<M>> {
        self.edges(node).get(usize::from(self[node].tried)).copied()
    }

    pub fn expand(&mut self, node: NodeId, policy: &[Edge<M>]) {
        let expanded = &mut self.nodes[node as usize];
        (expanded.first_edge, expanded.edge_count) = (self.edges.len() as u32, policy.len() as u8);
        self.edges.extend_from_slice(policy);
        self.line_up(node);
    }

    /// Sorts one step further. Most nodes never try more than a move or two.
    fn line_up(&mut self, node: NodeId) {
        let node = self[node];
        let rest = &mut self.edges[node.edges()][usize::from(node.tried)..];
        let mut best = 0;
        let mut highest = -1.0;
        for (index, edge) in rest.iter().enumerate() {
            if edge.prior > highest {
                (best, highest) = (index, edge.prior);
            }
        }
        if best > 0 {
            rest.swap(0, best);
        }
    }

    /// Replaces each prior, given with its edge's index.
    pub fn set_priors(&mut self, node: NodeId, new_prior: impl Fn(usize, f32) -> f32) {
        let edges = self[node].edges();
        for (index, edge) in self.edges[edges].iter_mut().enumerate() {
            edge.prior = new_prior(index, edge.prior);
        }
        self.line_up(node);
    }

    /// Gives [`Self::untried`] its child.
    pub fn try_next(&mut self, node: NodeId) -> NodeId {
        let child = self.add_child(node, self[node].tried);
        self.nodes[node as usize].tried += 1;
        self.line_up(node);
        child
    }

    pub fn add_child(&mut self, parent: NodeId, label: u8) -> NodeId {
        let child = self.nodes.len() as NodeId;
        let next_sibling = std::mem::replace(&mut self.nodes[parent as usize].first_child, child);
        self.nodes.push(Node { next_sibling, label, ..Node::default() });
        child
    }

    /// The child of a chance node for this outcome. It is made if it is not there.
    pub fn child_for(&mut self, parent: NodeId, outcome: u8) -> NodeId {
        let found = self.children(parent).find(|&child| self[child].label == outcome);
        found.unwrap_or_else(|| self.add_child(parent, outcome))
    }

    pub fn record(&mut self, node: NodeId, visits: u32, sum: f32) {
        let node = &mut self.nodes[node as usize];
        node.visits += visits;
        node.sum += f64::from(sum);
    }

    /// Records the visits at each node of a path.
    pub fn back_up(&mut self, path: &[NodeId], visits: u32, sum: f32) {
        for &node in path {
            self.record(node, visits, sum);
        }
    }

    pub fn add_pending_visit(&mut self, path: &[NodeId]) {
        for &node in path {
            self.nodes[node as usize].pending += 1;
        }
    }

    pub fn clear_pending_visits(&mut self, nodes: &[NodeId]) {
        for &node in nodes {
            self.nodes[node as usize].pending = 0;
        }
    }

    /// Orders two children by visits, and then by prior.
    pub fn rank(&self, parent: NodeId, a: NodeId, b: NodeId) -> Ordering {
        let prior =
            |child| if self[parent].is_expanded() { self.edge(parent, child).prior } else { 0.0 };
        let by_visits = self[a].visits.cmp(&self[b].visits);
        by_visits.then(prior(a).total_cmp(&prior(b))).then(self[b].label.cmp(&self[a].label))
    }

    fn most_visited(&self, node: NodeId) -> Option<NodeId> {
        self.children(node).max_by(|&a, &b| self.rank(node, a, b))
    }

    /// The most visited moves from `node` on, as far as the next chance.
    pub fn line(&self, mut node: NodeId) -> impl Iterator<Item = M> {
        std::iter::from_fn(move || {
            if !self[node].is_expanded() {
                return None;
            }
            let parent = node;
            node = self.most_visited(parent)?;
            Some(self.edge(parent, node).action)
        })
    }

    fn child_state<S: State<Move = M>>(&self, parent: NodeId, state: S, child: NodeId) -> S {
        match state.next() {
            Next::Chance(_) => state.revealed(self[child].label),
            _ => state.after(self.edge(parent, child).action),
        }
    }

    /// Where the most visited moves and outcomes lead from the root, whose position is `state`.
    pub fn main_line_end<S: State<Move = M>>(&self, mut state: S) -> S {
        let mut node = ROOT;
        while let Some(child) = self.most_visited(node) {
            (node, state) = (child, self.child_state(node, state, child));
        }
        state
    }

    /// The most visited expanded node whose position is `wanted`. Comparing whole positions means
    /// that a subtree built on a guess at a hidden card is never taken for the real one.
    pub fn find<S: State<Move = M>>(
        &self,
        root: S,
        wanted: &S,
        deadline: &mut Deadline,
    ) -> Option<NodeId> {
        let mut open = vec![(ROOT, root)];
        let mut found: Option<NodeId> = None;
        while let Some((node, state)) = open.pop()
            && !deadline.is_due()
        {
            if state == *wanted {
                let is_better = found.is_none_or(|other| self[node].visits > self[other].visits);
                if is_better && self[node].is_expanded() {
                    found = Some(node);
                }
            } else if state.progress() <= wanted.progress() {
                let visited = self.children(node).filter(|&child| self[child].visits > 0);
                open.extend(visited.map(|child| (child, self.child_state(node, state, child))));
            }
        }
        found
    }

    /// Makes `node` the root, and drops everything that is not below it.
    pub fn promote(&mut self, node: NodeId, deadline: &mut Deadline) {
        if node != ROOT {
            self.keep(node, 0, deadline);
        }
        self.has_overflowed = false;
    }

    /// Whether the next simulation might not fit.
    pub fn is_full(&self) -> bool {
        is_full(&self.nodes) || is_full(&self.edges)
    }

    /// Whether the next simulation fits, when this many `leaves` are still to get their edges.
    pub fn has_room_to_expand(&self, leaves: usize) -> bool {
        let edges = self.edges.len() + leaves * MAX_MOVES;
        !is_full(&self.nodes) && edges + HEADROOM <= self.edges.capacity()
    }

    /// Drops the least visited parts.
    pub fn prune(&mut self, deadline: &mut Deadline) {
        self.keep(ROOT, FIRST_PRUNING_VISITS, deadline);
        self.has_overflowed = true;
    }

    fn keep(&mut self, root: NodeId, mut min_visits: u32, deadline: &mut Deadline) {
        while !self.copy_to_spare(root, min_visits, deadline) {
            min_visits = min_visits.saturating_mul(2).max(FIRST_PRUNING_VISITS);
        }
        self.nodes.clone_from(&self.spare.0);
        self.edges.clone_from(&self.spare.1);
    }

    /// Copies the tree below `root`, and says whether it fitted. A node with fewer than `min_visits`
    /// keeps its own count and value, and is expanded anew at its next visit. So do all that are left
    /// when `deadline` is due, which are the farthest from the root.
    fn copy_to_spare(&mut self, root: NodeId, min_visits: u32, deadline: &mut Deadline) -> bool {
        let (nodes, edges) = &mut self.spare;
        nodes.clear();
        edges.clear();
        nodes.push(Node { next_sibling: NO_NODE, ..self.nodes[root as usize] });
        // Until its turn comes, a copied node still points into the old arrays.
        let mut index = 0;
        while let Some(&node) = nodes.get(index) {
            let Node { sum, visits, next_sibling, label, .. } = node;
            nodes[index] = Node { sum, visits, next_sibling, label, ..Node::default() };
            if index == 0 || (visits >= min_visits && !deadline.is_due()) {
                let first_child =
                    if node.first_child == NO_NODE { NO_NODE } else { nodes.len() as NodeId };
                nodes[index] = Node { first_child, first_edge: edges.len() as u32, ..node };
                edges.extend_from_slice(&self.edges[node.edges()]);
                let mut child = node.first_child;
                while child != NO_NODE {
                    let old = self.nodes[child as usize];
                    let place = nodes.len() as NodeId;
                    child = old.next_sibling;
                    let next_sibling = if child == NO_NODE { NO_NODE } else { place + 1 };
                    nodes.push(Node { next_sibling, ..old });
                }
            }
            if is_full(nodes) || is_full(edges) {
                return false;
            }
            index += 1;
        }
        true
    }
}
