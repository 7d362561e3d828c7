//! From a teacher to a network that has learned by self-play. A folder holds all of its state.
//!
//! `games-000` has the teacher's games and `network-000.safetensors` learned from them. Each later
//! generation plays `games-N` with the network before it, and fits `network-N.safetensors`.

use std::path::PathBuf;

use anyhow::Result;
use rand::RngExt;

use super::fit::{Losses, Schedule, Start, fit};
use super::play::{SelfPlaySettings, SelfPlayer};
use super::rows::Rows;
use crate::cpu::Cpu;
use crate::games::Playable;
use crate::jobs::{Progress, Shard};
use crate::learn::batch::Order;
use crate::puct::network::NetworkSource;
use crate::puct::{AnyEvaluator, Settings};
use crate::{files, random};

/// The first network sees each of the teacher's rows this often, on average.
const TEACHER_USES: f64 = 2.0;
const TEACHER_RATE: f64 = 0.003;

pub struct Pipeline {
    pub folder: PathBuf,
    pub teacher_games: u64,
    pub widths: Vec<usize>,
    /// In each generation.
    pub games: u64,
    pub recipe: SelfPlaySettings,
    /// How many of the latest generations a fit draws its rows from.
    pub window: u32,
    /// How often a row is drawn over its whole stay in the window, on average.
    pub uses: f64,
    pub rate: f64,
    pub teacher_share: f64,
    pub settings: Settings,
    pub cpu: Cpu,
    pub seed: u64,
    pub jobs: usize,
}

impl Pipeline {
    pub fn network(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("network-{generation:03}.safetensors"))
    }

    fn games(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("games-{generation:03}"))
    }

    /// Plays what is missing of a generation's games, and fits its network.
    pub fn advance<S: Playable>(
        &self,
        generation: u32,
        progress: &dyn Progress,
    ) -> Result<Option<Losses>> {
        let seed = random::stream(self.seed, generation.into()).random::<u32>().into();
        let folder = &self.games(generation);
        let order =
            |games| Order { folder, seed, games, shard: Shard::WHOLE, jobs: self.jobs, progress };
        let (matrices, losses) = match generation.checked_sub(1) {
            None => {
                SelfPlayer::<S>::Teacher.fill(order(self.teacher_games))?;
                let rows = Rows::<S>::load(&[self.games(0)])?;
                let samples = (TEACHER_USES * rows.training.len() as f64) as u64;
                let schedule = Schedule { samples, rate: TEACHER_RATE, teacher_share: 0.0, seed };
                fit(Start::Fresh(S::LAYOUT, self.widths.clone()), &rows, &rows, schedule, progress)?
            }
            Some(previous) => {
                let Self { settings, cpu, recipe, rate, teacher_share, .. } = *self;
                let source = NetworkSource::File(self.network(previous));
                let evaluator = AnyEvaluator::network(source.load()?, cpu);
                let self_player = SelfPlayer::<S>::Search { evaluator, settings, recipe };
                self_player.fill(order(self.games))?;
                // Early networks change fast, and their games are soon out of date.
                let window = self.window.min(generation.div_ceil(2));
                let recent: Vec<PathBuf> =
                    (generation + 1 - window..=generation).map(|g| self.games(g)).collect();
                let own = Rows::<S>::load(&recent)?;
                let teacher = Rows::load(&[self.games(0)][..usize::from(teacher_share > 0.0)])?;
                let new_rows = own.training.len() as f64 * self.games as f64 / own.games as f64;
                let schedule =
                    Schedule { samples: (self.uses * new_rows) as u64, rate, teacher_share, seed };
                fit(Start::From(source.matrices::<S>()?), &own, &teacher, schedule, progress)?
            }
        };
        files::save(&self.network(generation), &matrices.encode::<S>()?)?;
        Ok(losses)
    }
}
