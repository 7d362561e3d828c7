//! Openings. Each depends on the seed and the pair's number alone.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::engine::options::Options;
use crate::games::othello::History;
use crate::games::{Game, Playable};
use crate::pvs::Pvs;
use crate::random::{self, Rng};
use crate::records::{Reader, Unsupported};
use crate::search::Query;
use crate::search::{DISC, Limits};

/// There are millions of balanced openings this long, so even a long match hardly repeats one.
const PLIES: usize = 12;
const JUDGING_DEPTH: u32 = 4;
const BALANCE: i32 = 2 * DISC;

/// Makes random openings: a deal, or moves of Othello that the embedded weights call level.
pub struct Opener(Pvs);

impl Opener {
    pub fn new() -> Result<Self> {
        Pvs::new(Options { hash: 1, ..Options::default() }.settings()?).map(Self)
    }

    pub fn generate<G: Game>(&mut self, rng: &mut Rng) -> G {
        match G::State::OTHELLO {
            Some(othello) => (othello.own_game)(self.balanced(rng)),
            None => G::begin(rng.random::<u64>() >> 1),
        }
    }

    fn balanced(&mut self, rng: &mut Rng) -> History {
        loop {
            let mut game = History::default();
            while let Some(&chosen) =
                game.legal_moves().choose(rng).filter(|_| game.plies().len() < PLIES)
            {
                game.push(chosen);
            }
            let board = game.current().board;
            // The static value turns most candidates away for nothing.
            if self.0.estimate(board).abs() <= BALANCE {
                self.0.clear();
                let judged = self.0.answer(&Query::new(board, Limits::to_depth(JUDGING_DEPTH)));
                if judged.score().value().abs() <= BALANCE {
                    return game;
                }
            }
        }
    }
}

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
        Ok(Self {
            id: format!("{} openings, checksum {:08x}", openings.len(), checksum.finalize()),
            openings,
        })
    }
}
