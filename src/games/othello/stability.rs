//! Discs that can never be flipped again.

use std::sync::LazyLock;

use super::kernels::{column_bits, flips_in_line};

const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const INTERIOR: u64 = 0x007e_7e7e_7e7e_7e00;

/// For one side's and the other side's discs on an edge, the discs that keep their colour.
static STABLE_ON_EDGE: LazyLock<Box<[[u8; 256]; 256]>> = LazyLock::new(|| {
    let mut stable = Box::new([[0; 256]; 256]);
    // Every successor has more squares taken, so it is done first.
    for taken in (0..=255_u8).rev() {
        for own in (0..=taken).filter(|own| own & !taken == 0) {
            let other = taken ^ own;
            let mut kept = taken;
            // Either side may fill any square: the move can be legal in another direction.
            for place in (0..8).filter(|place| taken >> place & 1 == 0) {
                for (mover, waiter) in [(own, other), (other, own)] {
                    let flips = flips_in_line(place, mover, waiter);
                    let mover = mover | flips | 1 << place;
                    let waiter = waiter ^ flips;
                    kept &= !flips & stable[usize::from(mover)][usize::from(waiter)];
                }
            }
            stable[usize::from(own)][usize::from(other)] = kept;
        }
    }
    stable
});

/// A subset of `discs` that keeps its colour to the end, whatever is played.
#[inline(always)]
pub fn stable_discs(discs: u64, others: u64) -> u64 {
    let table = &**STABLE_ON_EDGE;
    let edge = |own: u8, other: u8| u64::from(table[usize::from(own)][usize::from(other)] & own);
    let row = |shift: u32| edge((discs >> shift) as u8, (others >> shift) as u8) << shift;
    let column = |at| to_column_a(edge(column_bits(discs, at), column_bits(others, at))) << at;
    let mut stable = row(0) | row(56) | column(0) | column(7);

    // An inner disc is stable when each of its lines is full, or has a stable neighbour on it.
    let [across, down, rising, falling] = full_lines(discs | others);
    loop {
        let held = |full: u64, step: u32| full | stable << step | stable >> step;
        let safe = held(across, 1) & held(down, 8) & held(rising, 7) & held(falling, 9);
        let grown = stable | (safe & discs & INTERIOR);
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// Moves bit `n` of a byte to row `n` of column a.
#[inline(always)]
fn to_column_a(bits: u64) -> u64 {
    // Bit 7 goes apart, as its copy would carry into that of bit 0.
    ((bits & 0x7f).wrapping_mul(0x0002_0408_1020_4081) & COLUMN_A) | (bits & 0x80) << 49
}

/// For each of the four directions, the squares whose line has no empty square.
#[inline(always)]
fn full_lines(taken: u64) -> [u64; 4] {
    let fold = |set: u64, step: u32| set & set >> step;
    let across = (fold(fold(fold(taken, 1), 2), 4) & COLUMN_A).wrapping_mul(0xff);
    let down = (fold(fold(fold(taken, 8), 16), 32) & 0xff).wrapping_mul(COLUMN_A);

    // Smears the empty squares along a diagonal. `leftward` goes with the shift to lower columns.
    let diagonal = |leftward: fn(u64, u32) -> u64, rightward: fn(u64, u32) -> u64, step: u32| {
        let mut left = !taken;
        let mut right = !taken;
        for distance in [1, 2, 4] {
            left |= leftward(left, step * distance) & (COLUMN_A * (0xff >> distance));
            right |= rightward(right, step * distance) & (COLUMN_A * (0xff << distance & 0xff));
        }
        !(left | right)
    };
    let up = |set, by| set << by;
    let back = |set, by| set >> by;
    [across, down, diagonal(up, back, 7), diagonal(back, up, 9)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Color;
    use crate::games::othello::testing::random_game;
    use crate::random;

    #[test]
    fn a_stable_disc_is_never_flipped() {
        for index in 0..500 {
            let mut promised = [0; 2];
            for position in random_game(&mut random::stream(3, index), 0).positions() {
                for color in [Color::Black, Color::White] {
                    let discs = position.discs(color);
                    let promised = &mut promised[color as usize];
                    *promised |= stable_discs(discs, position.discs(color.opponent()));
                    assert_eq!(*promised & !discs, 0, "{position}");
                }
            }
        }
    }

    #[test]
    fn corners_and_full_boards_are_stable() {
        assert_eq!(stable_discs(0b1_0111, 0), 0b111);
        let discs = 0x1234_5678_9abc_def1;
        assert_eq!(stable_discs(discs, !discs), discs);
    }
}
