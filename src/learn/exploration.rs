//! The ways in which a self-play game strays from the search's choice, so that its positions are
//! those that users and searches meet.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::games::othello::{Board, Move, Square, squares};
use crate::pvs::Pvs;
use crate::random::Rng;
use crate::search::{DISC, Line};

/// A game is steered towards a lead of up to one of these.
const LEADS: [i32; 6] = [0, 0, 6 * DISC, 12 * DISC, 24 * DISC, 48 * DISC];
/// The chance of a mistake when short of that lead, and when past it.
const MISTAKE_CHANCE: [f64; 2] = [0.03, 0.2];
/// The same where values are exact, and so lose nothing by a mistake.
const SOLVED_MISTAKE_CHANCE: f64 = 0.7;
/// A mistake is the best move after adding noise up to one of these to the static values.
const NOISE: [i32; 6] = [DISC, 3 * DISC, 6 * DISC, 12 * DISC, 24 * DISC, RANDOM];
/// So much noise that the move is random.
const RANDOM: i32 = 1000 * DISC;
/// A game opens with a number of mistakes from this range, all with the same noise.
const OPENING_MOVES: Range<u32> = 6..18;
const OPENING_NOISE: [i32; 6] = [3 * DISC, 5 * DISC, 8 * DISC, 12 * DISC, 24 * DISC, RANDOM];
/// The chance that the game follows a search's line down to the leaf that gave its value.
const LEAF_CHANCE: f64 = 0.05;

/// The random choices of one game.
pub struct Exploration {
    rng: Rng,
    blacks_lead: i32,
    /// The opening lasts while more squares than this are empty.
    opening_end: u32,
    opening_noise: i32,
    /// The rest of the line that is being followed, last move first.
    line: Vec<Square>,
}

impl Exploration {
    pub fn new(mut rng: Rng) -> Self {
        let reach = pick(&LEADS, &mut rng);
        Self {
            blacks_lead: rng.random_range(-reach..=reach),
            opening_end: Board::START.empties() - rng.random_range(OPENING_MOVES),
            opening_noise: pick(&OPENING_NOISE, &mut rng),
            line: Vec::new(),
            rng,
        }
    }

    /// The square to play, unless that is left to the search that found `best`.
    pub fn deviation(
        &mut self,
        pvs: &Pvs,
        board: Board,
        black_moves: bool,
        best: &Line<Move>,
    ) -> Option<Square> {
        if board.empties() > self.opening_end {
            return self.mistake(pvs, board, self.opening_noise);
        }
        let solved = best.score.is_exact();
        if self.line.is_empty() && !solved && self.rng.random_bool(LEAF_CHANCE) {
            self.line.extend(best.moves.iter().rev().filter_map(|played| played.square()));
        }
        if let Some(square) = self.line.pop() {
            return Some(square);
        }
        let lead = if black_moves { self.blacks_lead } else { -self.blacks_lead };
        let past_lead = best.score.value() > lead;
        let chance =
            if solved { SOLVED_MISTAKE_CHANCE } else { MISTAKE_CHANCE[usize::from(past_lead)] };
        if !self.rng.random_bool(chance) {
            return None;
        }
        let noise = pick(&NOISE, &mut self.rng);
        self.mistake(pvs, board, noise)
    }

    fn mistake(&mut self, pvs: &Pvs, board: Board, noise: i32) -> Option<Square> {
        let noisy = |square| {
            let value = -pvs.estimate(board.play(square));
            (value + self.rng.random_range(0..noise), square)
        };
        squares(board.moves()).map(noisy).max().map(|(_, square)| square)
    }
}

fn pick(choices: &[i32], rng: &mut Rng) -> i32 {
    choices.choose(rng).copied().unwrap_or_default()
}
