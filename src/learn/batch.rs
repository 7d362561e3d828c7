//! Self-play games on disk: numbered files in a folder, which a later run or another shard completes.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::container::{self, Format, Payload};
use crate::files::{Draft, IfBusy};
use crate::jobs::{self, Progress, Shard};

/// A kind of game that is kept in batches.
pub trait Stored: Sized {
    const FORMAT: Format;
    const EXTENSION: &str;
    const GAMES_PER_FILE: u64;
    /// The game's name, in a format that serves several.
    const GAME: Option<&str>;

    fn write(&self, payload: &mut Vec<u8>);

    fn read(payload: &mut Payload) -> Result<Self>;
}

/// The content of one file.
#[derive(Debug, PartialEq)]
pub struct Batch<G> {
    /// The settings that played the games.
    pub origin: String,
    pub games: Vec<G>,
}

impl<G: Stored> Batch<G> {
    /// Any name of the game, the origin, and then the games.
    pub fn encode(&self) -> Vec<u8> {
        let mut payload = Vec::new();
        G::GAME.into_iter().for_each(|name| container::append_text(&mut payload, name));
        container::append_text(&mut payload, &self.origin);
        self.games.iter().for_each(|game| game.write(&mut payload));
        G::FORMAT.seal(&payload)
    }

    pub fn load(path: &Path) -> Result<Self> {
        container::load(path, |file| {
            let mut payload = G::FORMAT.open(file)?;
            if let Some(wanted) = G::GAME {
                let found = payload.text()?;
                ensure!(found == wanted, "these are games of {found:.20}, not of {wanted}");
            }
            let origin = payload.text()?;
            let mut games = Vec::new();
            while !payload.is_empty() {
                let number = games.len() + 1;
                games.push(G::read(&mut payload).with_context(|| format!("game {number}"))?);
            }
            Ok(Self { origin, games })
        })
    }
}

/// The shard's part of the first `games` games of a seed.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub folder: &'a Path,
    pub seed: u64,
    pub games: u64,
    pub shard: Shard,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl Order<'_> {
    /// Plays, by number, the games that are not there yet. Gives the size of the whole part.
    pub fn fill<G: Stored, Worker>(
        self,
        origin: &str,
        worker: impl Fn() -> Result<Worker> + Sync,
        play: impl Fn(&mut Worker, u64) -> Result<G> + Sync,
    ) -> Result<u64> {
        let size = G::GAMES_PER_FILE;
        let Self { games, shard, .. } = self;
        let files = (0..games.div_ceil(size)).filter(move |&file| shard.takes(file + 1));
        let files = files.map(move |file| file * size..games.min((file + 1) * size));
        let total = files.clone().map(|numbers| numbers.end - numbers.start).sum();
        self.progress.begin(total, "games");
        let complete = |worker: &mut Worker, numbers: Range<u64>, _: &_| {
            self.complete_file(origin, numbers, |number| play(worker, number))
        };
        jobs::in_order(self.jobs, files, worker, complete, |()| Ok(ControlFlow::Continue(())))?;
        Ok(total)
    }

    /// Adds the missing games to the one file that holds these `numbers`.
    fn complete_file<G: Stored>(
        self,
        origin: &str,
        numbers: Range<u64>,
        mut play: impl FnMut(u64) -> Result<G>,
    ) -> Result<()> {
        let file_number = numbers.start / G::GAMES_PER_FILE;
        let path = self.folder.join(format!("{}-{file_number:06}.{}", self.seed, G::EXTENSION));
        // Another run that wants this file waits, and then finds these games or refuses them.
        let draft = Draft::new(&path, IfBusy::Wait)?;
        let mut batch = if path.exists() {
            Batch::load(&path)?
        } else {
            Batch { origin: origin.to_owned(), games: Vec::new() }
        };
        ensure!(
            batch.origin == origin,
            "{} was played with other settings ({}); use another folder or seed",
            path.display(),
            batch.origin
        );
        let first_missing = (numbers.start + batch.games.len() as u64).min(numbers.end);
        self.progress.advance(first_missing - numbers.start);
        if first_missing == numbers.end {
            return Ok(());
        }
        for number in first_missing..numbers.end {
            batch.games.push(play(number)?);
            self.progress.advance(1);
        }
        draft.commit(&batch.encode())
    }
}
