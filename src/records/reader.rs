//! Reads a file item by item, telling each item's format from how it begins.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::source::{Source, narrow, narrowed};
use super::wthor::Archive;
use super::{Entry, Record, ggf, lines, pgn, properties, sgf};

enum Content {
    Text(Source),
    Wthor(Archive),
}

/// Streams the games of one file. A file without any gives one entry, with an error.
pub struct Reader {
    pub name: String,
    content: Content,
    count: u64,
    /// A first line that is neither a game nor a position.
    title: Option<String>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        Self::new(&name, BufReader::new(file), Some(path))
    }

    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name, Cursor::new(bytes.into()), None)
    }

    /// A WTHOR archive finds its names beside `path`.
    pub fn new(
        name: &str,
        mut input: impl BufRead + Send + 'static,
        path: Option<&Path>,
    ) -> Result<Self> {
        let mut start = Vec::new();
        let read = (&mut input).take(2).read_to_end(&mut start).map_err(Into::into);
        let content = read.and_then(|_| match Archive::recognises(&start) {
            true => {
                Archive::new(Box::new(Cursor::new(start).chain(input)), path).map(Content::Wthor)
            }
            false => Ok(Content::Text(Source::new(&start, Box::new(input)))),
        });
        let content = content.with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name: name.to_owned(), content, count: 0, title: None })
    }

    /// The next item, and its line if it has one.
    fn item(&mut self) -> Option<(Option<u64>, Result<Record>)> {
        let source = match &mut self.content {
            Content::Wthor(archive) => return archive.next().map(|record| (None, record)),
            Content::Text(source) => source,
        };
        loop {
            while !source.take_run(char::is_whitespace).is_empty() {}
            let line = source.line;
            // Servers put the number of games on a line before them.
            let count = source.take_run(|character| matches!(character, '0'..='9' | ' '));
            let (first, ahead) = (source.peek().map(narrow), narrowed(&source.look_ahead(80)));
            let record = match first {
                None if count.is_empty() => {
                    return source.failure.take().map(|e| (Some(line), Err(e)));
                }
                Some('(') if ahead.contains([';', '[']) || ahead.trim() == "(" => {
                    properties::read(source).and_then(|game| match game.is_ggf {
                        true => ggf::read(&game).map(|(record, _)| record),
                        false => sgf::read(&game),
                    })
                }
                Some('[') if count.is_empty() && pgn::is_tag(&ahead) => pgn::read(source),
                Some('%' | '#') if count.is_empty() => {
                    let _ = source.rest_of_line();
                    continue;
                }
                _ => match source.rest_of_line().map(|rest| count + &narrowed(&rest)) {
                    Ok(text)
                        if self.count == 0 && self.title.is_none() && lines::is_title(&text) =>
                    {
                        self.title = Some(text);
                        continue;
                    }
                    text => text.and_then(|text| lines::read(text, source)),
                },
            };
            // A game that the failure cut off is not passed on as a shorter one.
            return Some((Some(line), source.failure.take().map_or(record, Err)));
        }
    }
}

impl Iterator for Reader {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let item = self.item();
        if item.is_none() && self.count > 0 {
            return None;
        }
        self.count += 1;
        let (name, number) = (&self.name, self.count);
        let (place, record) = match (item, &self.title) {
            (Some((Some(line), record)), _) => {
                (format!("{name}: line {line} (game {number})"), record)
            }
            (Some((None, record)), _) => (format!("{name}: game {number}"), record),
            (None, None) => (name.clone(), Err(anyhow!("there are no games or positions"))),
            (None, Some(title)) => (
                format!("{name}: line 1"),
                Err(anyhow!("'{title:.40}' is not a game or a position")),
            ),
        };
        Some(Entry { number, place, record })
    }
}
