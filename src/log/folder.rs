//! The files of the log: their names, rotation and clean-up.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::NaiveDate;

use crate::platform;

const NAME_PATTERN: &str = "reluca-%Y-%m-%d.log";

pub struct Folder {
    path: PathBuf,
    days: u32,
    cleaned: Option<NaiveDate>,
}

impl Folder {
    pub fn new(path: PathBuf, days: u32) -> Self {
        Self { path, days, cleaned: None }
    }

    /// Adds whole lines to the file of `today`. `warn` is told of old files that cannot be deleted.
    pub fn append(&mut self, today: NaiveDate, line: &str, warn: impl FnMut(&str)) -> Result<()> {
        let path = self.path.join(today.format(NAME_PATTERN).to_string());
        // The file is opened for each entry, so that one that was moved or deleted is made anew.
        let open = || File::options().read(true).append(true).create(true).open(&path);
        let file = open().or_else(|_| fs::create_dir_all(&self.path).and_then(|()| open()));
        // Deleting comes first, as it may be what makes room.
        if file.is_ok() && self.cleaned.replace(today) != Some(today) {
            self.delete_old_files(today, warn);
        }
        file.and_then(|file| append_line(file, line)).with_context(|| path.display().to_string())
    }

    fn delete_old_files(&self, today: NaiveDate, mut warn: impl FnMut(&str)) {
        let is_old = |date: NaiveDate| (today - date).num_days() >= self.days.into();
        for path in fs::read_dir(&self.path).into_iter().flatten().flatten().map(|e| e.path()) {
            if date_of(&path).is_some_and(is_old)
                && let Err(error) = fs::remove_file(&path)
                // Another engine may have been quicker.
                && error.kind() != io::ErrorKind::NotFound
            {
                warn(&format!("{}: {error}", path.display()));
            }
        }
    }
}

pub fn is_log_name(path: &Path) -> bool {
    date_of(path).is_some()
}

/// The date of a file whose name is exactly that of a log.
fn date_of(path: &Path) -> Option<NaiveDate> {
    let name = path.file_name()?.to_str()?;
    let date = NaiveDate::parse_from_str(name, NAME_PATTERN).ok()?;
    (date.format(NAME_PATTERN).to_string() == name).then_some(date)
}

/// One write in append mode, which the system does not interleave with those of other engines.
fn append_line(mut file: File, line: &str) -> io::Result<()> {
    // A full disk may have left half a line, which must not swallow this one. Only under the lock
    // can that be told from a line that is just being written; a stuck engine's lock is not
    // awaited.
    let mut last = [b'\n'];
    if try_lock_briefly(&file) && file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    let separator = if last == [b'\n'] { "" } else { "\n" };
    file.write_all([separator, line].concat().as_bytes())
}

fn try_lock_briefly(file: &File) -> bool {
    (0..100).any(|_| {
        let locked = platform::try_lock_file(file).is_ok();
        if !locked {
            std::thread::sleep(std::time::Duration::from_micros(50));
        }
        locked
    })
}
