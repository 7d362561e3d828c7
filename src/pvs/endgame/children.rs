//! Fastest-first ordering: the move that leaves the opponent least to do has the smallest tree.

use arrayvec::ArrayVec;

use super::cache::{Cache, Key};
use super::last::{self, SolverNode};
use crate::games::othello::{CORNERS, Kernels, Square, neighbours, squares};
use crate::search::Parameters;

/// A power of two, and at least the empty squares of any board that the endgame solver gets.
const CAPACITY: usize = 16;

/// Keeps every cost positive. The parameters' ranges keep it within a key.
const BASE_COST: i32 = 1000;
/// A disc beside an empty square is a move to come for the other side. Such discs count from this
/// many empty squares on.
const EXPOSURE_EMPTIES: u32 = 8;

#[derive(Clone, Copy)]
pub struct Child {
    pub square: Square,
    pub flips: u64,
    /// The opponent's moves afterwards.
    pub replies: u64,
    /// The last squares are not cached, and have the default.
    pub cache_key: Key,
}

/// The moves of one position, cheapest first.
pub struct Children {
    all: ArrayVec<Child, CAPACITY>,
    /// Each child's cost, with its index in the low bits.
    keys: [u16; CAPACITY],
    /// The key of the current child.
    current: u16,
}

impl Children {
    #[inline(always)]
    pub fn new() -> Self {
        Self { all: ArrayVec::new(), keys: [u16::MAX; CAPACITY], current: u16::MAX }
    }

    /// `moves` must not be empty.
    #[inline(always)]
    pub fn list(
        &mut self,
        cpu: impl Kernels,
        node: SolverNode,
        moves: u64,
        cache: &Cache,
        weights: &Parameters,
    ) {
        let count = |set: u64| set.count_ones() as i32;
        let empties = node.board.empties();
        for square in squares(moves) {
            let flips = cpu.flips(node.board, square);
            let board = node.board.after(square, flips);
            let replies = cpu.moves(board);
            let mut cache_key = Key::default();
            if empties - 1 > last::MAX_EMPTIES {
                cache_key = cache.key(board, empties - 1);
                cache.prefetch(cache_key);
            }
            let mut cost = BASE_COST
                + weights.solver_reply * count(replies)
                + weights.solver_corner_reply * count(replies & CORNERS)
                - weights.solver_parity * count(square.bit() & node.parity.0)
                - weights.solver_corner * count(square.bit() & CORNERS);
            if empties >= EXPOSURE_EMPTIES {
                let exposed = neighbours(board.empty());
                cost += weights.solver_exposed * count(exposed & board.other)
                    - weights.solver_exposing * count(exposed & board.own);
            }
            let key = cost as u16 * CAPACITY as u16 + self.all.len() as u16;
            self.keys[self.all.len() % CAPACITY] = key;
            self.current = self.current.min(key);
            self.all.push(Child { square, flips, replies, cache_key });
        }
    }

    /// A margin above `probe`, if the cache already holds one for some move.
    #[inline(always)]
    pub fn known_proof(&self, cache: &Cache, probe: i32) -> Option<i32> {
        for child in &self.all {
            if let Some(reply) = cache.cutoff(child.cache_key, -probe)
                && -reply > probe
            {
                return Some(-reply);
            }
        }
        None
    }

    #[inline(always)]
    pub fn current(&self) -> Child {
        self.all[usize::from(self.current) % CAPACITY]
    }

    /// Goes to the next larger key, if there is one. The loop compiles to one vector minimum.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        let floor = self.current + 1;
        // The keys of children that have been tried wrap round to large numbers.
        let distances = self.keys.iter().map(|key| key.wrapping_sub(floor));
        self.current = floor + distances.fold(u16::MAX - floor, u16::min);
        self.current != u16::MAX
    }
}
