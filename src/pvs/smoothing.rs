//! Smoothing: near the leaves, a node's value is a mean of its best move's and its own static value.
//!
//! The static values along a line err partly independently, so their mean is nearer the truth than
//! the leaf's value alone. A better move still gives a value that is no lower, so alpha-beta works as
//! before once its window has been translated.

use super::INFINITY;
use super::principal::Window;
use crate::search::{Parameters, WIN};

/// The whole of a value, in the unit of the shares.
const WHOLE: i32 = 256;
/// Leaves with fewer empty squares than this are so reliable that they need less smoothing.
const RELIABLE_EMPTIES: u32 = 8;

/// Gives each node its [`Smoothing`].
pub struct Smoother {
    /// The static value's share in a node, by the node's depth.
    shares: [u8; 64],
    offset: i32,
}

impl Smoother {
    pub fn new(parameters: &Parameters) -> Self {
        let mut shares = [0; 64];
        let mut hundredths = parameters.smoothing * WHOLE;
        for share in &mut shares[1..] {
            *share = (hundredths / 100) as u8;
            hundredths = hundredths * parameters.smoothing_decay / 100;
        }
        Self { shares, offset: parameters.smoothing_offset }
    }

    /// For a node with this static value. A search to the end of the game is not smoothed.
    #[inline(always)]
    pub fn smoothing(&self, estimate: i32, depth: u32, empties: u32) -> Smoothing {
        let unreliability = (empties - depth).min(RELIABLE_EMPTIES);
        let share = u32::from(self.shares[depth as usize % 64]) * unreliability / RELIABLE_EMPTIES;
        // A mean must stay short of a wipe-out, as any estimate does.
        let estimate = (estimate - self.offset).clamp(1 - WIN, WIN - 1);
        Smoothing { estimate, moves_share: WHOLE - share as i32 }
    }
}

/// How one node's value follows from that of its best move.
#[derive(Clone, Copy)]
pub struct Smoothing {
    estimate: i32,
    moves_share: i32,
}

impl Smoothing {
    /// Changes no value.
    pub const NONE: Self = Self { estimate: 0, moves_share: WHOLE };

    /// The node's value if its best move is worth `value`. A wipe-out is left as it is.
    #[inline(always)]
    pub fn apply(self, value: i32) -> i32 {
        if value.abs() >= WIN {
            return value;
        }
        self.estimate + ((value - self.estimate) * self.moves_share).div_euclid(WHOLE)
    }

    /// The least value of a move with which the node reaches `beta`.
    #[inline(always)]
    pub fn needed_for(self, beta: i32) -> i32 {
        if beta > WIN || beta <= -WIN {
            return beta;
        }
        let rise = -((self.estimate - beta) * WHOLE).div_euclid(self.moves_share);
        (self.estimate + rise).clamp(1 - WIN, WIN)
    }

    /// The window in which the moves must be searched, if the node's is `window`.
    #[inline(always)]
    pub fn window_of_moves(self, window: Window) -> Window {
        let alpha = self.needed_for(window.alpha + 1) - 1;
        let beta = self.needed_for(window.beta).max(alpha + 1).min(INFINITY);
        Window { alpha, beta }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random;

    #[test]
    fn a_node_reaches_beta_exactly_when_its_move_has_the_needed_value() {
        let mut rng = random::stream(46, 0);
        for _ in 0..20_000 {
            let smoothing = Smoothing {
                estimate: rng.random_range(1 - WIN..WIN),
                moves_share: rng.random_range(WHOLE / 4..=WHOLE),
            };
            let beta = rng.random_range(1 - INFINITY..=INFINITY);
            let needed = smoothing.needed_for(beta);
            assert!(smoothing.apply(needed) >= beta && smoothing.apply(needed - 1) < beta);
        }
    }

    #[test]
    fn wipe_outs_and_searches_to_the_end_keep_their_values() {
        let smoother = Smoother::new(&Parameters::DEFAULT);
        let midgame = smoother.smoothing(0, 1, 40);
        assert!((1..1000).contains(&midgame.apply(1000)));
        assert_eq!([midgame.apply(WIN), midgame.apply(-WIN)], [WIN, -WIN]);
        assert_eq!(smoother.smoothing(0, 12, 12).apply(1000), 1000);
    }

    #[test]
    fn no_mean_of_estimates_is_a_wipe_out() {
        for smoothing_offset in [-100, 200] {
            let smoother = Smoother::new(&Parameters { smoothing_offset, ..Parameters::DEFAULT });
            for extreme in [1 - WIN, WIN - 1] {
                assert!(smoother.smoothing(extreme, 1, 40).apply(extreme).abs() < WIN);
            }
        }
    }
}
