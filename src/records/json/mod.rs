//! JSON and JSON Lines. The text is cut into values, each of which goes to `serde_json`, so that
//! a bad one has a line number and costs no other.

mod egaroucid;
mod game;
pub mod matches;
mod quest;

use std::collections::VecDeque;

use anyhow::{Result, anyhow, bail};

use super::text_stream::TextStream;
use super::{Item, Record};

/// The most bytes in one value. A list of games is not one value: its games are.
const MAX_VALUE_BYTES: usize = 64 << 20;
/// A line of JSON Lines is known by beginning with the same so many bytes as the line before it.
const KEY_BYTES: usize = 5;

/// Whether the text goes on like an object, or like a list of objects, lists or strings.
pub fn begins(source: &mut TextStream) -> bool {
    match first_two(source) {
        (Some('{'), Some(second)) => matches!(second, '"' | '}'),
        (Some('['), Some(second)) => matches!(second, '"' | '{' | '[' | ']'),
        _ => false,
    }
}

/// The next character, and the first after it that is no space. Both stay unread.
fn first_two(source: &mut TextStream) -> (Option<char>, Option<char>) {
    let Some(first @ ('{' | '[')) = source.peek() else { return (source.peek(), None) };
    let mut taken = String::from_iter(source.next());
    source.take_into(&mut taken, char::is_whitespace);
    let second = source.peek();
    source.unread(&taken);
    (Some(first), second)
}

#[derive(Default)]
pub struct Values {
    /// Whether we are inside a list of games, whose own brackets and commas are passed over.
    is_in_list: bool,
    /// The games of the last value that have not been given yet.
    waiting: VecDeque<Item>,
}

impl Values {
    pub fn next(&mut self, source: &mut TextStream) -> Option<Item> {
        while self.waiting.is_empty() {
            source.skip(|glyph| glyph.is_whitespace() || glyph == ',');
            let line = source.line;
            let games = match first_two(source) {
                (None, _) if std::mem::take(&mut self.is_in_list) => {
                    Err(anyhow!("the file is cut short: the list of games is not closed"))
                }
                (None, _) => return None,
                (Some('['), Some('{' | '[' | ']')) if !self.is_in_list => {
                    source.next();
                    self.is_in_list = true;
                    continue;
                }
                (Some(']'), _) if self.is_in_list => {
                    source.next();
                    self.is_in_list = false;
                    continue;
                }
                (Some('{' | '[' | '"'), _) => take_value(source).and_then(|text| read(&text, line)),
                _ => match source.rest_of_line() {
                    // These are comments, and the end of a block of code in a chat.
                    Ok(text) if text.starts_with(['#', '%', '/', '`']) => continue,
                    Ok(text) => Err(anyhow!("'{text:.40}' is not JSON")),
                    Err(cause) => Err(cause),
                },
            };
            let games = games.unwrap_or_else(|cause| vec![Err(cause)]);
            self.waiting.extend(games.into_iter().map(|record| Item { line, record }));
        }
        self.waiting.pop_front()
    }
}

/// The games of a value that begins on `first_line` of its file.
fn read(text: &str, first_line: u64) -> Result<Vec<Result<Record>>> {
    match serde_json::from_str(text) {
        Ok(value) => Ok(game::read_all(&value)),
        Err(cause) if cause.is_eof() => bail!("the JSON is cut short"),
        Err(cause) => {
            // serde_json counts lines from the start of the value.
            let message = cause.to_string();
            let message = message.split(" at line ").next().unwrap_or_default();
            bail!("bad JSON on line {}: {message}", first_line + cause.line() as u64 - 1)
        }
    }
}

/// Takes the text up to the bracket or quote that closes the first. A value that is left open ends
/// where the next begins at the start of a line.
fn take_value(source: &mut TextStream) -> Result<String> {
    let mut text = String::new();
    let mut depth = 0_usize;
    let mut is_in_string = false;
    loop {
        source.take_into(&mut text, |glyph| {
            !matches!(glyph, '"' | '\\' | '{' | '}' | '[' | ']' | '\n')
        });
        let Some(character) = source.next() else { return Ok(text) };
        text.push(character);
        match character {
            '\n' if source.peek() == Some('{')
                && (is_in_string || begins_next_value(source, &text)) =>
            {
                text.pop();
                return Ok(text);
            }
            '\\' if source.peek() != Some('\n') => text.extend(source.next()),
            '"' => is_in_string = !is_in_string,
            '{' | '[' if !is_in_string => depth += 1,
            '}' | ']' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && !is_in_string {
            return Ok(text);
        }
        if text.len() > MAX_VALUE_BYTES {
            source
                .fail(anyhow!("a JSON value is longer than the limit of {MAX_VALUE_BYTES} bytes"));
        }
    }
}

/// Whether the object on the next line cannot be a part of `text`, or begins just as that does.
fn begins_next_value(source: &mut TextStream, text: &str) -> bool {
    let expects_value = text.trim_end().ends_with(['[', ',', ':']);
    let next = source.look_ahead(KEY_BYTES);
    !expects_value || (next.len() == KEY_BYTES && text.starts_with(&next))
}
