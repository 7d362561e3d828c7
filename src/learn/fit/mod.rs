//! Fits the evaluation to labelled positions. The result depends on the games and the seed alone.

mod dataset;
mod head;
mod model;
mod rounding;
mod segment;
pub mod vector;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

pub use dataset::Dataset;
use model::{BATCH, Model};
use segment::samples_in;

use crate::container::{self, Format};
use crate::cpu::{Cpu, with_token};
use crate::pvs::Weights;
use crate::pvs::eval::Network;
use crate::{files, random};

const CHECKPOINT: Format = Format { name: "training checkpoint", tag: *b"CKPT", version: 2 };
/// Segments between two reports of progress, and two rounds of weight decay.
const CHUNK: usize = 512 * BATCH;
/// The rate rises over this share of the samples, while AdaGrad knows little of the gradients.
const WARM_UP: f64 = 0.02;

pub struct Training {
    pub epochs: u64,
    pub seed: u64,
    /// Weights to go on from.
    pub start: Option<Arc<Weights>>,
    /// Scales every step.
    pub rate: f64,
    /// Keeps only this many rows, the most used, for a small file.
    pub rows: Option<usize>,
    pub cpu: Cpu,
}

impl Training {
    /// Saves `checkpoint` after each window, and goes on from it if it belongs to this very run.
    /// `advance` is told of the samples done. It uses the threads of the current `rayon` pool.
    pub fn run(
        &self,
        data: &Dataset,
        checkpoint: &Path,
        mut advance: impl FnMut(u64),
    ) -> Result<Network> {
        let identity = self.identity(data);
        let mut model = match &self.start {
            Some(weights) => Model::of_network(&weights.network, self.seed)?,
            None => Model::new(self.seed)?,
        };
        let mut saved = 0;
        if checkpoint.exists() {
            saved = container::load(checkpoint, |file| {
                let mut payload = CHECKPOINT.open(file)?;
                ensure!(payload.array()? == identity, "it belongs to another run; delete it");
                let saved = payload.u64()? as usize;
                model.restore(&mut payload).map(|()| saved)
            })?;
        }
        advance(saved as u64);

        let all = self.epochs as f64 * data.samples() as f64;
        let mut done = 0;
        let epoch = |epoch| data.windows(&mut random::stream(self.seed, epoch));
        for window in (1..=self.epochs).flat_map(epoch) {
            if done < saved {
                done += window.samples();
                continue;
            }
            let segments = window.read()?;
            if done == 0
                && let Some(rows) = self.rows
            {
                model.keep_most_used(&segments, rows);
            }
            for chunk in segments.chunks(CHUNK) {
                let rate = |more: usize| {
                    let progress = (done + more) as f64 / all;
                    (self.rate * (1.0 - progress).min(progress / WARM_UP)) as f32
                };
                with_token!(self.cpu, token => model.learn(token, chunk, rate));
                let samples = samples_in(chunk);
                done += samples;
                advance(samples as u64);
            }
            let mut payload = [identity.as_slice(), &(done as u64).to_le_bytes()].concat();
            model.store(&mut payload);
            files::save(checkpoint, &CHECKPOINT.seal(&payload))?;
        }
        model.quantised()
    }

    fn identity(&self, data: &Dataset) -> [u8; 4] {
        let Self { epochs, seed, rate, rows, .. } = self;
        let start = self.start.as_ref().map(|weights| weights.id());
        let text = format!("{epochs} {seed} {rate} {rows:?} {start:?} {}", data.id);
        crc32fast::hash(text.as_bytes()).to_le_bytes()
    }
}
