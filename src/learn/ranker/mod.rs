//! Making the ranker, which learns to order moves as the evaluation would.
//!
//! The examples come from short walks that leave a self-play game by good but varied moves, as a
//! search does. They are so cheap that each is used once and none is kept.

mod model;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use arrayvec::ArrayVec;
use rand::RngExt;
use rand::seq::IndexedRandom;

use model::Model;

use super::games::for_each_game;
use crate::cpu::{Portable, enter, with_token};
use crate::games::othello::{Board, Square, squares};
use crate::jobs::Progress;
use crate::pvs::Settings;
use crate::pvs::ranker::{ParentInputs, Ranker};
use crate::random::{self, Rng};
use crate::search::DISC;

/// Walks start from positions with at least so many empty squares.
const FEWEST_EMPTIES: u32 = 12;
const WALK_PLIES: usize = 6;
/// A walk plays the best move after adding noise up to this to the static values.
const NOISE: i32 = 10 * DISC;
/// The size of the first step, and of the last.
const RATES: (f32, f32) = (0.14, 0.003);
/// So many further walks judge the ranker.
const JUDGING_WALKS: u64 = 5000;

/// A position with the static value of each of its moves.
struct Example {
    board: Board,
    values: ArrayVec<(Square, i32), 64>,
}

pub struct RankerTraining<'a> {
    pub settings: Settings,
    pub walks: u64,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

pub struct FittedRanker {
    pub file: Vec<u8>,
    /// What its first choice loses against the evaluation's in unseen positions, in discs.
    pub mean_loss: f64,
}

impl RankerTraining<'_> {
    pub fn run(&self, games: &[PathBuf]) -> Result<FittedRanker> {
        self.fit(&roots(games)?)
    }

    fn fit(&self, roots: &[Board]) -> Result<FittedRanker> {
        let mut rng = random::stream(self.seed, 0);
        let mut model = Model::new(&mut rng);
        self.progress.begin(self.walks, "walks");
        for walk in 0..self.walks {
            let rate = RATES.0 + (RATES.1 - RATES.0) * (walk as f64 / self.walks as f64) as f32;
            self.walk(roots, &mut rng, |example| {
                let model = &mut model;
                with_token!(self.settings.cpu, token => enter!(token, model.learn(token, example, rate)));
            });
            self.progress.advance(1);
        }

        let file = model.encode();
        let ranker = Ranker::decode(&file)?;
        let mut losses = Vec::new();
        let mut rng = random::stream(self.seed, 1);
        for _ in 0..JUDGING_WALKS {
            self.walk(roots, &mut rng, |example| losses.push(loss(&ranker, example)));
        }
        let mean_loss = losses.iter().sum::<f64>() / losses.len().max(1) as f64;
        Ok(FittedRanker { file, mean_loss })
    }

    /// Visits the positions of one walk. It ends early at a pass.
    fn walk(&self, roots: &[Board], rng: &mut Rng, mut visit: impl FnMut(&Example)) {
        let Some(&(mut board)) = roots.choose(rng) else { return };
        let network = &self.settings.weights.network;
        for _ in 0..WALK_PLIES {
            let value_of = |square| {
                (square, -network.evaluate_board(self.settings.cpu, board.play(square)).value)
            };
            let example = Example { board, values: squares(board.moves()).map(value_of).collect() };
            let noisy =
                |&(square, value): &(Square, i32)| (value + rng.random_range(0..NOISE), square);
            let Some((_, square)) = example.values.iter().map(noisy).max() else { return };
            visit(&example);
            board = board.play(square);
        }
    }
}

/// How many discs the ranker's first choice is worth less than the best move.
fn loss(ranker: &Ranker, example: &Example) -> f64 {
    let parent = ParentInputs::new(example.board);
    let merit = |square| ranker.merit(&parent.of_move(Portable, square), example.board.empties());
    let chosen = example.values.iter().max_by_key(|&&(square, _)| merit(square));
    let best = example.values.iter().max_by_key(|&&(_, value)| value);
    let hundredths = best.zip(chosen).map_or(0, |(best, chosen)| best.1 - chosen.1);
    f64::from(hundredths) / f64::from(DISC)
}

fn roots(games: &[PathBuf]) -> Result<Vec<Board>> {
    let mut roots = Vec::new();
    for_each_game(games, |game| {
        let boards = game.boards()?.into_iter().map(|(board, _)| board);
        roots.extend(boards.filter(|board| board.empties() >= FEWEST_EMPTIES));
        Ok(())
    })?;
    ensure!(
        !roots.is_empty(),
        "the games label no position with {FEWEST_EMPTIES} empty squares or more"
    );
    Ok(roots)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
    use crate::games::othello::testing::random_positions;
    use crate::pvs::tests::frozen;

    #[test]
    fn a_fit_chooses_better_moves_and_is_the_same_on_every_path() {
        let roots: Vec<Board> =
            random_positions(47, 500, 12..=56).iter().map(|at| at.board).collect();
        let fit = |cpu, walks| {
            let settings = Settings { cpu, ..frozen() };
            RankerTraining { settings, walks, seed: 0, progress: &() }.fit(&roots).unwrap()
        };
        let fitted = fit(Cpu::Portable, 2000);
        assert!(fitted.mean_loss < 0.5 * fit(Cpu::fastest(), 0).mean_loss);
        assert!(fitted.file == fit(Cpu::fastest(), 2000).file);
    }
}
