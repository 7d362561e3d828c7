//! Finds the moves in a line that may have other words too.

use anyhow::Result;

use crate::games::othello::{History, Move, Position};
use crate::records::{Record, moves, play_numbered};

/// A word that begins with so many legal moves is a game, whatever stands before it.
const CERTAIN_MOVES: usize = 8;
/// The most words of a line that are looked at. A game with all its numbers has fewer than half.
const MAX_WORDS: usize = 1000;

/// One move of a line, or what stands in its place.
#[derive(Clone, Debug)]
enum Token {
    Move(Move),
    /// `--`, which is a pass only where one is forced.
    Dashes,
    Typo(String),
}

/// The moves of one line, which may be a whole game or a part of one.
pub struct MoveLine {
    tokens: Vec<Token>,
    /// The line has one square among other words, so it may be a title such as `A1 league`.
    pub may_be_text: bool,
    /// The whole line, if it may be text.
    pub text: String,
    /// It numbers its first move 1.
    pub is_numbered_from_one: bool,
    /// The game of these moves from the start, if they are one.
    pub game: Option<History>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Nothing but squares and passes, such as `f5d6`.
    Moves,
    /// Mostly letters with digits, such as `b9` or `f5d6c`.
    Typo,
    Number,
    /// What may stand between moves: a colour, Japanese, or a remark in brackets.
    Filler,
    Dashes,
    Other,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    kind: Kind,
    squares: usize,
}

impl Word<'_> {
    fn is_move(&self) -> bool {
        matches!(self.kind, Kind::Moves | Kind::Typo)
    }
}

impl MoveLine {
    /// `None` for a line of text. Full-width letters must have been narrowed.
    pub fn find(line: &str) -> Option<Self> {
        let words = words(line);
        let first = first_move(&words)?;
        let rest = &words[first..];
        let last = rest.iter().rposition(Word::is_move)?;

        let mut tokens = Vec::with_capacity(64);
        for (index, word) in rest.iter().enumerate() {
            match word.kind {
                // What looks like a move after the end of the run is a remark, if it is none.
                Kind::Other
                    if !rest[index..=last.max(index)].iter().any(|it| it.kind == Kind::Moves) =>
                {
                    if is_cut_short(rest, index) {
                        tokens.push(Token::Typo(word.text.to_lowercase()));
                    }
                    break;
                }
                Kind::Filler if is_cut_short(rest, index) => {
                    tokens.push(Token::Typo(word.text.to_lowercase()))
                }
                Kind::Moves | Kind::Typo | Kind::Other => push_moves(&mut tokens, word),
                Kind::Dashes => tokens.push(Token::Dashes),
                Kind::Number | Kind::Filler => {}
            }
        }
        let has_text = words.iter().any(|word| matches!(word.kind, Kind::Other | Kind::Filler));
        let may_be_text = has_text && rest.iter().map(|word| word.squares).sum::<usize>() < 2;
        let mut found = Self {
            tokens,
            may_be_text,
            text: if may_be_text { line.to_owned() } else { String::new() },
            is_numbered_from_one: first > 0
                && words[first - 1].text == "1"
                && !line.contains("..."),
            game: None,
        };
        let mut game = History::default();
        if found.continues(&mut game) && !game.plies().is_empty() {
            found.game = Some(game);
        }
        Some(found)
    }

    /// How many moves it has, with the mistyped ones.
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Plays the moves. After the end of the game, anything but another move is a remark.
    pub fn play(&self, game: &mut History) -> Result<()> {
        for token in &self.tokens {
            let parsed = match token {
                Token::Move(played) => Ok(*played),
                Token::Dashes if game.current().must_pass() => Ok(Move::Pass),
                Token::Dashes => continue,
                Token::Typo(_) if game.current().board.is_over() => break,
                Token::Typo(word) => Err(moves::not_a_move(word)),
            };
            play_numbered(game, None, parsed)?;
        }
        Ok(())
    }

    /// Plays the moves if all are legal, and otherwise leaves the game as it is.
    pub fn continues(&self, game: &mut History) -> bool {
        // Most lines fail at their first move, and then no message needs to be made.
        let board = game.current().past_pass().board;
        match self.tokens.first() {
            Some(Token::Move(Move::Place(square))) if board.moves() & square.bit() == 0 => {
                return false;
            }
            _ if board.is_over() => return false,
            _ => {}
        }
        let length = game.plies().len();
        let played = self.play(game);
        if played.is_err() {
            game.truncate(length);
        }
        played.is_ok()
    }

    /// How many of the moves can be played from `position`, if one of them may be corrected.
    pub fn fit(&self, position: Position) -> usize {
        fit(&self.tokens, position, true)
    }

    pub fn record(&self) -> Result<Record> {
        let mut game = History::default();
        match &self.game {
            Some(known) => game.clone_from(known),
            None => self.play(&mut game)?,
        }
        Ok(Record::new(game))
    }
}

fn fit(tokens: &[Token], mut position: Position, may_correct: bool) -> usize {
    for (index, token) in tokens.iter().enumerate() {
        position = position.past_pass();
        match token {
            Token::Dashes | Token::Move(Move::Pass) => {}
            Token::Move(played) if let Ok(after) = position.play(*played) => position = after,
            _ if may_correct => {
                let rest = &tokens[index + 1..];
                let corrected = |legal| index + 1 + fit(rest, position.after(legal), false);
                return position.legal_moves().into_iter().map(corrected).max().unwrap_or(index);
            }
            _ => return index,
        }
    }
    tokens.len()
}

/// The index of the word with which the line's moves begin.
fn first_move(words: &[Word]) -> Option<usize> {
    let first = words.iter().position(Word::is_move)?;
    if let Some(game) = words[first + 1..].iter().position(is_certain_game)
        && !is_certain_game(&words[first])
    {
        return Some(first + 1 + game);
    }
    // A run is what stands between two ordinary words. The first with two squares is the game.
    let mut start = 0;
    for run in words.split(|word| word.kind == Kind::Other) {
        if run.iter().map(|word| word.squares).sum::<usize>() >= 2 || run.len() == words.len() {
            return Some(start + run.iter().position(Word::is_move)?);
        }
        start += run.len() + 1;
    }
    // One square counts only at the start of its line, or after a label such as `Moves:`.
    let is_label =
        |word: &Word| word.kind != Kind::Other || word.text.eq_ignore_ascii_case("moves");
    let square = words.iter().position(|word| word.squares == 1)?;
    words[..square].iter().all(is_label).then_some(first)
}

fn is_certain_game(word: &Word) -> bool {
    let mut tokens = Vec::new();
    if word.squares >= CERTAIN_MOVES {
        push_moves(&mut tokens, word);
    }
    fit(&tokens, Position::START, false) >= CERTAIN_MOVES
}

/// Whether the word at `index` ends the line where a move should stand, as `c` does in `f5 d6 c`.
fn is_cut_short(words: &[Word], index: usize) -> bool {
    let follows_one_move =
        index > 0 && words[index - 1].kind == Kind::Moves && words[index - 1].squares == 1;
    let text = words[index].text;
    let begins_with_column =
        text.starts_with(|glyph: char| matches!(glyph.to_ascii_lowercase(), 'a'..='h'));
    index + 1 == words.len() && follows_one_move && begins_with_column && text.len() <= 2
}

fn push_moves(tokens: &mut Vec<Token>, word: &Word) {
    let mut rest = word.text.trim_start_matches(|glyph: char| glyph.is_ascii_digit());
    if word.kind == Kind::Other {
        return tokens.push(Token::Typo(word.text.to_lowercase()));
    }
    while !rest.is_empty() {
        if let Some((played, after)) = moves::leading_move(rest) {
            tokens.push(Token::Move(played));
            rest = after;
            continue;
        }
        // A typo reaches to the next thing that reads as a move.
        let mut ends = rest.char_indices().skip(1).map(|(end, _)| end);
        let end =
            ends.find(|&end| moves::leading_move(&rest[end..]).is_some()).unwrap_or(rest.len());
        tokens.push(Token::Typo(rest[..end].to_lowercase()));
        rest = &rest[end..];
    }
}

/// Japanese has no spaces between its words and a move.
fn is_japanese(glyph: char) -> bool {
    glyph >= '\u{2e80}' && glyph.is_alphanumeric()
}

fn is_in_word(glyph: char) -> bool {
    glyph.is_ascii_alphanumeric() || (glyph < '\u{2e80}' && glyph.is_alphanumeric())
}

/// The words of a line, up to a comment that follows moves.
fn words(line: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    let mut rest = line;
    let mut is_in_brackets = false;
    let mut squares = 0;
    while let Some(first) = rest.chars().next()
        && words.len() < MAX_WORDS
    {
        let run = |test: fn(char) -> bool| rest.find(|glyph| !test(glyph)).unwrap_or(rest.len());
        let mut length = first.len_utf8();
        if is_in_word(first) {
            length = run(is_in_word);
            let mut word = classify(without_next_number(rest, length));
            length = word.text.len();
            if is_in_brackets && word.kind == Kind::Other {
                word.kind = Kind::Filler;
            }
            squares += word.squares;
            words.push(word);
        } else if is_japanese(first) {
            length = run(is_japanese);
            words.push(Word { text: &rest[..length], kind: Kind::Filler, squares: 0 });
        } else if rest.starts_with("--") {
            length = 2;
            words.push(Word { text: "--", kind: Kind::Dashes, squares: 0 });
        } else if matches!(first, '%' | '#')
            && (squares >= 2 || words.first().is_some_and(Word::is_move))
        {
            break;
        } else if matches!(first, '(' | '{' | ')' | '}') {
            is_in_brackets = squares > 0 && matches!(first, '(' | '{');
        }
        rest = &rest[length..];
    }
    words
}

/// The word of `length` bytes that begins `text`. In `f52.`, the 2 is the next move's number.
fn without_next_number(text: &str, length: usize) -> &str {
    let word = &text[..length];
    let letters = word.trim_end_matches(|glyph: char| glyph.is_ascii_digit()).len();
    let has_number = letters > 0 && length > letters + 1 && text[length..].starts_with('.');
    if has_number { &word[..=letters] } else { word }
}

fn classify(text: &str) -> Word<'_> {
    let mut rest = text.trim_start_matches(|glyph: char| glyph.is_ascii_digit());
    if rest.is_empty() {
        return Word { text, kind: Kind::Number, squares: 0 };
    }
    let has_short_number = text.len() - rest.len() <= 2;
    let mut squares = 0;
    while let Some((played, after)) = moves::leading_move(rest) {
        squares += usize::from(played != Move::Pass);
        rest = after;
    }
    if rest.is_empty() && has_short_number {
        return Word { text, kind: Kind::Moves, squares };
    }
    if ["black", "white", "b", "w", "x", "o", "move"].iter().any(|it| text.eq_ignore_ascii_case(it))
    {
        return Word { text, kind: Kind::Filler, squares: 0 };
    }
    let pairs = || text.chars().zip(text.chars().skip(1));
    let like_squares = pairs().filter(|(a, b)| a.is_alphabetic() && b.is_ascii_digit()).count();
    if 3 * like_squares < text.chars().count() && squares < 2 {
        return Word { text, kind: Kind::Other, squares: 0 };
    }
    let is_square =
        |(a, b): &(char, char)| matches!((a.to_ascii_lowercase(), b), ('a'..='h', '1'..='8'));
    Word { text, kind: Kind::Typo, squares: pairs().filter(is_square).count() }
}

/// Whether a line is moves in a form that we do not read: as numbers, or as in `f 5 d 6`.
pub fn is_unreadable_game(line: &str) -> bool {
    let words = words(line);
    let digits: usize = words.iter().map(|word| word.text.len()).sum();
    let is_date_or_score = line.contains([':', '-', '/']);
    let are_numbers = words.iter().all(|word| word.kind == Kind::Number);
    let is_split_square = |pair: &[Word]| matches!(pair, [column, row] if Move::named(&[column.text, row.text].concat()).is_some());
    (are_numbers && !is_date_or_score && (words.len() >= 7 || digits >= 20))
        || (words.len() >= 4 && words.chunks(2).all(is_split_square))
}

/// How many bytes of `next` complete a move that was broken at the end of `line`.
pub fn rest_of_broken_move(line: &str, next: &str) -> Option<usize> {
    let word = line.rsplit(|glyph| !is_in_word(glyph)).next()?;
    let mut broken = word.trim_start_matches(|glyph: char| glyph.is_ascii_digit());
    while let Some((_, after)) = moves::leading_move(broken)
        && !["pa", "pas"].iter().any(|start| broken.eq_ignore_ascii_case(start))
    {
        broken = after;
    }
    let length =
        if broken.starts_with(['p', 'P']) { 4_usize.checked_sub(broken.len())? } else { 1 };
    let end = next.get(..length)?;
    Move::named(&[broken, end].concat())?;
    // In a title such as `Group A` above `1. f5`, nothing is broken.
    let before = line[..line.len() - broken.len()].trim_end();
    let follows_text = before.ends_with(char::is_alphabetic)
        && words(before).last().is_some_and(|last| !last.is_move());
    let is_number =
        length == 1 && next[1..].starts_with(|glyph: char| glyph.is_ascii_digit() || glyph == '.');
    (!broken.is_empty() && !follows_text && !is_number).then_some(length)
}

/// Whether a line ends with a letter, as it does where a move is broken.
pub fn may_break_a_move(line: &str) -> bool {
    line.ends_with(|glyph: char| glyph.is_ascii_alphabetic())
}
