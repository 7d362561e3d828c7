//! How many nodes the passes of a solve will take, judged from the position and the search so far.
//!
//! Sizes of trees are in doublings: a size of 20 is 2 to the power of 20 nodes. The lines below were
//! fitted to some 300 positions from our own games: the proof's with up to 30 empty squares, and the
//! passes' with up to 39. A prediction is usually off by about one doubling.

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
/// How many selective passes there are to choose from.
pub const PASS_RANKS: usize = 7;
/// The selective passes to the end of the game, by their rank.
const PASSES: [Growth; PASS_RANKS] = [
    Growth { size_at_20: 14.8, per_ply: 0.33 },
    Growth { size_at_20: 15.3, per_ply: 0.38 },
    Growth { size_at_20: 15.8, per_ply: 0.42 },
    Growth { size_at_20: 16.3, per_ply: 0.46 },
    Growth { size_at_20: 16.8, per_ply: 0.51 },
    Growth { size_at_20: 17.3, per_ply: 0.59 },
    Growth { size_at_20: 18.0, per_ply: 0.69 },
];
/// The rank of the pass with a confidence of 99%.
pub const SURE_RANK: usize = 4;
/// The last pass, which proves the score.
const PROOF: Growth = Growth { size_at_20: 20.5, per_ply: 1.05 };
/// Up to this many empty squares, the first selective pass is worth more than midgame iterations
/// of the same cost. Beyond them, a solve pays only if surer passes can follow.
const FIRST_PASS_PAYS_UP_TO: u32 = 26;
/// Each further empty square asks for room for so many more doublings.
const ROOM_PER_EMPTY: f64 = 0.25;
/// Passes were compared with midgame iterations up to this many empty squares, where they are
/// about as good. Each further one asks for this much room on top.
const COMPARED_UP_TO: u32 = 38;
const MORE_ROOM_PER_EMPTY: f64 = 0.75;
/// After a tree that was one doubling larger than is typical, the next is larger by this.
const CORRELATION: f64 = 0.5;
/// Shallower iterations say little about the position.
const TELLING_DEPTH: u32 = 6;
/// A tree may be small only because the table knew it, so no more than this is taken off for that.
const MIDGAME_DISCOUNT: f64 = 1.0;
/// If the table knew a pass, it also knows a part of the next, so more is taken off.
const PASS_DISCOUNT: f64 = 2.5;

/// The median nodes of a pass with a confidence of 99%.
pub fn typical_sure_pass(empties: u32) -> f64 {
    PASSES[SURE_RANK].size(empties).exp2()
}

/// The depth that the midgame iterations typically reach in so many nodes.
pub fn depth_within(nodes: f64) -> u32 {
    let depth = 20.0 + (nodes.max(1.0).log2() - MIDGAME.size_at_20) / MIDGAME.per_ply;
    depth.max(1.0) as u32
}

/// By how many doublings a tree of so many `nodes` is larger than is typical.
fn excess(nodes: u64, typical_size: f64) -> f64 {
    (nodes.max(1) as f64).log2() - typical_size
}

/// The predictions for one search.
pub struct SolveCost {
    empties: u32,
    /// By how many doublings this position's last tree was larger than is typical.
    excess: f64,
}

impl SolveCost {
    pub fn new(empties: u32) -> Self {
        Self { empties, excess: 0.0 }
    }

    /// The midgame iterations up to `depth` have taken `total` nodes.
    pub fn observe_midgame(&mut self, depth: u32, total: u64) {
        if depth >= TELLING_DEPTH {
            self.excess = excess(total, MIDGAME.size(depth)).max(-MIDGAME_DISCOUNT);
        }
    }

    pub fn observe_selective_pass(&mut self, rank: usize, nodes: u64) {
        self.excess = excess(nodes, PASSES[rank].size(self.empties)).max(-PASS_DISCOUNT);
    }

    /// There is no pass past the highest rank.
    pub fn selective_pass(&self, rank: usize) -> Option<f64> {
        Some(self.predicted(PASSES.get(rank)?.size(self.empties)))
    }

    /// The fewest nodes of selective passes that are worth more than further midgame iterations.
    pub fn worthwhile_passes(&self) -> f64 {
        let beyond = |empties| f64::from(self.empties.saturating_sub(empties));
        let room = ROOM_PER_EMPTY * beyond(FIRST_PASS_PAYS_UP_TO)
            + MORE_ROOM_PER_EMPTY * beyond(COMPARED_UP_TO);
        self.predicted(PASSES[0].size(self.empties) + room)
    }

    pub fn proof(&self) -> f64 {
        self.predicted(PROOF.size(self.empties))
    }

    fn predicted(&self, typical_size: f64) -> f64 {
        (typical_size + CORRELATION * self.excess).exp2()
    }
}
