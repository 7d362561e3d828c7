//! Positions that followed each other in a game, and the loss that they share.
//!
//! A search averages away much of the error that changes from ply to ply, but not the error that
//! lasts along a line. So most of the loss is that of a segment's mean error.

use arrayvec::ArrayVec;

use super::vector::clip;
use crate::games::othello::Board;
use crate::learn::games::Sample;
use crate::pvs::eval::{OUTPUT_VALUE, PHASE_EMPTIES, phase_of};
use crate::search::DISC;

pub const MAX_SAMPLES: usize = PHASE_EMPTIES;
/// Huber's loss: errors past this count in proportion, and not by their square.
pub const LOSS_BEND: f32 = (8 * DISC) as f32 / OUTPUT_VALUE as f32;
/// The share of the loss that is for the mean error.
const MEAN_SHARE: f32 = 0.65;

/// Samples of one phase, each a move after the one before, with no pass between them.
pub type Segment = ArrayVec<Sample, MAX_SAMPLES>;

/// Divides the samples of one game.
pub fn segments(samples: &[Sample]) -> impl Iterator<Item = Segment> {
    let groups = samples.chunk_by(|first, second| continues(first.board, second.board));
    groups.map(|segment| segment.iter().copied().collect())
}

/// Whether the next board of a game is in the same segment as the one before.
fn continues(before: Board, after: Board) -> bool {
    let phase = |board: Board| phase_of(board.empties() as usize);
    // A mover keeps all its discs, so after a pass they are the mover's again.
    let mover_changed = after.own & before.own == 0;
    mover_changed && phase(before) == phase(after)
}

pub fn samples_in(segments: &[Segment]) -> usize {
    segments.iter().map(|segment| segment.len()).sum()
}

/// The loss's slope at each value of a segment, from how much too high each is for its mover.
#[inline(always)]
pub fn slopes(errors: &[f32]) -> [f32; MAX_SAMPLES] {
    /// These turn a value into that for the first mover, and back.
    const SIGNS: [f32; MAX_SAMPLES] = [1.0, -1.0, 1.0, -1.0];
    let huber_slope = |error: f32| clip(error, -LOSS_BEND, LOSS_BEND);
    let sum: f32 = errors.iter().zip(SIGNS).map(|(error, sign)| error * sign).sum();
    let mean_slope = huber_slope(sum / errors.len() as f32);
    let mut slopes = [0.0; MAX_SAMPLES];
    for ((slope, &error), sign) in slopes.iter_mut().zip(errors).zip(SIGNS) {
        *slope = (1.0 - MEAN_SHARE) * huber_slope(error) + MEAN_SHARE * sign * mean_slope;
    }
    slopes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Move;
    use crate::games::othello::testing::random_game;
    use crate::random;

    #[test]
    fn a_segment_ends_at_each_pass_and_each_change_of_phase() {
        let mut passes = 0;
        for number in 0..40 {
            let game = random_game(&mut random::stream(52, number), 0);
            let mut samples = Vec::new();
            let mut lengths = Vec::new();
            let mut has_passed = false;
            for &(position, played) in game.plies() {
                if played == Move::Pass {
                    has_passed = true;
                    passes += 1;
                    continue;
                }
                let is_first = has_passed || position.board.empties() % 4 == 3;
                match lengths.last_mut() {
                    Some(length) if !is_first => *length += 1,
                    _ => lengths.push(1),
                }
                samples.push(Sample { board: position.board, value: 0, exact: false });
                has_passed = false;
            }
            let found: Vec<usize> = segments(&samples).map(|segment| segment.len()).collect();
            assert_eq!(found, lengths);
        }
        assert!(passes > 0);
    }

    #[test]
    fn an_error_that_lasts_weighs_more_than_one_that_cancels() {
        let lasting = slopes(&[0.125, -0.125, 0.125, -0.125]);
        let cancelling = slopes(&[0.125; 4]);
        assert_eq!(lasting, [0.125, -0.125, 0.125, -0.125]);
        assert_eq!(cancelling, [0.125 * (1.0 - MEAN_SHARE); 4]);
    }
}
