//! Self-play files as a stream of shuffled segments, of which only a window is in memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::segment::{Segment, samples_in, segments};
use crate::files;
use crate::games::othello::Symmetry;
use crate::learn::batch::{Batch, Stored};
use crate::learn::games::{Game, Sample};
use crate::random::{self, Rng};

/// One game in this many is held out.
const HELD_OUT_EVERY: usize = 100;
/// The files whose segments are shuffled together: about 300 MB of them.
const WINDOW_FILES: usize = 256;

/// One file of games.
struct GamesFile {
    path: PathBuf,
    /// How many of its samples are for training.
    samples: usize,
}

pub struct Dataset {
    files: Vec<GamesFile>,
    /// The share of a label that comes from the next one.
    backup: f32,
    pub games: usize,
    pub held_out: Vec<Sample>,
    /// Names the files' content and `backup`.
    pub id: u32,
}

impl Dataset {
    /// Reads every file once, so that a damaged one is found before the work.
    pub fn open(paths: &[PathBuf], backup: f32) -> Result<Self> {
        let scan = |path: PathBuf| {
            let content = FileSamples::read(&path, backup)?;
            let checksum = files::checksum(&path)?;
            let file = GamesFile { path, samples: samples_in(&content.training) };
            Ok((file, content.games, content.held_out, checksum))
        };
        let files = files::with_extension(paths, Game::EXTENSION)?;
        let scanned: Vec<Result<_>> = files.into_par_iter().map(scan).collect();

        let mut data = Self { files: Vec::new(), backup, games: 0, held_out: Vec::new(), id: 0 };
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&backup.to_le_bytes());
        for file in scanned {
            let (file, games, held_out, checksum) = file?;
            data.files.push(file);
            data.games += games;
            data.held_out.extend(held_out);
            hasher.update(checksum.as_bytes());
        }
        data.id = hasher.finalize();
        ensure!(data.samples() > 0, "there are no games to train on");
        Ok(data)
    }

    /// How many an epoch has.
    pub fn samples(&self) -> usize {
        self.files.iter().map(|file| file.samples).sum()
    }

    /// The files of one epoch, in windows of about equal size.
    pub fn windows(&self, rng: &mut Rng) -> Vec<Window<'_>> {
        let mut files: Vec<&GamesFile> = self.files.iter().collect();
        files.shuffle(rng);
        let size = files.len().div_ceil(files.len().div_ceil(WINDOW_FILES));
        let window =
            |files: &[_]| Window { files: files.to_vec(), backup: self.backup, seed: rng.random() };
        files.chunks(size).map(window).collect()
    }
}

pub struct Window<'a> {
    files: Vec<&'a GamesFile>,
    backup: f32,
    seed: u64,
}

impl Window<'_> {
    pub fn samples(&self) -> usize {
        self.files.iter().map(|file| file.samples).sum()
    }

    /// Rotations share their rows, so mirroring half of the segments completes the symmetries.
    pub fn read(&self) -> Result<Vec<Segment>> {
        let read = |file: &&GamesFile| Ok(FileSamples::read(&file.path, self.backup)?.training);
        let by_file: Vec<Vec<Segment>> = self.files.par_iter().map(read).collect::<Result<_>>()?;
        let mut segments = by_file.concat();
        ensure!(samples_in(&segments) == self.samples(), "the games have changed during the fit");
        segments.shuffle(&mut random::stream(self.seed, 0));
        for sample in segments.iter_mut().step_by(2).flatten() {
            sample.board = { sample.board }.transformed(Symmetry::MIRROR);
        }
        Ok(segments)
    }
}

#[derive(Default)]
struct FileSamples {
    games: usize,
    training: Vec<Segment>,
    held_out: Vec<Sample>,
}

impl FileSamples {
    fn read(path: &Path, backup: f32) -> Result<Self> {
        let mut content = Self::default();
        for game in Batch::<Game>::load(path)?.games {
            content.games += 1;
            let place = || format!("{}: game {}", path.display(), content.games);
            let samples = game.samples(backup).with_context(place)?;
            if content.games.is_multiple_of(HELD_OUT_EVERY) {
                content.held_out.extend(samples);
            } else {
                content.training.extend(segments(&samples));
            }
        }
        Ok(content)
    }
}
