//! Openings. Each depends on the seed and the pair's number alone.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::engine::options::Options;
use crate::games::Game;
use crate::games::othello::History;
use crate::games::splendor::Table;
use crate::pvs::{Pvs, Query};
use crate::random::{self, Rng};
use crate::records::{Reader, Unsupported};
use crate::search::{DISC, Limits};

/// There are millions of balanced openings this long, so even a long match hardly repeats one.
const PLIES: usize = 12;
const JUDGING_DEPTH: u32 = 4;
const BALANCE: i32 = 2 * DISC;

pub type Opener<G> = Box<dyn FnMut(&mut Rng) -> G>;

/// A game that matches can be played in.
pub trait Opens: Game + 'static {
    /// Makes random openings.
    fn opener() -> Result<Opener<Self>>;

    /// The openings of a file.
    fn list(path: &Path, seed: u64) -> Result<List<Self>>;
}

impl Opens for History {
    fn opener() -> Result<Opener<Self>> {
        let mut generator = Generator::new()?;
        Ok(Box::new(move |rng| generator.generate(rng)))
    }

    fn list(path: &Path, seed: u64) -> Result<List<Self>> {
        List::load(path, seed)
    }
}

/// An opening is a deal.
impl Opens for Table {
    fn opener() -> Result<Opener<Self>> {
        Ok(Box::new(|rng| Self::dealt(rng.random::<u64>() >> 1)))
    }

    fn list(_: &Path, _: u64) -> Result<List<Self>> {
        bail!("Splendor has no openings file; each pair is dealt from the seed")
    }
}

/// Makes random Othello openings that the embedded weights call level.
pub struct Generator(Pvs);

impl Generator {
    pub fn new() -> Result<Self> {
        Pvs::new(Options { hash: 1, ..Options::default() }.settings()?).map(Self)
    }

    pub fn generate(&mut self, rng: &mut Rng) -> History {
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

impl List<History> {
    fn load(path: &Path, seed: u64) -> Result<Self> {
        let (mut openings, mut seen, mut checksum) =
            (Vec::new(), HashSet::new(), crc32fast::Hasher::new());
        for entry in Reader::open(path)? {
            let game = match entry.into_record() {
                Err(cause) if cause.is::<Unsupported>() => continue,
                record => record?.history,
            };
            if !game.current().board.is_over() && seen.insert(game.current()) {
                checksum.update(game.notation().as_bytes());
                openings.push(game);
            }
        }
        ensure!(!openings.is_empty(), "{} has no unfinished game to start from", path.display());
        openings.shuffle(&mut random::stream(seed, 0));
        Ok(Self {
            id: format!("{} openings, checksum {:08x}", openings.len(), checksum.finalize()),
            openings,
        })
    }
}
