//! The characters of a text file, however it was saved.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use anyhow::{Result, anyhow};

/// The most characters in one game or line. Real ones have a few thousand.
pub const MAX_ITEM_CHARS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, in which a byte that fits no sequence is Latin-1.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

/// Gives `\n` for each kind of line end, and drops byte-order marks.
pub struct Source {
    input: Box<dyn BufRead + Send>,
    encoding: Encoding,
    /// Bytes that were looked at, but not used.
    bytes: VecDeque<u8>,
    /// Characters that were given back.
    chars: VecDeque<char>,
    after_return: bool,
    ended: bool,
    /// Why the text ended early.
    pub failure: Option<anyhow::Error>,
    /// Of the next character, from 1.
    pub line: u64,
}

impl Source {
    /// `start` is what has already been taken from `input`: two bytes, if there are that many.
    pub fn new(start: &[u8], input: Box<dyn BufRead + Send>) -> Self {
        let encoding = match start {
            [0xff, 0xfe] | [1..=127, 0] => Encoding::Utf16 { big_endian: false },
            [0xfe, 0xff] | [0, 1..=127] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Bytes,
        };
        let (bytes, chars) = (start.iter().copied().collect(), VecDeque::new());
        Self {
            input,
            encoding,
            bytes,
            chars,
            after_return: false,
            ended: false,
            failure: None,
            line: 1,
        }
    }

    /// Ends the text here.
    pub fn fail(&mut self, cause: anyhow::Error) {
        self.chars.clear();
        self.ended = true;
        self.failure.get_or_insert(cause);
    }

    /// Makes `text` the next to be read.
    pub fn unread(&mut self, text: &str) {
        for character in text.chars().rev() {
            self.line -= u64::from(character == '\n');
            self.chars.push_front(character);
        }
    }

    /// Takes characters while they pass `test`, up to the limit of an item.
    pub fn take_run(&mut self, mut test: impl FnMut(char) -> bool) -> String {
        let mut run = String::new();
        while let Some(character) = self.next() {
            if !test(character) || run.len() > MAX_ITEM_CHARS {
                self.unread(character.encode_utf8(&mut [0; 4]));
                break;
            }
            run.push(character);
        }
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

    pub fn peek(&mut self) -> Option<char> {
        self.next().inspect(|character| self.unread(character.encode_utf8(&mut [0; 4])))
    }

    /// Takes the rest of the line with its end, and gives it without.
    pub fn rest_of_line(&mut self) -> Result<String> {
        let line = self.take_run(|character| character != '\n');
        self.find(|&character| character == '\n');
        if line.len() > MAX_ITEM_CHARS { Err(too_long()) } else { Ok(line) }
    }

    /// Makes the byte at `offset` available, if the input has one.
    fn look(&mut self, offset: usize) -> Option<u8> {
        while self.bytes.len() <= offset {
            match self.input.fill_buf() {
                Ok([]) => return None,
                Ok(block) => {
                    let length = block.len().min(1 << 13);
                    self.bytes.extend(&block[..length]);
                    self.input.consume(length);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.fail(error.into());
                    return None;
                }
            }
        }
        Some(self.bytes[offset])
    }

    fn decode(&mut self) -> Option<char> {
        let (character, length) = match self.encoding {
            Encoding::Bytes => self.utf8_or_latin1()?,
            Encoding::Utf16 { big_endian } => {
                let mut unit = |at| {
                    let pair = [self.look(at)?, self.look(at + 1)?];
                    Some(if big_endian {
                        u16::from_be_bytes(pair)
                    } else {
                        u16::from_le_bytes(pair)
                    })
                };
                let units = std::iter::once(unit(0)?).chain(std::iter::from_fn(|| unit(2)));
                let character =
                    char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
                (character, 2 * character.len_utf16())
            }
        };
        self.bytes.drain(..length);
        Some(character)
    }

    fn utf8_or_latin1(&mut self) -> Option<(char, usize)> {
        let first = self.look(0)?;
        let length = (first.leading_ones() as usize).clamp(1, 4);
        let mut sequence = [first; 4];
        for (offset, byte) in sequence.iter_mut().enumerate().take(length).skip(1) {
            *byte = self.look(offset).unwrap_or(0);
        }
        let decoded = str::from_utf8(&sequence[..length]).ok().and_then(|text| text.chars().next());
        Some(decoded.map_or((first.into(), 1), |character| (character, length)))
    }
}

impl Iterator for Source {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        let mut next = self.chars.pop_front();
        while next.is_none() && !self.ended {
            let decoded = self.decode();
            match (decoded, std::mem::replace(&mut self.after_return, decoded == Some('\r'))) {
                (None, _) => self.ended = true,
                (Some('\0'), _) => {
                    self.fail(anyhow!("this is not a text file or a WTHOR game file"))
                }
                // Control-Z ended files under DOS.
                (Some('\n'), true) | (Some('\u{feff}' | '\u{1a}'), _) => {}
                (Some('\r'), _) => next = Some('\n'),
                (other, _) => next = other,
            }
        }
        self.line += u64::from(next == Some('\n'));
        next
    }
}

pub fn too_long() -> anyhow::Error {
    anyhow!("a game or a line is longer than the limit of {MAX_ITEM_CHARS} characters")
}

/// The ASCII character that a full-width one stands for, or the character itself.
pub fn narrow(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        '\u{3000}' | '\u{a0}' => ' ',
        other => other,
    }
}

pub fn narrowed(text: &str) -> String {
    text.chars().map(narrow).collect()
}
