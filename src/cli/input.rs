//! Opens the games that a command is given: a file, standard input, or the argument's own text.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use same_file::Handle;

use super::batch::MAX_MESSAGES;
use super::messages::tell;
use crate::games::othello::History;
use crate::records::{self, Reader};

/// `-` is standard input.
pub fn open_games(path: &Path) -> Result<Reader> {
    require_no_output(path)?;
    let reader = if path == Path::new("-") {
        Reader::new("stdin", io::BufReader::with_capacity(1 << 16, io::stdin()))?
    } else {
        Reader::open(path)?
    };
    let mut doubts = 0;
    Ok(reader.on_doubt(move |doubt| {
        doubts += 1;
        if doubts <= MAX_MESSAGES {
            tell(&format!("note: {doubt}"));
        } else if doubts == MAX_MESSAGES + 1 {
            tell("note: further notes on this file are left out");
        }
    }))
}

/// A file, or else the argument's own text if that is a transcript or a board.
pub fn open_argument(argument: &Path) -> Result<Reader> {
    let text = argument.to_string_lossy();
    if !argument.exists() && records::is_inline(&text) {
        return Reader::from_bytes("the argument", text.as_bytes());
    }
    open_games(argument)
}

/// The game of a transcript or a board that was typed as `what`. Without one, it is the start.
pub fn typed_game(what: &str, text: Option<&str>) -> Result<History> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
        return Ok(History::default());
    };
    let mut entries = Reader::from_bytes(what, text)?;
    let game = entries.next().context("there is no game")?.into_record()?;
    ensure!(entries.next().is_none(), "{what} holds more than one game");
    Ok(game.history)
}

/// Refuses a command that would read what it prints, as `convert a.txt >> a.txt` does without end.
/// That goes for standard input and for every file on the command line.
pub fn refuse_reading_own_output(matches: &ArgMatches) -> Result<()> {
    require_no_output(Path::new("-"))?;
    for id in matches.ids() {
        let paths = matches.try_get_many::<PathBuf>(id.as_str()).ok().flatten();
        paths.into_iter().flatten().try_for_each(|path| require_no_output(path))?;
    }
    matches.subcommand().map_or(Ok(()), |(_, inner)| refuse_reading_own_output(inner))
}

fn require_no_output(path: &Path) -> Result<()> {
    let name = if path == Path::new("-") { "stdin".into() } else { path.to_string_lossy() };
    ensure!(!is_output(path), "{name} is also where this command prints to; print to another file");
    Ok(())
}

/// Whether stdout or stderr goes to this file. A terminal or a pipe does not count.
pub fn is_output(path: &Path) -> bool {
    let input = if path == Path::new("-") {
        Handle::stdin()
    } else if path.is_file() {
        Handle::from_path(path)
    } else {
        return false;
    };
    let Ok(input) = input else { return false };
    let is_file = input.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
    is_file
        && [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|output| output == input)
}
