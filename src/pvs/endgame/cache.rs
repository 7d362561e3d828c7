//! A thread's own small table for the bare solver, sized to stay in the CPU's cache.

use crate::cpu::prefetch;
use crate::games::othello::Board;

const INDEX_BITS: u32 = 14;

/// The latest bound on a board's margin.
#[derive(Clone, Copy)]
struct Known {
    board: Board,
    epoch: u32,
    lower: i8,
    upper: i8,
}

pub struct Cache {
    entries: Box<[Known; 1 << INDEX_BITS]>,
    /// Entries of other epochs count as empty.
    epoch: u32,
}

impl Default for Cache {
    fn default() -> Self {
        let empty = Known { board: Board::START, epoch: 0, lower: -64, upper: 64 };
        Self { entries: Box::new([empty; _]), epoch: 1 }
    }
}

impl Cache {
    /// Should the epoch wrap around, old entries come back, and are as true as ever.
    pub fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    #[inline(always)]
    fn index(board: Board) -> usize {
        let mixed = board.own.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ board.other.rotate_left(29).wrapping_mul(0xa409_3822_299f_31d1);
        (mixed >> (64 - INDEX_BITS)) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, board: Board) {
        prefetch(&self.entries[Self::index(board)]);
    }

    /// A bound that tells on which side of `probe` the margin lies.
    #[inline(always)]
    pub fn settles(&self, board: Board, probe: i32) -> Option<i32> {
        let known = &self.entries[Self::index(board)];
        let (lower, upper) = (i32::from(known.lower), i32::from(known.upper));
        // One branch for all, since none of these can be predicted.
        let found = (known.board.own == board.own)
            & (known.board.other == board.other)
            & (known.epoch == self.epoch);
        (found & ((lower > probe) | (upper < probe))).then_some(if lower > probe {
            lower
        } else {
            upper
        })
    }

    #[inline(always)]
    pub fn store(&mut self, board: Board, probe: i32, margin: i32) {
        let (lower, upper) = if margin > probe { (margin as i8, 64) } else { (-64, margin as i8) };
        self.entries[Self::index(board)] = Known { board, epoch: self.epoch, lower, upper };
    }
}
