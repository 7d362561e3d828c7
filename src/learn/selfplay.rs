//! Varied games of the engine against itself.

use std::ops::Range;

use anyhow::Result;
use rand::RngExt;

use super::batch::Order;
use super::games::{Game, Turn};
use crate::games::othello::{Board, Square, squares};
use crate::pvs::{Pvs, Query, Settings};
use crate::random::{self, Rng};
use crate::search::{DISC, Limits};

/// Every game opens with a number of exploring moves from this range.
const OPENING_TURNS: Range<usize> = 4..14;
/// The chance of a later exploring move when behind, and when ahead. The gap keeps games close.
const EXPLORING_CHANCE: [f64; 2] = [0.04, 0.14];
/// An exploring move is the best after adding noise up to one of these.
const NOISE: [i32; 4] = [6 * DISC, 12 * DISC, 24 * DISC, 200 * DISC];

pub struct SelfPlay {
    pub settings: Settings,
    pub limits: Limits,
}

impl SelfPlay {
    /// Gives the number of games in the order.
    pub fn fill(&self, order: Order) -> Result<u64> {
        let worker = || Pvs::new(self.settings.clone());
        order.fill(&self.origin(), worker, |pvs, number| Ok(self.play(pvs, order.seed, number)))
    }

    fn origin(&self) -> String {
        let Limits { depth, endgame, nodes, time } = self.limits;
        let optional = |limit: Option<u128>| limit.map_or("none".into(), |n| n.to_string());
        format!(
            "weights={},depth={},nodes={},movetime={},endgame={endgame},probcut={}",
            self.settings.weights.id(),
            optional(depth.map(u128::from)),
            optional(nodes.map(u128::from)),
            optional(time.map(|time| time.maximum.as_millis())),
            if self.settings.probcut { "on" } else { "off" },
        )
    }

    /// The game depends on the seed and its `number` alone.
    pub fn play(&self, pvs: &mut Pvs, seed: u64, number: u64) -> Game {
        pvs.clear();
        let mut rng = random::stream(seed, number);
        let opening = rng.random_range(OPENING_TURNS);
        let (mut board, mut turns) = (Board::START, Vec::new());
        loop {
            if board.moves() == 0 {
                board = board.after_pass();
            }
            let outcome = pvs.answer(&Query::new(board, self.limits));
            let Some(best) = outcome.best_move().and_then(|best| best.square()) else {
                return Game(turns);
            };
            let score = outcome.score();
            let chance = EXPLORING_CHANCE[usize::from(score.value() > 0)];
            let explores = turns.len() < opening || rng.random_bool(chance);
            let square =
                if explores { explore(pvs, board, &mut rng).unwrap_or(best) } else { best };
            let (value, exact) = (score.value() as i16, score.is_exact());
            turns.push(Turn { square, value, exact, explored: square != best });
            board = board.play(square);
        }
    }
}

fn explore(pvs: &Pvs, board: Board, rng: &mut Rng) -> Option<Square> {
    let noise = NOISE[rng.random_range(0..NOISE.len())];
    let noisy = |square| (rng.random_range(0..noise) - pvs.estimate(board.play(square)), square);
    squares(board.moves()).map(noisy).max().map(|(_, square)| square)
}
