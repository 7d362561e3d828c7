//! Making the solver's guide: examples are gathered with the embedded one, and a new one is fitted.

mod examples;
mod grade;
mod model;

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use examples::{Example, Walk};
use grade::{Grades, grades};
use model::Model;

use super::games::{Sample, for_each_game};
use crate::cpu::{enter, with_token};
use crate::games::othello::Symmetry;
use crate::jobs::{self, Progress};
use crate::pvs::guide::Guide;
use crate::pvs::{Pvs, Settings};
use crate::random;
use crate::search::{DISC, Parameters, StopFlag};

/// Walks start from positions with so many empty squares.
const ROOT_EMPTIES: RangeInclusive<u32> = 16..=26;
/// A walk's probe is up to this many discs from the position's value.
const PROBE_DISTANCE: i32 = 4;
const WALKS_PER_TASK: u64 = 100;
const EPOCHS: usize = 4;
/// The size of the first step, and of the last.
const RATES: (f32, f32) = (0.07, 0.007);
/// One example in so many is kept to judge the guide.
const HELD_OUT: usize = 25;

pub struct GuideTraining<'a> {
    pub settings: Settings,
    pub walks: u64,
    pub seed: u64,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl GuideTraining<'_> {
    /// The guide's file, and how it does on the held-out examples.
    pub fn run(self, games: &[PathBuf]) -> Result<(Vec<u8>, Grades)> {
        let mut examples = self.gather(&roots(games)?)?;
        let held_out = examples.split_off(examples.len() - examples.len() / HELD_OUT);
        let file = self.fit(&mut examples).encode();
        let grades = grades(&Guide::decode(&file)?, &held_out);
        Ok((file, grades))
    }

    fn gather(&self, roots: &[Sample]) -> Result<Vec<Example>> {
        self.progress.begin(self.walks, "walks");
        let firsts = (0..self.walks).step_by(WALKS_PER_TASK as usize);
        let tasks = firsts.map(|first| first..self.walks.min(first + WALKS_PER_TASK));
        // A walk's choices are not worth a search each.
        let parameters =
            Parameters { solving_static: 64, foresight_size: 64, ..self.settings.parameters };
        let worker =
            || Pvs::new(Settings { hash_mebibytes: 1, parameters, ..self.settings.clone() });
        let work = |pvs: &mut Pvs, walks: Range<u64>, _: &StopFlag| {
            let rng = random::stream(self.seed, 1 + walks.start);
            let mut walk = Walk { pvs, rng, examples: Vec::new() };
            for _ in walks {
                let Some(root) = roots.choose(&mut walk.rng) else { break };
                let value = i32::from(root.value) / DISC;
                let probe = (value + walk.rng.random_range(-PROBE_DISTANCE..PROBE_DISTANCE)) | 1;
                match probe.clamp(-63, 63) {
                    probe if probe <= value => walk.prove(root.board, probe),
                    probe => walk.defend(root.board, probe),
                }
                self.progress.advance(1);
            }
            Ok(walk.examples)
        };
        let mut examples = Vec::new();
        jobs::in_order(self.jobs, tasks, worker, work, |found| {
            examples.extend(found);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(examples)
    }

    fn fit(&self, examples: &mut [Example]) -> Model {
        let mut rng = random::stream(self.seed, 0);
        let mut model = Model::new(&mut rng);
        let steps = EPOCHS * examples.len();
        self.progress.begin(EPOCHS as u64, "epochs");
        for epoch in 0..EPOCHS {
            examples.shuffle(&mut rng);
            for (step, example) in (epoch * examples.len()..).zip(&*examples) {
                let rate = RATES.0 + (RATES.1 - RATES.0) * step as f32 / steps as f32;
                let model = &mut model;
                let symmetry = Symmetry::nth(rng.random_range(0..8));
                with_token!(self.settings.cpu, token => {
                    enter!(token, model.learn(token, example, symmetry, rate));
                });
            }
            self.progress.advance(1);
        }
        model
    }
}

fn roots(games: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut roots = Vec::new();
    for_each_game(games, |game| {
        let suits = |sample: &Sample| ROOT_EMPTIES.contains(&{ sample.board }.empties());
        roots.extend(game.samples(0.0)?.into_iter().filter(suits));
        Ok(())
    })?;
    let (fewest, most) = ROOT_EMPTIES.into_inner();
    ensure!(!roots.is_empty(), "the games label no position with {fewest} to {most} empty squares");
    Ok(roots)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
    use crate::games::othello::testing::random_positions;
    use crate::pvs::tests::frozen;

    #[test]
    fn a_fit_orders_unseen_lessons_better_and_is_the_same_on_every_path() {
        let pvs = &mut Pvs::new(frozen()).unwrap();
        let mut walk = Walk { pvs, rng: random::stream(1, 0), examples: Vec::new() };
        for position in random_positions(1, 1500, 11..=12) {
            let probe = (walk.pvs.estimate(position.board) / DISC) | 1;
            walk.prove(position.board, probe);
        }
        let unseen = walk.examples.split_off(walk.examples.len() * 3 / 4);
        let fit = |cpu, examples: &[Example]| {
            let settings = Settings { cpu, ..frozen() };
            let training = GuideTraining { settings, walks: 0, seed: 0, jobs: 1, progress: &() };
            training.fit(&mut examples.to_vec()).encode()
        };
        let ratio = |file: &[u8]| {
            let grades = grades(&Guide::decode(file).unwrap(), &unseen);
            grades.values().map(|grade| grade.ratio()).sum::<f64>() / grades.len() as f64
        };
        let fitted = fit(Cpu::Portable, &walk.examples);
        assert!(ratio(&fitted) < 0.7 * ratio(&fit(Cpu::Portable, &[])));
        assert!(fitted == fit(Cpu::fastest(), &walk.examples));
    }
}
