//! A book that several engines may add to at once.

use std::path::Path;

use anyhow::Result;

use super::Book;
use crate::files::{Draft, IfBusy};

/// Merges `lesson` into the file. If that is damaged, it is left as it is.
pub fn add(path: &Path, lesson: Book) -> Result<Book> {
    let draft = Draft::new(path, IfBusy::Wait)?;
    let mut book = Book::load_or_new(path)?;
    book.merge(lesson);
    draft.commit(&book.encode())?;
    Ok(book)
}
