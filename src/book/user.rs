//! The user's own book, which several engines may add to at once.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

use super::Book;
use crate::files::folder_of;

/// Merges `lesson` into the file. If that is damaged, it is left as it is.
pub fn add(path: &Path, lesson: Book) -> Result<Book> {
    // Engines that reach the book through different links must share one lock.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // The book itself cannot carry the lock, since saving replaces it.
    let lock_path = path.with_added_extension("lock");
    let lock = || {
        fs::create_dir_all(folder_of(path))?;
        File::create(&lock_path).and_then(|file| file.lock().map(|()| file))
    };
    let _lock = lock().with_context(|| format!("cannot lock {}", lock_path.display()))?;
    let mut book = Book::load_or_new(path)?;
    book.merge(lesson);
    book.save(path)?;
    Ok(book)
}
