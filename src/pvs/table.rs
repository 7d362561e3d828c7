//! The transposition table, which all threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};
use bytemuck::Zeroable;

use super::INFINITY;
use super::probcut::Certainty;
use crate::cpu::{high_product, prefetch};
use crate::games::othello::{Board, Square};
use crate::platform::Pages;

/// How thoroughly a position is searched. Depth weighs more than certainty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort(u16);

impl Effort {
    const BITS: u32 = 9;

    #[inline(always)]
    pub fn new(depth: u32, certainty: Certainty) -> Self {
        Self((depth as u16) << 3 | certainty as u16)
    }

    #[inline(always)]
    pub fn depth(self) -> u32 {
        u32::from(self.0 >> 3)
    }

    #[inline(always)]
    fn certainty(self) -> u16 {
        self.0 & 7
    }
}

/// What a search found: `lower <= value <= upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableEntry {
    pub lower: i32,
    pub upper: i32,
    pub effort: Effort,
    pub best: Option<Square>,
}

impl TableEntry {
    /// For a `value` found with the window `alpha` to `beta`.
    #[inline(always)]
    pub fn new(value: i32, alpha: i32, beta: i32, effort: Effort, best: Square) -> Self {
        let lower = if value > alpha { value } else { -INFINITY };
        let upper = if value < beta { value } else { INFINITY };
        Self { lower, upper, effort, best: (value > alpha).then_some(best) }
    }

    /// A bound that tells on which side of `beta` the value lies.
    #[inline(always)]
    pub fn settles(self, beta: i32) -> Option<i32> {
        if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper < beta).then_some(self.upper)
        }
    }
}

/// An entry and its generation in one word.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: TableEntry, generation: u16) -> Self {
        let best = entry.best.map_or(64, Square::index) as u64;
        let bounds = u64::from(entry.lower as u16) | u64::from(entry.upper as u16) << 16;
        Self(bounds | best << 32 | u64::from(entry.effort.0) << 39 | u64::from(generation) << 48)
    }

    #[inline(always)]
    fn entry(self) -> TableEntry {
        TableEntry {
            lower: i32::from(self.0 as i16),
            upper: i32::from((self.0 >> 16) as i16),
            best: Square::new((self.0 >> 32) as u8 & 127),
            effort: Effort((self.0 >> 39) as u16 % (1 << Effort::BITS)),
        }
    }

    #[inline(always)]
    fn generation(self) -> u16 {
        (self.0 >> 48) as u16
    }

    /// The lowest is replaced first: the oldest, and among those the shallowest.
    #[inline(always)]
    fn priority(self) -> u64 {
        self.0 >> 39
    }
}

/// `xored_check` is the position's check word XOR `packed`. If two threads write at once and the words
/// get mixed, the slot matches no position.
struct Slot {
    xored_check: AtomicU64,
    packed: AtomicU64,
}

#[repr(align(64))]
struct Bucket([Slot; 4]);

// SAFETY: a bucket holds only atomic integers, for which zero is a value.
unsafe impl Zeroable for Bucket {}

/// Where a position belongs, and an independent 64-bit word that identifies it there.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    bucket: &'a Bucket,
    check: u64,
}

impl Key<'_> {
    #[inline(always)]
    pub fn prefetch(self) {
        prefetch(self.bucket);
    }
}

/// Mixes every bit of two words into every bit of one.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    high_product(a, b) ^ a.wrapping_mul(b)
}

/// A hash of the whole board, and one of the mover's discs alone.
#[inline(always)]
pub fn hashes(board: Board) -> (u64, u64) {
    let own = fold(board.own ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
    (fold(own ^ board.other, 0xc0ac_29b7_c97c_50dd), own)
}

/// What a search may do with results that are deeper than those it asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reuse {
    /// Whether they may stand in for shallower ones. If not, values depend on the depth alone.
    pub deeper: bool,
    /// Whether those of earlier searches count too. If not, they only suggest a move.
    pub earlier: bool,
}

pub struct TranspositionTable {
    buckets: Pages<Bucket>,
    /// Counts searches.
    generation: u16,
    /// Slots from before this generation count as empty.
    epoch: u16,
    reuse: Reuse,
}

impl TranspositionTable {
    pub fn new(mebibytes: u32) -> Result<Self> {
        let bytes = u64::from(mebibytes) << 20;
        let mut buckets = Pages::zeroed(usize::try_from(bytes)? / size_of::<Bucket>())
            .with_context(|| format!("cannot have a hash of {mebibytes} MiB"))?;
        // Touching every page now keeps page faults out of timed searches.
        bytemuck::fill_zeroes(&mut buckets);
        Ok(Self {
            buckets,
            generation: 1,
            epoch: 1,
            reuse: Reuse { deeper: false, earlier: false },
        })
    }

    /// Forgets everything, in constant time but for one wipe in some 30,000 calls.
    pub fn clear(&mut self) {
        // Wiping early leaves any game room for its searches, whatever came before it.
        if self.generation > u16::MAX / 2 {
            self.wipe();
        }
        self.generation += 1;
        self.epoch = self.generation;
    }

    pub fn begin_search(&mut self, reuse: Reuse) {
        if self.generation == u16::MAX {
            self.wipe();
        }
        self.generation += 1;
        self.reuse = reuse;
    }

    fn wipe(&mut self) {
        bytemuck::fill_zeroes(&mut self.buckets);
        self.generation = 1;
        self.epoch = 1;
    }

    #[inline(always)]
    pub fn key(&self, board: Board) -> Key<'_> {
        let (place, own) = hashes(board);
        let other = fold(board.other ^ 0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d1);
        let index = high_product(place, self.buckets.len() as u64);
        Key { bucket: &self.buckets[index as usize], check: fold(other ^ board.own, own | 1) }
    }

    /// The position's entry, and whether its bounds hold for a search with this `effort`.
    #[inline(always)]
    pub fn probe(&self, key: Key, effort: Effort) -> Option<(TableEntry, bool)> {
        let (_, packed) = self.find(key)?;
        let entry = packed.entry();
        let stands_in = self.reuse.deeper
            && entry.effort > effort
            && entry.effort.certainty() >= effort.certainty()
            && self.is_current(packed);
        Some((entry, entry.effort == effort || stands_in))
    }

    #[inline(always)]
    pub fn store(&self, key: Key, mut entry: TableEntry) {
        let slot = match self.find(key) {
            Some((slot, packed)) => {
                let known = packed.entry();
                if known.effort > entry.effort && self.is_current(packed) {
                    return;
                }
                let lower = entry.lower.max(known.lower);
                let upper = entry.upper.min(known.upper);
                if known.effort == entry.effort && lower <= upper {
                    entry.lower = lower;
                    entry.upper = upper;
                }
                entry.best = entry.best.or(known.best);
                slot
            }
            None => self.lowest_priority(key.bucket),
        };
        let Packed(packed) = Packed::new(entry, self.generation);
        slot.xored_check.store(key.check ^ packed, Relaxed);
        slot.packed.store(packed, Relaxed);
    }

    #[inline(always)]
    fn is_current(&self, packed: Packed) -> bool {
        self.reuse.earlier || packed.generation() == self.generation
    }

    #[inline(always)]
    fn find<'a>(&self, key: Key<'a>) -> Option<(&'a Slot, Packed)> {
        for slot in &key.bucket.0 {
            let packed = Packed(slot.packed.load(Relaxed));
            if slot.xored_check.load(Relaxed) ^ packed.0 == key.check
                && packed.generation() >= self.epoch
            {
                return Some((slot, packed));
            }
        }
        None
    }

    #[inline(always)]
    fn lowest_priority<'a>(&self, bucket: &'a Bucket) -> &'a Slot {
        // All cleared slots have the same priority, so that a cleared table acts like a new one.
        let cleared = u64::from(self.epoch - 1) << Effort::BITS | ((1 << Effort::BITS) - 1);
        let mut least = u64::MAX;
        for (index, slot) in bucket.0.iter().enumerate() {
            let priority = Packed(slot.packed.load(Relaxed)).priority().max(cleared);
            least = least.min(priority << 2 | index as u64);
        }
        &bucket.0[least as usize % 4]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry_for(board: Board) -> TableEntry {
        let value = (board.own % 6400) as i32;
        let effort = Effort::new(10, Certainty::Proved);
        TableEntry::new(value, -INFINITY, INFINITY, effort, Square::first(board.own))
    }

    #[test]
    fn clearing_forgets_also_when_the_generations_run_out() {
        let mut table = TranspositionTable::new(1).unwrap();
        let entry = entry_for(Board::START);
        for _ in 0..70_000 {
            assert_eq!(table.probe(table.key(Board::START), entry.effort), None);
            table.store(table.key(Board::START), entry);
            assert_eq!(table.probe(table.key(Board::START), entry.effort), Some((entry, true)));
            table.clear();
        }
    }

    #[test]
    fn racing_writers_never_mix_two_entries() {
        let table = TranspositionTable::new(1).unwrap();
        let bucket = &table.buckets[0];
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for round in 0..200_000 {
                        let board = Board { own: 1 + round % 6, other: 0 };
                        let key = Key { bucket, ..table.key(board) };
                        let entry = entry_for(board);
                        table.store(key, entry);
                        assert!(table.probe(key, entry.effort).is_none_or(|hit| hit.0 == entry));
                    }
                });
            }
        });
    }
}
