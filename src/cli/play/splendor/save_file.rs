//! The file of a game of Splendor, which one session holds for as long as it plays.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::{Draft, IfBusy};
use crate::games::splendor::saved::Saved;

/// Far more than any game.
const MAX_FILE_BYTES: u64 = 1 << 16;

pub struct SaveFile {
    path: PathBuf,
    /// While this is held, no other session can begin on the file.
    next: Draft,
    /// What the file held when this session last read or wrote it.
    text: String,
}

impl SaveFile {
    pub fn claim(path: &Path) -> Result<Self> {
        let next = Draft::new(path, IfBusy::Fail)?;
        Ok(Self { path: path.into(), next, text: read(path)? })
    }

    /// The game to resume. A new or empty file has none.
    pub fn game(&self) -> Result<Option<Saved>> {
        if self.text.is_empty() {
            return Ok(None);
        }
        let game = Saved::read(&self.text);
        game.map(Some).with_context(|| format!("cannot resume {}", self.path.display()))
    }

    pub fn save(self, game: &Saved) -> Result<Self> {
        let Self { path, next, text: expected } = self;
        // An editor or a file sync takes no notice of the claim.
        let found = read(&path)?;
        ensure!(
            found == expected || found.is_empty(),
            "another program has changed {}, so the last entry is not saved; start again to go on \
             from that file",
            path.display()
        );
        let text = game.write();
        next.commit(text.as_bytes())?;
        Ok(Self { next: Draft::new(&path, IfBusy::Fail)?, path, text })
    }
}

/// The text is empty if there is no such file.
fn read(path: &Path) -> Result<String> {
    let text = File::open(path).and_then(|file| io::read_to_string(file.take(MAX_FILE_BYTES)));
    match text {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        other => other.with_context(|| format!("cannot read {}", path.display())),
    }
}
