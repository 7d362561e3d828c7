//! A thread's own small table for the endgame solver, sized to stay in the CPU's cache.
//!
//! Each number of empty squares has a part of its own, so that the many small trees do not push out
//! the few large ones. An entry is 56 bits of a board's hash, and the latest bound on its margin.

use std::hint::black_box;

use super::MAX_EMPTIES;
use crate::cpu::prefetch;
use crate::games::othello::Board;
use crate::pvs::table::hashes;

/// The part for `n` empty squares is the entries whose index has `n + EXTRA_BITS` binary digits.
const EXTRA_BITS: u32 = 6;
const ENTRIES: usize = 1 << (MAX_EMPTIES + EXTRA_BITS);

/// Where a board belongs, and the independent bits that identify it there.
#[derive(Clone, Copy, Default)]
pub struct Key {
    index: usize,
    check: u64,
}

pub struct Cache {
    entries: Box<[u64; ENTRIES]>,
    /// It is part of every check, so that entries of other epochs match no board.
    epoch: u64,
}

impl Default for Cache {
    fn default() -> Self {
        let mut entries: Box<[u64; ENTRIES]> = bytemuck::zeroed_box();
        // As with the table, every page is touched now, and not in the first solve. The compiler
        // would drop a write of zeros over what it knows to be zeros.
        black_box(&mut entries).fill(0);
        Self { entries, epoch: 0 }
    }
}

impl Cache {
    pub fn clear(&mut self) {
        self.epoch += 1;
    }

    #[inline(always)]
    pub fn key(&self, board: Board, empties: u32) -> Key {
        let (hash, own) = hashes(board);
        let index = (hash ^ own | 1 << 63) >> (64 - EXTRA_BITS - empties);
        Key { index: index as usize, check: (hash ^ self.epoch) << u8::BITS }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.entries[key.index % ENTRIES]);
    }

    /// A bound that tells on which side of `probe` the margin lies.
    #[inline(always)]
    pub fn cutoff(&self, key: Key, probe: i32) -> Option<i32> {
        let entry = self.entries[key.index % ENTRIES];
        let margin = i32::from(entry as i8 & !1);
        let is_lower = entry & 1 == 1;
        // Neither test can be predicted, so `&` makes one branch of the two.
        let found = (entry ^ key.check) >> u8::BITS == 0;
        (found & ((margin > probe) == is_lower)).then_some(margin)
    }

    /// Margins are even, which leaves their lowest bit for the kind of bound.
    #[inline(always)]
    pub fn store(&mut self, key: Key, probe: i32, margin: i32) {
        let bound = margin as u8 | u8::from(margin > probe);
        self.entries[key.index % ENTRIES] = key.check | u64::from(bound);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_settles_only_the_probes_beyond_it_and_until_it_is_cleared() {
        let mut cache = Cache::default();
        let key = cache.key(Board::START, MAX_EMPTIES);
        for (probe, margin) in [(-63, -64), (-5, -2), (-1, -2), (-1, 0), (7, 2), (63, 64)] {
            cache.store(key, probe, margin);
            for other in (-63..=63).step_by(2) {
                let follows = (margin > probe) == (margin > other);
                assert_eq!(cache.cutoff(key, other), follows.then_some(margin));
            }
        }
        cache.clear();
        assert_eq!(cache.cutoff(cache.key(Board::START, MAX_EMPTIES), 1), None);
    }
}
