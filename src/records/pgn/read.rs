//! Makes a game of PGN's tags and tokens.

use anyhow::{Context, Result, anyhow};

use super::GLYPH_KEY;
use super::lexer::{self, Movetext, Token};
use crate::games::othello::{Move, Position};
use crate::records::builder::StudyBuilder;
use crate::records::ending::Ending;
use crate::records::tags::{self, Tag};
use crate::records::text_stream::{TextStream, narrowed};
use crate::records::{Mark, Record, fen, moves};

/// Reads from a game's first tag to its result, or to the next game's first tag.
pub fn read(source: &mut TextStream) -> Result<Record> {
    // Both parts are taken before either is judged, so that a fault costs only this game.
    let tags = lexer::read_tags(source);
    let movetext = lexer::read_movetext(source);
    let mut tags = tags?;
    let movetext = movetext?;
    tags::require_othello(&tags)?;
    let start = match tags::find(&tags, "FEN") {
        Some(text) => fen::read(text).context("FEN")?,
        None => Position::START,
    };

    let mut reader = MoveReader {
        study: StudyBuilder::new(start),
        expects_move: false,
        has_padding: false,
        result: None,
    };
    reader.read(&movetext)?;
    if let Some(result) = reader.result
        && matches!(Ending::read(tags::find(&tags, "Result").unwrap_or_default()), Ok(None))
    {
        tags.insert(0, Tag::new("Result", &result));
    }
    reader.study.finish(tags)
}

struct MoveReader {
    study: StudyBuilder,
    /// After a parenthesis, a move's number or a pass, a comment is about the move to come.
    expects_move: bool,
    /// Some programs pad a short game to thirty pairs with passes, so a pass that is not forced is
    /// a fault only if a move follows it.
    has_padding: bool,
    /// The one after the moves.
    result: Option<String>,
}

impl MoveReader {
    fn read(&mut self, Movetext { text, tokens }: &Movetext) -> Result<()> {
        let mut rest = &tokens[..];
        while let Some((token, after)) = rest.split_first() {
            rest = after;
            match token {
                Token::Word(word) => self.read_word(&narrowed(&text[word.clone()]))?,
                Token::Comment(comment) => self.add_comment(&text[comment.clone()]),
                Token::Open if let Some(words) = remark_in_parentheses(text, rest) => {
                    self.add_comment(&words.join(" "));
                    rest = &rest[words.len() + 1..];
                }
                Token::Open => {
                    self.study.open_alternative()?;
                    self.expects_move = true;
                    self.has_padding = false;
                }
                Token::Close => {
                    self.study.close_variation()?;
                    self.expects_move = false;
                    self.has_padding = false;
                }
            }
        }
        Ok(())
    }

    fn add_comment(&mut self, comment: &str) {
        if self.expects_move {
            self.study.comment_before(comment);
        } else {
            self.study.node().add_comment(comment);
        }
    }

    /// A word may hold several things, as in `12.f5!?` or `f5d6c3`.
    fn read_word(&mut self, word: &str) -> Result<()> {
        if lexer::is_result(word) {
            self.result = Some(word.to_owned());
            return Ok(());
        }
        let mut rest = word;
        while let Some(first) = rest.chars().next() {
            let length = if let Some((played, after)) = moves::leading_move(rest) {
                self.play(played)?;
                rest.len() - after.len()
            } else if first == '!' || first == '?' {
                let length = run_length(rest, |glyph| glyph == '!' || glyph == '?');
                let symbol = &rest[..length.min(2)];
                if let Some(mark) = Mark::ALL.into_iter().find(|mark| mark.symbol() == symbol) {
                    self.study.mark(mark);
                }
                length
            } else if first == '$' {
                let digits = run_length(&rest[1..], |glyph| glyph.is_ascii_digit());
                self.add_glyph(&rest[1..=digits])?;
                1 + digits
            } else if first.is_ascii_digit() {
                self.expects_move = true;
                run_length(rest, |glyph| glyph.is_ascii_digit())
            } else if ".,:-\u{2026}".contains(first) {
                first.len_utf8()
            } else {
                return self.study.play(None, Err(moves::not_a_move(rest)));
            };
            rest = &rest[length..];
        }
        Ok(())
    }

    fn play(&mut self, played: Move) -> Result<()> {
        self.expects_move = played == Move::Pass;
        if played == Move::Pass && !self.study.position().must_pass() {
            self.has_padding = true;
            return Ok(());
        }
        if self.has_padding {
            // This pass is illegal, and its error is the one to give.
            self.study.play(None, Ok(Move::Pass))?;
        }
        self.study.play(None, Ok(played))
    }

    fn add_glyph(&mut self, digits: &str) -> Result<()> {
        let number: u8 = digits.parse().map_err(|_| anyhow!("'${digits:.8}' is not a glyph"))?;
        match Mark::ALL.get(usize::from(number).wrapping_sub(1)) {
            Some(&mark) => self.study.mark(mark),
            None => self.study.node().properties.push(Tag::new(GLYPH_KEY, &number.to_string())),
        }
        Ok(())
    }
}

fn run_length(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(test).len()
}

/// The words up to the closing parenthesis, if they are a remark such as `(the Tiger)` or `(0:12)`
/// and no variation.
fn remark_in_parentheses<'a>(text: &'a str, tokens: &[Token]) -> Option<Vec<&'a str>> {
    let mut words = Vec::new();
    for token in tokens {
        match token {
            Token::Word(word) => words.push(&text[word.clone()]),
            Token::Close => return Some(words),
            _ => return None,
        }
        // A variation begins with a square, be it a mistyped one, or with its number.
        if words.len() <= 2 && moves::begins_like_a_square(&narrowed(&words.concat())) {
            return None;
        }
    }
    None
}
