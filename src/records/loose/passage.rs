//! Cuts text into passages: a line of moves, a board or a game of PGN, SGF or GGF, each with the
//! lines of plain text above it.

use anyhow::{Result, anyhow};

use super::labels;
use super::line::{self, MoveLine};
use crate::records::text_stream::{MAX_ITEM_BYTES, TextStream, narrow, narrowed};
use crate::records::{Record, boards, ggf, pgn, properties, sgf};

/// The most lines of text without a game between them.
const MAX_TEXT_LINES: usize = 10_000;

pub struct Passage {
    pub text_above: Vec<TextLine>,
    /// Where the content begins.
    pub line: u64,
    pub content: Content,
}

pub struct TextLine {
    pub line: u64,
    /// It is empty for one or more blank lines.
    pub text: String,
}

pub enum Content {
    Moves(MoveLine),
    /// A position, which moves on the next lines may continue.
    Board(Record),
    /// A game that has its own names and its own end, or a fault.
    Whole(Result<Record>),
    End,
}

impl Passage {
    /// With `stops_at_text`, a line of text is a fault at once, unless it belongs above a game.
    pub fn read(source: &mut TextStream, stops_at_text: bool) -> Self {
        let mut text_above: Vec<TextLine> = Vec::new();
        let mut text_bytes = 0;
        loop {
            let line = source.line;
            let content = match read_line(source, &text_above) {
                Line::Comment => continue,
                Line::Content(content) => content,
                Line::Text(text) if stops_at_text && is_stray(&text) => {
                    Content::Whole(Err(no_game(&text)))
                }
                Line::Text(text) => {
                    text_bytes += text.len();
                    if !text.is_empty()
                        || text_above.last().is_none_or(|last| !last.text.is_empty())
                    {
                        text_above.push(TextLine { line, text });
                    }
                    if text_above.len() > MAX_TEXT_LINES || text_bytes > MAX_ITEM_BYTES {
                        source.fail(anyhow!(
                            "there is no game in {MAX_TEXT_LINES} lines or {MAX_ITEM_BYTES} bytes of text"
                        ));
                    }
                    continue;
                }
            };
            // A game that a failure cut off is not passed on as a shorter one.
            let failure = source.failure.take().map(|cause| Content::Whole(Err(cause)));
            return Self { text_above, line, content: failure.unwrap_or(content) };
        }
    }

    pub fn begins_paragraph(&self) -> bool {
        !self.text_above.is_empty() || matches!(self.content, Content::End)
    }

    /// Whether words stand between this passage and the one before it.
    pub fn has_heading(&self) -> bool {
        self.text_above.iter().any(|above| above.text.contains(char::is_alphabetic))
    }
}

/// Whether a line of text has no place in a list of games.
pub fn is_stray(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
        && labels::read(text).is_none()
        && !boards::is_caption(text)
}

pub fn no_game(text: &str) -> anyhow::Error {
    anyhow!("'{text:.40}' is not a game or a position")
}

#[allow(clippy::large_enum_variant, reason = "only one line is held at a time")]
enum Line {
    Text(String),
    Comment,
    Content(Content),
}

/// A game that a parser of its own reads.
pub enum Bracketed {
    Pgn,
    SgfOrGgf,
}

/// Tells whether such a game begins here, and takes what stands before its first bracket.
pub fn bracketed_game(source: &mut TextStream) -> Option<Bracketed> {
    source.skip(|glyph| glyph.is_whitespace() && glyph != '\n');
    // Servers put the number of games on a line before them.
    let count = source.take_run(|glyph| glyph.is_ascii_digit() || glyph == ' ');
    let kind = match source.peek().map(narrow) {
        Some('(') if begins_properties(&narrowed(&source.look_ahead(80))) => {
            Some(Bracketed::SgfOrGgf)
        }
        Some('[') if count.is_empty() && pgn::is_tag(&source.look_ahead(80)) => {
            Some(Bracketed::Pgn)
        }
        _ => None,
    };
    if kind.is_none() {
        source.unread(&count);
    }
    kind
}

fn begins_properties(text: &str) -> bool {
    let inside = text[1..].trim_start();
    let after_key = inside.trim_start_matches(|glyph: char| glyph.is_ascii_alphabetic());
    inside.is_empty() || inside.starts_with(';') || after_key.starts_with('[')
}

fn read_line(source: &mut TextStream, text_above: &[TextLine]) -> Line {
    let whole = |record| Line::Content(Content::Whole(record));
    match bracketed_game(source) {
        Some(Bracketed::Pgn) => return whole(pgn::read(source)),
        Some(Bracketed::SgfOrGgf) => {
            let game = properties::read(source);
            source.skip(|glyph| glyph == ' ');
            return whole(
                game.and_then(|game| if game.is_ggf { ggf::read(&game) } else { sgf::read(&game) }),
            );
        }
        None if source.peek().is_none() => return Line::Content(Content::End),
        None => {}
    }
    let text = match source.rest_of_line() {
        Ok(text) => text,
        Err(cause) => return whole(Err(cause)),
    };
    if text.starts_with(['%', '#']) {
        return Line::Comment;
    }
    if text.is_empty() || labels::read(&text).is_some() {
        return Line::Text(text);
    }

    let mut narrow = narrowed(text.trim_end()).into_owned();
    if boards::begins_diagram(&narrow) || boards::is_board(&narrow) {
        let above = text_above.iter().rev().map(|above| above.text.as_str());
        return match boards::read(&narrow, above, source) {
            Ok(record) => Line::Content(Content::Board(record)),
            Err(cause) => whole(Err(cause)),
        };
    }
    if pgn::is_annotated_movetext(&narrow) {
        source.unread(&format!("{text}\n"));
        return whole(pgn::read(source));
    }
    if !source.is_live {
        complete_last_move(&mut narrow, source);
    }
    if let Some(moves) = MoveLine::find(&narrow) {
        return Line::Content(Content::Moves(moves));
    }
    if line::is_unreadable_game(&narrow) {
        // A table of numbers is one fault, and not one for each row.
        let is_numbers =
            |next: &str| next.contains(char::is_numeric) && !next.contains(char::is_alphabetic);
        while source.take_line_if(|next| is_numbers(next).then_some(())).is_some() {}
        return whole(Err(no_game(&text)));
    }
    Line::Text(text)
}

/// If the line was wrapped inside a move, the rest of that move is taken from the next line.
fn complete_last_move(line: &mut String, source: &mut TextStream) {
    if !line::may_break_a_move(line) {
        return;
    }
    let gap = source.take_run(|glyph| glyph.is_whitespace() || narrow(glyph) == '>');
    let next = narrowed(&source.look_ahead(4)).into_owned();
    match line::rest_of_broken_move(line, &next) {
        Some(length) => {
            line.push_str(&next[..length]);
            source.nth(length - 1);
            // Nothing may be left of that line, which is still no blank one.
            if source.peek() == Some('\n') {
                source.next();
            }
        }
        None => source.unread(&gap),
    }
}
