//! Loose text: moves and boards as people type and paste them.
//!
//! There is one rule. A line of moves continues the game above it if it is legal there, and
//! otherwise begins a game. Lines that are each a game by themselves stay apart, unless their whole
//! paragraph or the whole text is one game. A line with a typo goes with the game that it fits better.

mod labels;
mod line;
mod passage;

use std::collections::VecDeque;

use anyhow::{Result, ensure};

use line::MoveLine;
pub use passage::bracketed_game;
use passage::{Content, Passage, TextLine};

use super::fields::Fields;
use super::text_stream::{TextStream, narrowed};
use super::{Item, Record, boards, moves};
use crate::games::othello::{History, Move, Position};

/// The most lines of one game: a line for each move and each pass.
const MAX_LINES: usize = 128;
/// Fewer moves than this may be legal from the start by chance.
const CONVINCING_MOVES: usize = 4;

/// Whether `line` has moves, be they mistyped ones.
pub fn has_moves(line: &str) -> bool {
    MoveLine::find(&narrowed(line)).is_some_and(|found| !found.may_be_text)
}

/// Whether `line` has a game or a position, or the start of one.
pub fn begins_item(line: &str) -> bool {
    let line = narrowed(line);
    boards::is_board(&line)
        || boards::begins_diagram(&line)
        || MoveLine::find(&line).is_some_and(|found| !found.may_be_text || found.game.is_some())
}

fn is_only_moves(text: &str) -> bool {
    Move::named(text.trim()).is_some() || moves::begins_with_two_moves(&narrowed(text))
}

/// The game in a table's cell or in a JSON string: a transcript, or a board with any moves.
pub fn read_value(text: &str) -> Result<Record> {
    let text = narrowed(text);
    if boards::is_board(&text) {
        return boards::read_line(&text);
    }
    let record = match MoveLine::find(&text) {
        Some(found) => found.record()?,
        None => moves::read(&text)?,
    };
    ensure!(!record.history.plies().is_empty(), "there are no moves");
    Ok(record)
}

/// The games of a text, one after the other.
#[derive(Default)]
pub struct Games {
    /// The passages that have been read, but not used yet.
    ahead: VecDeque<Passage>,
    has_begun: bool,
    /// How many games in a row had one line each and no text above them. Text in such a list is
    /// more likely a damaged game than a title.
    list_length: usize,
}

/// Where the first line of a game stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    FirstInText,
    FirstInParagraph,
    InParagraph,
}

impl Games {
    pub fn next(&mut self, source: &mut TextStream) -> Option<Item> {
        self.take_titles_as_text(source);
        if let Some(stray) = self.take_stray_text() {
            return Some(stray);
        }
        let Passage { text_above, line, content } = self.ahead.pop_front()?;
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let is_in_list = text_above.iter().all(|above| above.text.is_empty());
        self.list_length = if is_in_list { self.list_length + 1 } else { 0 };

        let record = match content {
            Content::End if is_first => {
                let first = text_above.iter().find(|above| !above.text.is_empty())?;
                return Some(Item { line: first.line, record: Err(passage::no_game(&first.text)) });
            }
            Content::End => return None,
            Content::Whole(record) => {
                self.list_length = 0;
                return Some(Item { line, record });
            }
            Content::Board(record) => Ok(record),
            Content::Moves(moves) => moves.record(),
        };
        let mut item = Item { line, record };
        if !source.is_live {
            let place = if is_first {
                Place::FirstInText
            } else if text_above.is_empty() {
                Place::InParagraph
            } else {
                Place::FirstInParagraph
            };
            self.join_next_lines(&mut item, source, place);
        }
        let fields = self.take_labels(&text_above, source);
        item.record = item.record.and_then(|record| fields.apply(record));
        Some(item)
    }

    /// The passage at `index` among those not used yet.
    fn peek(&mut self, index: usize, source: &mut TextStream) -> &Passage {
        while self.ahead.len() <= index {
            self.ahead.push_back(Passage::read(source, source.is_live && self.list_length > 0));
        }
        &self.ahead[index]
    }

    /// Passes over lines such as `A1 league`, whose one square begins no game.
    fn take_titles_as_text(&mut self, source: &mut TextStream) {
        let mut text_above = Vec::new();
        while let Content::Moves(moves) = &self.peek(0, source).content
            && moves.may_be_text
            && moves.game.is_none()
        {
            let text = moves.text.clone();
            let Some(title) = self.ahead.pop_front() else { break };
            // However many titles there are, only so much of the text is kept.
            text_above.truncate(MAX_LINES);
            text_above.extend(title.text_above);
            text_above.push(TextLine { line: title.line, text });
        }
        self.ahead[0].text_above.splice(..0, text_above);
    }

    fn take_stray_text(&mut self) -> Option<Item> {
        let next = self.ahead.front_mut()?;
        let shortest_list = if matches!(next.content, Content::End) { 2 } else { 1 };
        let touches_both = next.text_above.iter().all(|above| !above.text.is_empty());
        if self.list_length < shortest_list || !touches_both || labels::are_in(&next.text_above) {
            return None;
        }
        let index = next.text_above.iter().position(|above| passage::is_stray(&above.text))?;
        let stray = next.text_above.remove(index);
        Some(Item { line: stray.line, record: Err(passage::no_game(&stray.text)) })
    }

    /// Adds the lines that continue the item's game. If one has a typo, the item becomes that fault.
    fn join_next_lines(&mut self, item: &mut Item, source: &mut TextStream, place: Place) {
        let game = match &mut item.record {
            Ok(record) if record.answers.is_empty() => &mut record.history,
            Ok(_) => return,
            Err(_) => return self.drop_rest_of_game(source, false),
        };

        // 1. Count the lines that are legal one after the other, and those that must be joined.
        let mut trial = History::new(game.current());
        let mut legal = 0;
        let mut joined = 0;
        let mut has_other_game = false;
        while legal < MAX_LINES
            && let Passage { content: Content::Moves(moves), text_above, .. } =
                self.peek(legal, source)
            && moves.continues(&mut trial)
        {
            legal += 1;
            let follows_joined_line = joined > 0 && joined + 1 == legal && text_above.is_empty();
            let is_convincing = moves.len() >= CONVINCING_MOVES || !text_above.is_empty();
            has_other_game |= moves.game.is_some() && is_convincing;
            if !has_other_game && (moves.game.is_none() || follows_joined_line) {
                joined = legal;
            }
        }

        // 2. The line after them may be a part of this game with a typo. If it is not, they may
        // be the whole text, or the whole paragraph.
        self.peek(legal, source);
        if !has_other_game && self.has_typo(legal, trial.current(), joined > 0) {
            joined = legal + 1;
        } else if place == Place::FirstInText && matches!(self.ahead[legal].content, Content::End) {
            joined = legal;
        } else if place != Place::InParagraph
            && let Some(paragraph) =
                self.ahead.iter().take(legal + 1).position(Passage::begins_paragraph)
        {
            joined = joined.max(paragraph);
        }

        // 3. Play the lines that belong to the game.
        let mut fault = None;
        for passage in self.ahead.drain(..joined) {
            if let Content::Moves(moves) = &passage.content
                && let Err(cause) = moves.play(game)
            {
                fault = Some(Item { line: passage.line, record: Err(cause) });
            }
        }
        if joined > 0 {
            self.list_length = 0;
        }
        if let Some(fault) = fault {
            *item = fault;
            self.drop_rest_of_game(source, true);
        }
    }

    /// Whether the passage at `index`, which is illegal at `position`, was meant to be played there.
    fn has_typo(&self, index: usize, position: Position, is_wrapped: bool) -> bool {
        let passage = &self.ahead[index];
        let Content::Moves(moves) = &passage.content else { return false };
        if position.board.is_over() || moves.is_numbered_from_one {
            return false;
        }
        if moves.game.is_some() || moves.may_be_text {
            // With one move or one pair on each line, a typo may make a first move such as d3.
            let is_short =
                |passage: &Passage| matches!(&passage.content, Content::Moves(it) if it.len() <= 2);
            return is_wrapped
                && passage.text_above.is_empty()
                && is_short(passage)
                && is_short(&self.ahead[index - 1]);
        }
        let here = moves.fit(position);
        let alone = moves.fit(Position::START);
        here > alone
            || (here == alone
                && !passage.has_heading()
                && (is_wrapped || alone < moves.len() || alone < 2))
    }

    /// Passes over the later lines of a game with a fault, which would each be a fault too.
    fn drop_rest_of_game(&mut self, source: &mut TextStream, is_wrapped: bool) {
        for _ in 0..MAX_LINES {
            let passage = self.peek(0, source);
            let Content::Moves(moves) = &passage.content else { return };
            let fit = moves.fit(Position::START);
            let is_short_game = moves.game.is_some() || (fit == moves.len() && fit >= 2);
            let stands_apart = !is_wrapped || !passage.text_above.is_empty();
            let begins_game = fit >= CONVINCING_MOVES || (is_short_game && stands_apart);
            if begins_game || moves.is_numbered_from_one || passage.has_heading() {
                return;
            }
            self.ahead.pop_front();
        }
    }

    /// The values of the labels above the game, and of those below it that are its own.
    fn take_labels(&mut self, text_above: &[TextLine], source: &mut TextStream) -> Fields {
        let mut fields = Fields::default();
        labels::add_to(&mut fields, text_above);
        if source.is_live {
            return fields;
        }
        let is_last =
            !matches!(self.peek(0, source).content, Content::Moves(_) | Content::Board(_));
        let below = &mut self.ahead[0].text_above;
        if labels::are_in(below) {
            let count = if is_last {
                below.len()
            } else {
                labels::count_below(below, labels::are_in(text_above))
            };
            labels::add_to(&mut fields, &below[..count]);
            below.drain(..count);
            self.list_length = 0;
        }
        fields
    }
}
