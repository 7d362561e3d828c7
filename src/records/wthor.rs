//! WTHOR, the binary archive of the Fédération Française d'Othello.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Ending, Record, require_size_8};
use crate::files::folder_of;
use crate::games::othello::{Move, Square};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const PLAYER_BYTES: usize = 20;
const EVENT_BYTES: usize = 26;
/// A game refers to a name by 16 bits, so no file of names needs more.
const MAX_NAMES_BYTES: u64 = (HEADER_BYTES + (EVENT_BYTES << 16)) as u64;

pub struct Archive {
    input: Box<dyn Read + Send>,
    games_left: u32,
    year: u16,
    /// From how many empty squares the perfect-play scores count.
    perfect_from: u32,
    players: Vec<String>,
    events: Vec<String>,
}

impl Archive {
    /// A file begins with the century and the year in which it was made, as no text does.
    pub fn recognises(start: &[u8]) -> bool {
        matches!(start, [19 | 20, 0..=99, ..])
    }

    /// Players and events go by their numbers until they are given names.
    pub fn new(mut input: Box<dyn Read + Send>) -> Result<Self> {
        let mut header = [0; HEADER_BYTES];
        input.read_exact(&mut header).context("the WTHOR header is cut short")?;
        let games_left = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        ensure!(
            games_left > 0 || header[8..10] == [0, 0],
            "this WTHOR file holds names; give the .wtb file beside it"
        );
        ensure!(header[13] != 1, "WTHOR solitaire files are not supported");
        if header[12] != 0 {
            require_size_8(&header[12].to_string())?;
        }
        Ok(Self {
            input,
            games_left,
            year: u16::from_le_bytes([header[10], header[11]]),
            perfect_from: if header[14] == 0 { 22 } else { header[14].into() },
            players: Vec::new(),
            events: Vec::new(),
        })
    }

    /// Takes the names from the bytes of a `.jou` and a `.trn` file. Either may be empty.
    pub fn set_names(&mut self, players: &[u8], events: &[u8]) {
        self.players = names(players, PLAYER_BYTES);
        self.events = names(events, EVENT_BYTES);
    }

    /// Takes them from the files beside the archive at `path`, as far as those are there.
    pub fn find_names(&mut self, path: &Path) {
        let read = |extension| {
            let mut bytes = Vec::new();
            let file = fs::File::open(beside(path, extension)?).ok()?;
            file.take(MAX_NAMES_BYTES).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        };
        self.set_names(&read("jou").unwrap_or_default(), &read("trn").unwrap_or_default());
    }

    fn decode(&self, game: &[u8; GAME_BYTES]) -> Result<Record> {
        let name = |names: &[String], at: usize, kind| {
            let index = usize::from(u16::from_le_bytes([game[at], game[at + 1]]));
            names.get(index).cloned().unwrap_or_else(|| format!("{kind} {index}"))
        };
        let margin = |black_discs: u8| 2 * i32::from(black_discs) - 64;
        let mut record = Record {
            event: name(&self.events, 0, "event"),
            players: [2, 4].map(|at| name(&self.players, at, "player")),
            date: self.year.to_string(),
            perfect_play: Some((margin(game[7]), self.perfect_from)),
            ..Record::default()
        };
        record.history.reserve_game();
        let played = game[8..].iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
        for &code in &game[8..8 + played] {
            let square = Square::at((code % 10).wrapping_sub(1), (code / 10).wrapping_sub(1));
            record.play(
                None,
                square.map(Move::Place).with_context(|| format!("{code} is not a square")),
            )?;
        }
        record.state(Some(Ending::by_margin(margin(game[6]))))?;
        Ok(record)
    }
}

impl Iterator for Archive {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        let missing = self.games_left;
        self.games_left = missing.checked_sub(1)?;
        let mut game = [0; GAME_BYTES];
        let read = self.input.read_exact(&mut game).inspect_err(|_| self.games_left = 0);
        let read =
            read.with_context(|| format!("the file is cut short: {missing} games are missing"));
        Some(read.and_then(|()| self.decode(&game)))
    }
}

/// The files of names that `path` would be read with, if it is an archive.
pub fn companions(path: &Path) -> impl Iterator<Item = PathBuf> {
    let mut start = [0; 2];
    let is_archive = path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && Archive::recognises(&start);
    ["jou", "trn"]
        .into_iter()
        .filter(move |_| is_archive)
        .filter_map(|extension| beside(path, extension))
}

fn beside(archive: &Path, extension: &str) -> Option<PathBuf> {
    let files = fs::read_dir(folder_of(archive)).ok()?.flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension))).min()
}

/// The Latin-1 names in a file that has `width` bytes for each.
fn names(file: &[u8], width: usize) -> Vec<String> {
    let name = |bytes: &[u8]| {
        let name: String =
            bytes.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
        name.trim().to_owned()
    };
    file.get(HEADER_BYTES..).unwrap_or_default().chunks_exact(width).map(name).collect()
}
