//! A match's openings from a file.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;

use crate::games::{Game, Playable};
use crate::random;
use crate::records::{Reader, Unsupported};

/// The distinct unfinished games and positions of a file, shuffled by the seed.
///
/// Openings that reach the same position are one opening, in any orientation and with either colour
/// to move. Engines would play the same games from them, which would make a result look surer than
/// it is.
pub struct List<G> {
    pub openings: Vec<G>,
    /// How many of the file's openings were left out as the same as an earlier one.
    pub repeats: usize,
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
        let mut repeats = 0;
        let mut checksum = crc32fast::Hasher::new();
        for entry in file {
            let game = match entry.into_record() {
                Err(cause) if cause.is::<Unsupported>() => continue,
                record => record?.history,
            };
            let board = game.current().past_pass().board;
            if board.is_over() {
                continue;
            }
            if seen.insert(board.canonical()) {
                checksum.update(game.notation().as_bytes());
                openings.push((othello.own_game)(game));
            } else {
                repeats += 1;
            }
        }
        ensure!(!openings.is_empty(), "{name} has no unfinished game to start from");
        openings.shuffle(&mut random::stream(seed, 0));
        let id = format!("{} openings, checksum {:08x}", openings.len(), checksum.finalize());
        Ok(Self { openings, repeats, id })
    }
}
