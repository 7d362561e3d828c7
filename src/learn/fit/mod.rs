//! Fits the evaluation to labelled positions. One thread and one seed give one result.

mod head;
mod model;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;

use model::Model;

use super::games::{Sample, for_each_game};
use crate::cpu::{Cpu, with_token};
use crate::pvs::eval::Network;
use crate::random;
use crate::search::DISC;
use crate::weights::{self, Format};

const CHECKPOINT: Format = Format { name: "training checkpoint", tag: *b"CKPT", version: 1 };
/// One game in this many is held out.
const HELD_OUT_EVERY: usize = 100;
/// Samples between two reports of progress.
const CHUNK: usize = 1 << 17;

#[derive(Default)]
pub struct Dataset {
    pub games: usize,
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

impl Dataset {
    pub fn load(paths: &[PathBuf], backup: f32) -> Result<Self> {
        let mut data = Self::default();
        for_each_game(paths, |game| {
            data.games += 1;
            let held_out = data.games.is_multiple_of(HELD_OUT_EVERY);
            let samples = if held_out { &mut data.held_out } else { &mut data.training };
            samples.extend(game.samples(backup)?);
            Ok(())
        })?;
        ensure!(!data.training.is_empty(), "there are no games to train on");
        Ok(data)
    }

    /// The held-out mean absolute error in discs, for 1 to 10 empty squares, 11 to 20, and so on.
    pub fn errors_by_phase(&self, network: &Network) -> [Option<f64>; 6] {
        let mut sums = [(0.0, 0.0); 6];
        for &Sample { board, value } in &self.held_out {
            let (sum, count) = &mut sums[(board.empties() as usize - 1) / 10];
            *sum += f64::from((network.evaluate_board(board) - i32::from(value)).abs());
            *count += f64::from(DISC);
        }
        sums.map(|(sum, count)| (count > 0.0).then(|| sum / count))
    }
}

pub struct Training {
    pub epochs: u64,
    pub seed: u64,
    /// Keeps only this many pattern rows, the most used, for a small file.
    pub rows: Option<usize>,
    pub cpu: Cpu,
}

impl Training {
    /// Saves `checkpoint` after each epoch, and goes on from it if it belongs to this very run.
    /// `advance` is told of the samples done.
    pub fn run(
        &self,
        samples: &mut [Sample],
        checkpoint: &Path,
        mut advance: impl FnMut(u64),
    ) -> Result<Network> {
        let identity = self.identity(samples);
        let mut model = Model::new(self.seed)?;
        if let Some(rows) = self.rows {
            model.keep_most_used(samples, rows);
        }
        let mut finished = 0;
        if checkpoint.exists() {
            finished = weights::load(checkpoint, |file| {
                let mut payload = CHECKPOINT.open(file)?;
                ensure!(payload.array()? == identity, "it belongs to another run; delete it");
                let finished = payload.u64()?;
                model.restore(&mut payload).map(|()| finished)
            })?;
        }

        let all = (self.epochs * samples.len() as u64) as f64;
        for epoch in 0..self.epochs {
            // Finished epochs are shuffled too, as each order builds on the one before.
            let mut rng = random::stream(self.seed, epoch + 1);
            samples.shuffle(&mut rng);
            if epoch < finished {
                advance(samples.len() as u64);
                continue;
            }
            for (index, chunk) in samples.chunks(CHUNK).enumerate() {
                let done = epoch as usize * samples.len() + index * CHUNK;
                let rate = (1.0 - done as f64 / all) as f32;
                with_token!(self.cpu, token => model.learn(token, chunk, rate, &mut rng));
                advance(chunk.len() as u64);
            }
            let mut payload = [identity.as_slice(), &(epoch + 1).to_le_bytes()].concat();
            model.store(&mut payload);
            CHECKPOINT.save(checkpoint, &payload)?;
        }
        model.quantised()
    }

    fn identity(&self, samples: &[Sample]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(format!("{} {} {:?}", self.epochs, self.seed, self.rows).as_bytes());
        for &Sample { board, value } in samples {
            hasher.update(&(board.own ^ board.other.rotate_left(1) ^ value as u64).to_le_bytes());
        }
        hasher.finalize().to_le_bytes()
    }
}
