//! What the library's functions fail with.

use std::{fmt, io};

/// Why something was refused. Each variant holds a message that names the cause.
///
/// ```
/// use reluca::{Error, Position};
///
/// match Position::from_moves("f5 a1") {
///     Err(Error::IllegalMove(cause)) => assert!(cause.contains("a1")),
///     other => panic!("{other:?}"),
/// }
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Text that is no move, or a move that the rules forbid here.
    IllegalMove(String),
    /// Text that is no position.
    BadPosition(String),
    /// An unknown option, a value out of its range, or options that do not suit the request.
    BadOption(String),
    /// A file of games, weights or openings whose content is damaged or of another kind.
    BadFile(String),
    /// A sound game in a file that is not Othello on 8 by 8.
    OtherGame(String),
    /// The caller's evaluator failed, or gave a prediction that cannot be used.
    Evaluator(String),
    /// The system refused a file, memory or a thread.
    Io(io::Error),
}

impl Error {
    /// For a failure from inside: [`Self::Io`] if the system was its cause, and otherwise `kind`.
    pub(crate) fn classify(kind: fn(String) -> Self, cause: anyhow::Error) -> Self {
        let message = format!("{cause:#}");
        match (cause.downcast_ref::<io::Error>(), cause.downcast_ref::<Self>()) {
            (Some(system), _) | (_, Some(Self::Io(system))) => {
                Self::Io(io::Error::new(system.kind(), message))
            }
            (_, Some(Self::BadOption(_))) => Self::BadOption(message),
            _ => kind(message),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::IllegalMove(message)
            | Self::BadPosition(message)
            | Self::BadOption(message)
            | Self::BadFile(message)
            | Self::OtherGame(message)
            | Self::Evaluator(message) => out.write_str(message),
            Self::Io(system) => system.fmt(out),
        }
    }
}

impl std::error::Error for Error {}
