//! The characters of a text file, however it was saved.

use std::borrow::Cow;
use std::io::{self, BufRead};

use anyhow::{Result, anyhow};

use super::decoder::Decoder;

/// The most bytes in one game or line. The largest study fits, and most games have a few hundred.
pub const MAX_ITEM_BYTES: usize = 8 << 20;

/// The text of a file, read piece by piece. Each kind of line end comes as `\n`, and byte-order marks
/// are dropped.
pub struct TextStream {
    pub decoder: Decoder,
    /// The current block, of which `text[at..]` is unread.
    text: String,
    at: usize,
    after_return: bool,
    /// Set once the current block is the last.
    ending: Option<Result<()>>,
    /// Whoever writes the text waits for the answer to each line, so nothing may look past it.
    pub is_live: bool,
    /// Why the text ended early.
    pub failure: Option<anyhow::Error>,
    /// Of the next character, from 1.
    pub line: u64,
}

impl TextStream {
    /// `start` is what has already been taken from `input`: three bytes, if there are that many.
    pub fn new(start: &[u8], input: impl BufRead + Send + 'static) -> Self {
        Self {
            decoder: Decoder::new(start, input),
            text: String::new(),
            at: 0,
            after_return: false,
            ending: None,
            is_live: false,
            failure: None,
            line: 1,
        }
    }

    /// Ends the text here.
    pub fn fail(&mut self, cause: anyhow::Error) {
        self.at = self.text.len();
        self.ending = Some(Ok(()));
        self.failure.get_or_insert(cause);
    }

    /// Makes `text` the next to be read.
    pub fn unread(&mut self, text: &str) {
        self.line -= line_ends(text);
        if self.text[..self.at].ends_with(text) {
            self.at -= text.len();
        } else {
            self.text.replace_range(..self.at, text);
            self.at = 0;
        }
    }

    /// Adds characters to `run` while they pass `test`, and until it is past the limit of an item.
    pub fn take_into(&mut self, run: &mut String, mut test: impl FnMut(char) -> bool) {
        let limit = run.len() + MAX_ITEM_BYTES;
        while run.len() <= limit && self.has_more() {
            let rest = &self.text[self.at..];
            let end = rest.find(|character| !test(character));
            let taken = &rest[..end.unwrap_or(rest.len())];
            run.push_str(taken);
            self.line += line_ends(taken);
            self.at += taken.len();
            if end.is_some() {
                break;
            }
        }
    }

    /// Passes over characters while they pass `test`.
    pub fn skip(&mut self, mut test: impl FnMut(char) -> bool) {
        while self.peek().is_some_and(&mut test) {
            self.next();
        }
    }

    pub fn take_run(&mut self, test: impl FnMut(char) -> bool) -> String {
        let mut run = String::new();
        self.take_into(&mut run, test);
        run
    }

    /// Up to `count` characters of the current line, which stay unread.
    pub fn look_ahead(&mut self, count: usize) -> String {
        let mut taken = 0;
        let text = self.take_run(|character| {
            taken += 1;
            character != '\n' && taken <= count
        });
        self.unread(&text);
        text
    }

    #[inline]
    pub fn peek(&mut self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte.is_ascii() => Some(byte.into()),
            _ => self.has_more().then(|| self.text[self.at..].chars().next())?,
        }
    }

    /// Takes the next line that is not blank, if `read` makes something of it.
    pub fn take_line_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let mut text = self.take_run(char::is_whitespace);
        let gap = text.len();
        self.take_into(&mut text, |character| character != '\n');
        let found = read(&narrowed(&text[gap..]));
        if found.is_none() {
            self.unread(&text);
        } else {
            self.next();
        }
        found
    }

    /// Takes the rest of the line with its end, and gives it without.
    pub fn rest_of_line(&mut self) -> Result<String> {
        let line = self.take_run(|character| character != '\n');
        self.find(|&character| character == '\n');
        if line.len() > MAX_ITEM_BYTES { Err(too_long()) } else { Ok(line) }
    }

    #[inline]
    fn has_more(&mut self) -> bool {
        while self.at == self.text.len() {
            match self.ending.take() {
                None => self.read_block(),
                Some(ending) => {
                    self.ending = Some(Ok(()));
                    self.failure = self.failure.take().or(ending.err());
                    return false;
                }
            }
        }
        true
    }

    #[cold]
    fn read_block(&mut self) {
        let mut text = String::new();
        match self.decoder.read_into(&mut text, self.is_live) {
            Ok(true) => {}
            Ok(false) => self.ending = Some(Ok(())),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.ending = Some(Err(error.into())),
        }
        if let Some(nul) = text.find('\0') {
            // The line with the zero byte is dropped too, or its start might pass for a game.
            text.truncate(text[..nul].rfind('\n').map_or(0, |end| end + 1));
            self.ending = Some(Err(anyhow!(
                "this is not a text file or a WTHOR game file: it may be compressed, or UTF-16 \
                 without a byte-order mark"
            )));
        }
        self.at = usize::from(self.after_return && text.starts_with('\n'));
        if !text.is_empty() {
            self.after_return = text.ends_with('\r');
        }
        // Control-Z ended files under DOS.
        for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{1a}", "")] {
            if text.contains(odd) {
                text = text.replace(odd, plain);
            }
        }
        self.text = text;
    }
}

impl Iterator for TextStream {
    type Item = char;

    #[inline]
    fn next(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.at += character.len_utf8();
        self.line += u64::from(character == '\n');
        Some(character)
    }
}

fn line_ends(text: &str) -> u64 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u64
}

pub fn too_long() -> anyhow::Error {
    anyhow!("a game or a line is longer than the limit of {MAX_ITEM_BYTES} bytes")
}

/// The ASCII character that a full-width one stands for, or the character itself.
pub fn narrow(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        '\u{3000}' | '\u{a0}' => ' ',
        other => other,
    }
}

pub fn narrowed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() }
}
