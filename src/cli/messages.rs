//! Printing results on stdout, and messages on stderr.

use std::io::{self, Write};

use anyhow::Result;

use crate::text;

/// Prints a line of results. Unlike `println!` it gives an error when nobody reads them.
macro_rules! say {
    ($($text:tt)*) => {
        $crate::cli::messages::print_line(format_args!($($text)*))
    };
}

/// Like `say!`, for a command whose result is a file: it goes on when nobody reads stdout.
macro_rules! note {
    ($($text:tt)*) => {
        $crate::cli::messages::unless_unread(say!($($text)*))
    };
}

pub fn print_line(line: std::fmt::Arguments) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// A closed pipe is no error, since its reader has all that it wants.
pub fn unless_unread(result: Result<()>) -> Result<()> {
    let is_unread = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if error.downcast_ref().is_some_and(is_unread) => Ok(()),
        other => other,
    }
}

/// Prints a message, which may quote the user's files, on stderr.
pub fn tell(message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", text::ascii(message));
}
