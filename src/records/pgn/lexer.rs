//! Cuts the text of one game into tags, words, comments and parentheses.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use crate::games::othello::Move;
use crate::records::moves;
use crate::records::properties::{MAX_NESTING, too_deep};
use crate::records::tags::{Tag, is_name_character};
use crate::records::text_stream::{MAX_ITEM_BYTES, TextStream, narrow, narrowed, too_long};

/// Word processors and Japanese keyboards give the other three.
pub const QUOTES: [char; 4] = ['"', '\u{201c}', '\u{201d}', '\u{ff02}'];

/// Room for the moves, their numbers and the result of a game without notes.
const PLAIN_GAME_BYTES: usize = 256;
const PLAIN_GAME_TOKENS: usize = 100;

/// What follows a game's tags.
pub struct Movetext {
    /// The words and the comments, one after the other.
    pub text: String,
    pub tokens: Vec<Token>,
}

pub enum Token {
    /// Moves, their numbers and their marks, or the result.
    Word(Range<usize>),
    Comment(Range<usize>),
    Open,
    Close,
}

/// Whether `text` begins like `[Event "`.
pub fn is_tag(text: &str) -> bool {
    let text = narrowed(text);
    let Some(name) = text.strip_prefix('[').map(str::trim_start) else { return false };
    let after_name = name.trim_start_matches(is_name_character);
    name.starts_with(char::is_alphabetic) && after_name.trim_start().starts_with(QUOTES)
}

/// Whether `line` is the first of a game without tags, and has a comment or a variation.
pub fn is_annotated_movetext(line: &str) -> bool {
    let Some(moves) = line.strip_prefix("1.") else { return false };
    let first_word = moves.trim_start().split(|glyph: char| !glyph.is_alphanumeric()).next();
    let begins_variation =
        |inside: &str| inside.contains('.') && moves::begins_like_a_square(inside);
    first_word.and_then(Move::named).is_some()
        && (moves.contains('{') || moves.split('(').skip(1).any(begins_variation))
}

pub fn is_result(word: &str) -> bool {
    // Nearly every word is a move or a move's number.
    if word.len() < 3 || word.ends_with('.') {
        return word == "*";
    }
    let is_score = |text: &str| {
        !text.is_empty() && text.chars().all(|glyph| "0123456789/\u{bd}".contains(glyph))
    };
    let scores = word.split_once(['-', '\u{2013}']);
    scores.is_some_and(|(black, white)| is_score(black) && is_score(white))
}

pub fn read_tags(source: &mut TextStream) -> Result<Vec<Tag>> {
    let mut tags: Vec<Tag> = Vec::new();
    let mut length = 0;
    let mut all_closed = true;
    while source.peek().map(narrow) == Some('[') {
        source.next();
        source.skip(|glyph| glyph == ' ');
        let name = source.take_run(|glyph| is_name_character(narrow(glyph)));
        // A game without moves ends where its first tag comes again.
        if tags.first().is_some_and(|first| first.name == narrowed(&name)) {
            source.unread(&format!("[{name}"));
            break;
        }
        let value = read_tag_value(source);
        all_closed &= value.is_some();
        let value = value.unwrap_or_default();
        length += name.len() + value.len() + 2;
        if length > MAX_ITEM_BYTES {
            source.fail(too_long());
        }
        tags.push(Tag::new(&narrowed(&name), &value));
        source.skip(char::is_whitespace);
    }
    ensure!(all_closed, "a tag is not closed");
    tags.iter().try_for_each(Tag::check_name)?;
    Ok(tags)
}

/// Takes the rest of a tag, unless the line ends first.
fn read_tag_value(source: &mut TextStream) -> Option<String> {
    let mut value = String::new();
    let mut is_quoted = false;
    while value.len() <= MAX_ITEM_BYTES {
        match source.next()? {
            '\n' => return None,
            '\\' if is_quoted => match source.peek() {
                Some(next) if next == '\\' || QUOTES.contains(&next) => value.extend(source.next()),
                _ => value.push('\\'),
            },
            quote if QUOTES.contains(&quote) => is_quoted = !is_quoted,
            ']' | '\u{ff3d}' if !is_quoted => return Some(value),
            character => value.push(character),
        }
    }
    source.fail(too_long());
    None
}

/// Reads to the end of the line with the result, or to the next game's first tag.
pub fn read_movetext(source: &mut TextStream) -> Result<Movetext> {
    let mut movetext = Movetext {
        text: String::with_capacity(PLAIN_GAME_BYTES),
        tokens: Vec::with_capacity(PLAIN_GAME_TOKENS),
    };
    let Movetext { text, tokens } = &mut movetext;
    let mut nesting = 0_usize;
    let mut has_result = false;
    let mut length = 0;
    while let Some(character) = source.peek().map(narrow) {
        if character == '[' {
            break;
        }
        let start = text.len();
        if !ends_word(character) {
            source.take_into(text, |glyph| !ends_word(narrow(glyph)));
            has_result = nesting == 0 && is_result(&narrowed(&text[start..]));
            tokens.push(Token::Word(start..text.len()));
            // Most words are followed by one space, which would take a round of its own.
            if source.peek() == Some(' ') {
                source.next();
            }
        } else if let Some(opening) = source.next() {
            match character {
                '{' => {
                    read_brace_comment(source, opening, text)?;
                    tokens.push(Token::Comment(start..text.len()));
                }
                ';' => {
                    read_line_comments(source, text);
                    tokens.push(Token::Comment(start..text.len()));
                }
                '%' | '#' => source.skip(|glyph| glyph != '\n'),
                '(' => {
                    nesting += 1;
                    tokens.push(Token::Open);
                }
                ')' => {
                    nesting = nesting.saturating_sub(1);
                    tokens.push(Token::Close);
                }
                '\n' if has_result && !has_last_comment(source) => break,
                _ => {}
            }
        }
        length += 1;
        if length + text.len() > MAX_ITEM_BYTES {
            source.fail(too_long());
        } else if nesting > MAX_NESTING {
            source.fail(too_deep());
        }
    }
    ensure!(nesting == 0, "a variation is not closed");
    Ok(movetext)
}

fn ends_word(character: char) -> bool {
    matches!(character, '[' | '{' | ';' | '%' | '#' | '(' | ')') || character.is_whitespace()
}

/// Whether a comment stands on the line below the result.
fn has_last_comment(source: &mut TextStream) -> bool {
    !source.is_live && source.peek() == Some('{')
}

/// A full-width brace ends a comment only if one began it. A comment that is left open must not
/// swallow the next game's tags.
fn read_brace_comment(source: &mut TextStream, opening: char, text: &mut String) -> Result<()> {
    let closing = if opening == '{' { '}' } else { '\u{ff5d}' };
    while text.len() <= MAX_ITEM_BYTES {
        source.take_into(text, |glyph| glyph != closing && glyph != '}' && glyph != '\n');
        match source.next() {
            Some('\n') if !is_tag(&source.look_ahead(80)) => text.push('\n'),
            Some('\n') | None => bail!("a comment is not closed"),
            Some(_) => break,
        }
    }
    Ok(())
}

/// A semicolon makes the rest of its line a comment. Several such lines in a row are one.
fn read_line_comments(source: &mut TextStream, text: &mut String) {
    while text.len() <= MAX_ITEM_BYTES {
        if source.peek() == Some(' ') {
            source.next();
        }
        source.take_into(text, |glyph| glyph != '\n');
        if source.next().is_none() {
            return;
        }
        if source.peek() != Some(';') {
            source.unread("\n");
            return;
        }
        source.next();
        text.push('\n');
    }
}
