//! The evaluation's inputs for mobility: where each player may move, as seen from each side of the
//! board. Patterns of discs cannot show that.

use super::{EvalKernels, SIDES};
use crate::games::othello::column_bits;

/// The number of indices of each kind: the counts of a quadrant, the mover's moves on an edge, and
/// the opponent's there.
pub const INDICES: [usize; 3] = [1 << 12, 256, 256];

/// The quadrant at the start of each side, clockwise from the top.
const QUADRANTS: [u64; SIDES] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0xf0f0_f0f0 << 32, 0x0f0f_0f0f << 32];

/// For each side, how many squares of its quadrant are in each of the four sets. The counts have
/// three bits each, and the first set's are the highest.
#[inline(always)]
pub fn quadrant_counts(sets: [u64; 4]) -> [u16; SIDES] {
    let mut packed = [0; SIDES];
    for (counts, quadrant) in packed.iter_mut().zip(QUADRANTS) {
        for set in sets {
            *counts = *counts << 3 | (set & quadrant).count_ones().min(7) as u16;
        }
    }
    packed
}

/// The indices of each side. `replies` are the opponent's moves, were it to move.
#[inline(always)]
pub fn indices(
    cpu: impl EvalKernels,
    empty: u64,
    moves: u64,
    replies: u64,
) -> [[u16; INDICES.len()]; SIDES] {
    let counts = cpu.quadrant_counts([empty, moves & replies, moves & !replies, replies & !moves]);
    let mut indices = [[0; INDICES.len()]; SIDES];
    for side in 0..SIDES {
        indices[side] = [counts[side], edge(moves, side).into(), edge(replies, side).into()];
    }
    indices
}

/// The bits of `set` on one side's edge, read clockwise.
#[inline(always)]
fn edge(set: u64, side: usize) -> u8 {
    static REVERSED: [u8; 256] = {
        let mut bytes = [0; 256];
        let mut byte = 0;
        while byte < bytes.len() {
            bytes[byte] = (byte as u8).reverse_bits();
            byte += 1;
        }
        bytes
    };
    match side {
        0 => set.to_le_bytes()[0],
        1 => column_bits(set, 7),
        2 => REVERSED[usize::from(set.to_be_bytes()[0])],
        _ => REVERSED[usize::from(column_bits(set, 0))],
    }
}
