//! The moves of a node that wait to be searched.

use arrayvec::ArrayVec;

use super::INFINITY;
use crate::games::othello::{Board, Kernels, Square};

#[derive(Clone, Copy)]
pub struct Candidate {
    pub flips: u64,
    /// Higher goes first.
    pub priority: i32,
    pub square: Square,
}

impl Candidate {
    pub const NONE: Self = Self { flips: 0, priority: 0, square: Square::first(1) };
    /// A priority above any that ordering gives.
    pub const FIRST: i32 = 1 << 20;

    #[inline(always)]
    pub fn new(cpu: impl Kernels, board: Board, square: Square) -> Self {
        Self { flips: cpu.flips(board, square), priority: 0, square }
    }
}

/// Most lists are left after a move or two, so none is sorted.
#[derive(Clone)]
pub struct MoveList {
    candidates: ArrayVec<Candidate, 64>,
    /// The most that any move is thought to be worth that was pruned instead of listed.
    pub pruned_value: i32,
}

impl MoveList {
    #[inline(always)]
    pub fn new() -> Self {
        Self { candidates: ArrayVec::new(), pruned_value: -INFINITY }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate) {
        self.candidates.push(candidate);
    }

    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Candidate> {
        self.candidates.iter_mut()
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Candidate> {
        let mut best = i32::MIN;
        for (index, candidate) in self.candidates.iter().enumerate() {
            best = best.max(candidate.priority << 6 | index as i32);
        }
        self.candidates.swap_pop(best as usize % 64)
    }
}
