//! Varied games of the engine against itself.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rand::RngExt;

use super::games::{Batch, EXTENSION, Game, Turn};
use crate::games::othello::{Board, Square, squares};
use crate::jobs::{self, Shard};
use crate::pvs::{Pvs, Query, Settings};
use crate::random::{self, Rng};
use crate::search::{DISC, Limits};

const GAMES_PER_FILE: u64 = 1000;
/// Every game opens with a number of exploring moves from this range.
const OPENING_TURNS: Range<usize> = 4..14;
/// The chance of a later exploring move when behind, and when ahead. The gap keeps games close.
const EXPLORING_CHANCE: [f64; 2] = [0.04, 0.14];
/// An exploring move is the best after adding noise up to one of these.
const NOISE: [i32; 4] = [6 * DISC, 12 * DISC, 24 * DISC, 200 * DISC];

pub struct SelfPlay {
    pub settings: Settings,
    pub limits: Limits,
    pub seed: u64,
}

impl SelfPlay {
    /// Plays the shard's part of the first `games` games into `folder`, skipping finished files.
    /// `advance` is told the number of games in each file, as that is done or found.
    pub fn run(
        &self,
        folder: &Path,
        games: u64,
        shard: Shard,
        jobs: usize,
        mut advance: impl FnMut(u64),
    ) -> Result<()> {
        let complete = |pvs: &mut Pvs, numbers: Range<u64>, _: &_| {
            let path = self.file(folder, numbers.start);
            let fresh = || Ok(Batch { origin: self.origin(), games: Vec::new() });
            let mut batch = if path.exists() { Batch::load(&path) } else { fresh() }?;
            ensure!(
                batch.origin == self.origin(),
                "{} was played with other settings ({}); use another folder or seed",
                path.display(),
                batch.origin
            );
            let missing = numbers.start + batch.games.len() as u64..numbers.end;
            if !missing.is_empty() {
                batch.games.extend(missing.map(|number| self.play(pvs, number)));
                batch.save(&path)?;
            }
            Ok(numbers.end - numbers.start)
        };
        let worker = || Pvs::new(self.settings.clone());
        jobs::in_order(jobs, Self::batches(games, shard), worker, complete, |count| {
            advance(count);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The game numbers of each of the shard's files.
    pub fn batches(games: u64, shard: Shard) -> impl Iterator<Item = Range<u64>> {
        let files = (0..games.div_ceil(GAMES_PER_FILE)).filter(move |&file| shard.takes(file + 1));
        files.map(move |file| file * GAMES_PER_FILE..games.min((file + 1) * GAMES_PER_FILE))
    }

    fn file(&self, folder: &Path, first_game: u64) -> PathBuf {
        folder.join(format!("{}-{:06}.{EXTENSION}", self.seed, first_game / GAMES_PER_FILE))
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
    pub fn play(&self, pvs: &mut Pvs, number: u64) -> Game {
        pvs.clear();
        let mut rng = random::stream(self.seed, number);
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
