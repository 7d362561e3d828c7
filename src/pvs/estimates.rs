//! Recent evaluations, which all threads share. Iterations, probes and previews ask for the same
//! ones again and again.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::eval::Estimate;
use super::table::hashes;
use crate::cpu::{high_product, prefetch};
use crate::games::othello::Board;

const ENTRIES_PER_THREAD: usize = 1 << 16;
const VALUE_BITS: u32 = 14;
const SPREAD_BITS: u32 = 10;
/// The rest of an entry is that part of the board's hash.
const CHECK: u64 = u64::MAX >> (VALUE_BITS + SPREAD_BITS);

/// The weights of a searcher never change, so this is never cleared.
pub struct Estimates(Box<[AtomicU64]>);

impl Estimates {
    pub fn new(threads: usize) -> Self {
        Self((0..threads * ENTRIES_PER_THREAD).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub fn prefetch(&self, board: Board) {
        prefetch(self.locate(board).0);
    }

    #[inline(always)]
    pub fn get(&self, board: Board) -> Option<Estimate> {
        let (slot, check) = self.locate(board);
        let entry = slot.load(Relaxed);
        (entry & CHECK == check).then_some(Estimate {
            value: (entry.cast_signed() >> (64 - VALUE_BITS)) as i32,
            spread: (entry << VALUE_BITS >> (64 - SPREAD_BITS)) as i32,
        })
    }

    #[inline(always)]
    pub fn put(&self, board: Board, estimate: Estimate) {
        let (slot, check) = self.locate(board);
        let fields = (estimate.value as u64) << SPREAD_BITS | estimate.spread as u64;
        slot.store(fields << CHECK.count_ones() | check, Relaxed);
    }

    #[inline(always)]
    fn locate(&self, board: Board) -> (&AtomicU64, u64) {
        let (hash, _) = hashes(board);
        let index = high_product(hash, self.0.len() as u64);
        (&self.0[index as usize], hash & CHECK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::WIN;

    #[test]
    fn the_extremes_of_an_estimate_come_back() {
        let estimates = Estimates::new(1);
        for (value, spread) in [(1 - WIN, 1023), (WIN - 1, 64), (-1, 256)] {
            estimates.put(Board::START, Estimate { value, spread });
            assert_eq!(estimates.get(Board::START), Some(Estimate { value, spread }));
            assert_eq!(estimates.get(Board::START.after_pass()), None);
        }
    }
}
