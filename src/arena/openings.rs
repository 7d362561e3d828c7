//! A match's openings from a file.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;

use crate::games::{Game, Playable};
use crate::random;
use crate::records::{Reader, Unsupported};

/// The distinct unfinished games and positions of a file, shuffled by the seed.
pub struct List<G> {
    pub openings: Vec<G>,
    /// Names the content, wherever the file lies.
    pub id: String,
}

impl<G: Game> List<G> {
    pub fn read(file: Reader, seed: u64) -> Result<Self> {
        let othello = G::State::OTHELLO
            .context("Splendor has no openings file; each pair is dealt from the seed")?;
        let name = file.name.clone();
        let mut openings = Vec::new();
        let mut seen = HashSet::new();
        let mut checksum = crc32fast::Hasher::new();
        for entry in file {
            let game = match entry.into_record() {
                Err(cause) if cause.is::<Unsupported>() => continue,
                record => record?.history,
            };
            if !game.current().board.is_over() && seen.insert(game.current()) {
                checksum.update(game.notation().as_bytes());
                openings.push((othello.own_game)(game));
            }
        }
        ensure!(!openings.is_empty(), "{name} has no unfinished game to start from");
        openings.shuffle(&mut random::stream(seed, 0));
        let id = format!("{} openings, checksum {:08x}", openings.len(), checksum.finalize());
        Ok(Self { openings, id })
    }
}
