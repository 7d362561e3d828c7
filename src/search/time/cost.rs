//! How many nodes the passes of a solve will take, judged from the position and the search so far.
//!
//! Sizes of trees are in doublings: a size of 20 is 2 to the power of 20 nodes. The lines below were
//! fitted to 300 positions from our own games, with 12 to 30 empty squares. A prediction is usually
//! off by about one doubling.

/// A size that grows in a straight line with a depth or a number of empty squares.
struct Growth {
    size_at_20: f64,
    per_ply: f64,
}

impl Growth {
    fn size(&self, plies: u32) -> f64 {
        self.size_at_20 + self.per_ply * (f64::from(plies) - 20.0)
    }
}

/// All the midgame iterations up to a depth.
const MIDGAME: Growth = Growth { size_at_20: 15.4, per_ply: 0.53 };
/// The first selective pass to the end of the game.
const FIRST_PASS: Growth = Growth { size_at_20: 15.9, per_ply: 0.65 };
/// The last pass, which proves the score.
const PROOF: Growth = Growth { size_at_20: 20.5, per_ply: 1.05 };
/// A later selective pass takes this many times the nodes of those before it together.
const LATER_PASS: f64 = 1.3;
/// A tree that is one doubling larger than is typical so far has a proof that is larger by this.
const PROOF_CORRELATION: f64 = 0.5;
/// Shallower iterations say little about the position.
const TELLING_DEPTH: u32 = 6;
/// A tree may be small only because the table knew it, so no more than this is taken off for that.
const LARGEST_DISCOUNT: f64 = 1.0;

/// The median nodes of a proof.
pub fn typical_proof(empties: u32) -> f64 {
    PROOF.size(empties).exp2()
}

/// The depth that the midgame iterations typically reach in so many nodes.
pub fn depth_within(nodes: f64) -> u32 {
    let depth = 20.0 + (nodes.max(1.0).log2() - MIDGAME.size_at_20) / MIDGAME.per_ply;
    depth.max(1.0) as u32
}

/// The predictions for one search.
pub struct SolveCost {
    empties: u32,
    /// By how many doublings this position's trees have been larger than is typical.
    excess: f64,
    /// The nodes of the selective passes so far.
    selective_nodes: u64,
}

impl SolveCost {
    pub fn new(empties: u32) -> Self {
        Self { empties, excess: 0.0, selective_nodes: 0 }
    }

    /// The midgame iterations up to `depth` have taken `total` nodes.
    pub fn observe_midgame(&mut self, depth: u32, total: u64) {
        if depth >= TELLING_DEPTH {
            self.compare(total, MIDGAME.size(depth));
        }
    }

    pub fn observe_selective_pass(&mut self, nodes: u64) {
        if self.selective_nodes == 0 {
            self.compare(nodes, FIRST_PASS.size(self.empties));
        }
        self.selective_nodes += nodes;
    }

    fn compare(&mut self, nodes: u64, typical_size: f64) {
        let size = (nodes.max(1) as f64).log2();
        self.excess = (size - typical_size).max(-LARGEST_DISCOUNT);
    }

    pub fn next_selective_pass(&self) -> f64 {
        match self.selective_nodes {
            0 => (FIRST_PASS.size(self.empties) + self.excess).exp2(),
            nodes => LATER_PASS * nodes as f64,
        }
    }

    pub fn proof(&self) -> f64 {
        (PROOF.size(self.empties) + PROOF_CORRELATION * self.excess).exp2()
    }
}
