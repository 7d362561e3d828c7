//! Game files: reading what people and programs save, and writing the text formats.

mod boards;
mod builder;
mod date;
mod decoder;
mod ending;
mod fen;
mod fields;
mod format;
pub mod ggf;
mod json;
mod loose;
mod moves;
mod pgn;
mod properties;
mod reader;
mod sgf;
pub mod study;
mod table;
mod tags;
#[cfg(test)]
mod tests;
mod text_stream;
mod wthor;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use ending::{Cause, Ending};
pub use format::Format;
pub use json::matches;
pub use reader::Reader;
pub use study::{Mark, Node, Study};
pub use tags::Tag;
pub use wthor::companions;

use crate::Error;
use crate::games::othello::{Color, History, Move, Position};

/// A game of Othello. A file's bare position is a game with its own start and no moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Its place in its file, from 1.
    pub number: u64,
    pub(crate) history: History,
    /// Black's name and White's. Unknown ones are empty.
    pub players: [String; 2],
    /// Empty if unknown.
    pub event: String,
    /// As the file has it.
    pub date: String,
    /// The result according to the file, where the board does not give it.
    pub(crate) stated: Option<Ending>,
    /// The exact margins that a problem file gives for the last position, with a move or without.
    pub(crate) answers: Vec<(Option<Move>, i32)>,
    /// What an archive gives as Black's margin under perfect play, and from how many empty squares.
    pub(crate) perfect_play: Option<(i32, u32)>,
    /// The tags that have no field here, in the order of their names.
    pub(crate) other_tags: Vec<Tag>,
    /// The variations and notes, if there are any. [`Self::study`] gives them.
    pub(crate) tree: Option<Arc<Node>>,
    /// Its GGF had times or evaluations beside the moves, which are not kept.
    pub(crate) had_clocks: bool,
    /// The user's own word on [`Self::drawn_moves`].
    pub(crate) drawn: Option<u32>,
    /// Something in the file that was not taken as it stands, for telling the user.
    pub(crate) doubt: Option<String>,
}

impl Record {
    pub(crate) fn new(history: History) -> Self {
        Self { history, ..Self::default() }
    }

    /// A game of these moves from the start, as [`Position::from_moves`] takes them.
    pub fn from_moves(moves: &str) -> Result<Self, Error> {
        let mut record = Self { number: 1, ..Self::default() };
        let played = moves::play(&mut record, &text_stream::narrowed(moves));
        played.map(|()| record).map_err(|cause| Error::classify(Error::IllegalMove, cause))
    }

    /// The moves in lower case, without passes: `f5d6c3`.
    pub fn transcript(&self) -> String {
        self.history.transcript()
    }

    /// The start, and the position after each move and each pass.
    pub fn positions(&self) -> Vec<Position> {
        self.history.positions().collect()
    }

    /// Black's margin, if the game is over or its file gives one. A game that was lost on time or
    /// resigned may have a [`Self::winner`] and no margin.
    pub fn result(&self) -> Option<i32> {
        self.ending()?.margin
    }

    /// `None` for a draw, and for a game without a result.
    pub fn winner(&self) -> Option<Color> {
        self.ending()?.winner
    }

    pub(crate) fn year(&self) -> Option<u32> {
        date::year(&self.date)
    }

    /// The year, the month and the day, as far as they are known. Earlier days compare as less.
    pub(crate) fn day(&self) -> Vec<u32> {
        date::parts(&self.date).unwrap_or_else(|| self.year().into_iter().collect())
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        self.stated.or(self.history.current().result().map(Ending::by_margin))
    }

    /// The game up to the position with this many empty squares, if it has one with a move. An
    /// archive's perfect-play score becomes the answer there.
    pub(crate) fn cut(mut self, empties: u32) -> Option<Self> {
        let is_wanted = |at: Position| at.board.empties() == empties && at.board.moves() != 0;
        let plies = self.history.positions().position(is_wanted)?;
        if plies < self.history.plies().len() {
            self.stated = self.ending();
            self.answers.clear();
            self.history.truncate(plies);
        }
        if let Some((margin, _)) = self.perfect_play.filter(|&(_, from)| from == empties) {
            self.answers.push((None, margin * self.history.current().mover.sign()));
        }
        Some(self)
    }

    fn play(&mut self, color: Option<Color>, parsed: Result<Move>) -> Result<()> {
        play_numbered(&mut self.history, color, parsed).map(drop)
    }

    fn has_standard_start(&self) -> bool {
        self.history.start() == Position::START
    }
}

/// Plays a move that may not have been readable, for `color` if the file says whose it is. An error
/// names the move's number, which counts discs and not passes.
fn play_numbered(line: &mut History, color: Option<Color>, parsed: Result<Move>) -> Result<Move> {
    let played = parsed.and_then(|wanted| {
        match color {
            Some(color) => line.play_as(color, wanted)?,
            None => line.play(wanted)?,
        }
        Ok(wanted)
    });
    played.with_context(|| {
        format!("move {}", line.start().board.empties() - line.current().board.empties() + 1)
    })
}

/// The games of a file in any format that the commands read, one at a time. A game that cannot be
/// read gives an error, and the later ones still follow.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.txt");
/// std::fs::write(&path, "f5d6c3\nF5 F6 E6\n")?;
/// for game in reluca::read_games(&path)? {
///     assert!(game?.transcript().starts_with("f5"));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_games<P: AsRef<Path>>(
    path: P,
) -> Result<impl Iterator<Item = Result<Record, Error>> + Send + use<P>, Error> {
    let refusal = |cause: anyhow::Error| {
        let kind = if cause.is::<Unsupported>() { Error::OtherGame } else { Error::BadFile };
        Error::classify(kind, cause)
    };
    let reader = Reader::open(path.as_ref()).map_err(refusal)?;
    Ok(reader.map(move |entry| entry.into_record().map_err(refusal)))
}

impl Position {
    /// The position after these moves from the start, such as `f5d6` or `1. F5 D6`. Forced passes
    /// may be left out.
    pub fn from_moves(moves: &str) -> Result<Self, Error> {
        Ok(Record::from_moves(moves)?.history.current())
    }
}

/// Puts the game files of each folder in its place, in the order of their names.
pub fn with_folders_opened(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    const EXTENSIONS: [&str; 10] =
        ["wtb", "ggf", "sgf", "pgn", "obf", "txt", "csv", "tsv", "json", "jsonl"];
    let holds_games = |file: &PathBuf| {
        let is_hidden =
            file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && file
                .extension()
                .is_some_and(|its| EXTENSIONS.iter().any(|one| its.eq_ignore_ascii_case(one)))
    };
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found: Vec<PathBuf> =
            crate::files::listing(path)?.into_iter().filter(holds_games).collect();
        ensure!(
            !found.is_empty(),
            "{} holds no file that ends in .{}",
            path.display(),
            EXTENSIONS.join(", .")
        );
        files.extend(found);
    }
    Ok(files)
}

/// Whether `text` is meant as a game or a position, and not as the name of a file.
pub fn is_inline(text: &str) -> bool {
    let is_path = text.contains(['/', '\\'])
        || Path::new(text).extension().is_some_and(|extension| {
            let extension = extension.to_string_lossy();
            !extension.is_empty() && extension.chars().all(char::is_alphabetic)
        });
    boards::is_board(&text_stream::narrowed(text)) || (moves::begins_with_move(text) && !is_path)
}

/// The cause for a game that is sound, but not 8 by 8 Othello. It is skipped, and is no failure.
#[derive(Debug)]
pub struct Unsupported(String);

impl Unsupported {
    fn anti() -> anyhow::Error {
        Self("anti-Othello".into()).into()
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} is not supported", self.0)
    }
}

impl std::error::Error for Unsupported {}

fn require_size_8(size: &str) -> Result<()> {
    match size.trim() {
        "8" | "8:8" => Ok(()),
        other => Err(Unsupported(format!("board size {other:.20}")).into()),
    }
}

/// What a parser of text gives: a game or its fault, and the line to name in a message.
struct Item {
    line: u64,
    record: Result<Record>,
}

/// One item of a file.
#[derive(Debug)]
pub struct FileEntry {
    /// Counts games from 1, the unreadable ones too.
    pub number: u64,
    /// The file, the line and the game, for messages.
    pub place: String,
    pub record: Result<Record>,
}

impl FileEntry {
    /// The record, or an error that names the place.
    pub fn into_record(self) -> Result<Record> {
        let record = self.record.map(|record| Record { number: self.number, ..record });
        if self.place.is_empty() { record } else { record.context(self.place) }
    }
}
