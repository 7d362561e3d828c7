//! Reads a file item by item, telling each item's format from how it begins.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::heading::Heading;
use super::source::{MAX_ITEM_BYTES, Source, narrow, narrowed};
use super::wthor::Archive;
use super::{Entry, Record, ggf, lines, matches, pgn, properties, sgf};

enum Content {
    Text(Box<Text>),
    Wthor(Archive),
}

/// Streams the games of one file. A file without any gives one entry, with an error.
pub struct Reader {
    pub name: String,
    content: Content,
    count: u64,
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
            false => Ok(Content::Text(Box::new(Text {
                source: Source::new(&start, input),
                heading: Heading::default(),
                next_in_list: 0,
                second_of_pair: None,
            }))),
        });
        let content = content.with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name: name.to_owned(), content, count: 0 })
    }

    /// For a pipe or a terminal: a game is given without waiting to see whether the next line
    /// continues it.
    pub fn live(mut self) -> Self {
        if let Content::Text(text) = &mut self.content {
            text.source.is_live = true;
        }
        self
    }

    fn emptiness(&self) -> anyhow::Error {
        match &self.content {
            Content::Text(text) if let Some(first) = text.heading.text.lines().next() => {
                anyhow!("'{first:.40}' is not a game or a position")
            }
            _ => anyhow!("there are no games or positions"),
        }
    }

    /// The next item, and its line if it has one.
    fn item(&mut self) -> Option<(Option<u64>, Result<Record>)> {
        match &mut self.content {
            Content::Wthor(archive) => archive.next().map(|record| (None, record)),
            Content::Text(text) => text.item().map(|(line, record)| (Some(line), record)),
        }
    }
}

struct Text {
    source: Source,
    heading: Heading,
    /// The line after an item of one line without a heading. In such a list, text is a fault.
    next_in_list: u64,
    /// The other game of a match file's line.
    second_of_pair: Option<(u64, Record)>,
}

impl Text {
    fn item(&mut self) -> Option<(u64, Result<Record>)> {
        if let Some((line, record)) = self.second_of_pair.take() {
            return Some((line, Ok(record)));
        }
        loop {
            let source = &mut self.source;
            while !source.take_run(char::is_whitespace).is_empty() {}
            let line = source.line;
            // Servers put the number of games on a line before them.
            let count = source.take_run(|character| matches!(character, '0'..='9' | ' '));
            let record = match source.peek().map(narrow) {
                None if count.is_empty() => return source.failure.take().map(|e| (line, Err(e))),
                Some('(') if begins_properties(&narrowed(&source.look_ahead(80))) => {
                    properties::read(source).and_then(|game| match game.is_ggf {
                        true => ggf::read(&game),
                        false => sgf::read(&game),
                    })
                }
                Some('[') if count.is_empty() && pgn::is_tag(&source.look_ahead(80)) => {
                    pgn::read(source)
                }
                Some('%' | '#') if count.is_empty() => {
                    let _ = source.rest_of_line();
                    continue;
                }
                _ => match source.rest_of_line() {
                    Ok(rest) => match self.take_line(line, &(count + &rest)) {
                        Some(record) => record,
                        None => continue,
                    },
                    Err(cause) => Err(cause),
                },
            };
            if self.heading.text.is_empty() && self.source.line <= line + 1 {
                self.next_in_list = line + 1;
            }
            self.heading.text.clear();
            // A game that the failure cut off is not passed on as a shorter one.
            return Some((line, self.source.failure.take().map_or(record, Err)));
        }
    }

    /// The item that begins with this line, unless it is part of a heading.
    fn take_line(&mut self, number: u64, line: &str) -> Option<Result<Record>> {
        if matches::is_match_line(line) {
            let games = matches::read(line).map(|mut games| {
                self.second_of_pair = games.pop().map(|record| (number, record));
                games.pop()
            });
            return games.transpose();
        }
        let narrow = narrowed(line);
        let is_stray = number == self.next_in_list && line.contains(char::is_alphanumeric);
        if !is_stray && lines::is_text(&narrow) {
            self.heading.add(line);
            if self.heading.text.len() > MAX_ITEM_BYTES {
                self.source.fail(anyhow!("there is no game in {MAX_ITEM_BYTES} bytes of text"));
            }
            return None;
        }
        let mut record = lines::read(&narrow, &self.heading.text, &mut self.source);
        if let Ok(record) = &mut record {
            self.heading.describe(record, line);
        }
        Some(record)
    }
}

fn begins_properties(line: &str) -> bool {
    line.contains([';', '[']) || line.trim() == "("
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
        let (place, record) = match item {
            Some((Some(line), record)) => (format!("{name}: line {line} (game {number})"), record),
            Some((None, record)) => (format!("{name}: game {number}"), record),
            None => (name.clone(), Err(self.emptiness())),
        };
        Some(Entry { number, place, record })
    }
}
