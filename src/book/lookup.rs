//! Looking positions up in a main book and the user's own together.

use std::collections::HashMap;
use std::sync::Arc;

use super::backup::{self, BookValue};
use super::entry::BookEntry;
use super::store::Book;
use crate::games::othello::{Board, Color, Move, Position, Square, Symmetry, squares};
use crate::search::{BookMove, DISC, Score, WIN};

pub struct BookLookup {
    main: Arc<Book>,
    own: Book,
    /// What a proved draw is worth to Black, in discs.
    contempt: i32,
    /// The canonical positions whose stored values do not hold, as far as they have been asked for.
    revised: HashMap<Position, BookValue>,
}

impl BookLookup {
    pub fn new(main: Arc<Book>, own: Book, contempt: i32) -> Self {
        Self { main, own, contempt, revised: HashMap::new() }
    }

    pub fn of(book: impl Into<Arc<Book>>) -> Self {
        Self::new(book.into(), Book::default(), 0)
    }

    pub fn set_contempt(&mut self, contempt: i32) {
        if contempt != std::mem::replace(&mut self.contempt, contempt) {
            self.revised.clear();
        }
    }

    pub fn set_own(&mut self, own: Book) {
        self.own = own;
        self.revised.clear();
    }

    /// What both books say of the position together.
    fn entry(&self, canonical: Board) -> Option<BookEntry> {
        let main = self.main.entry(canonical);
        main.into_iter().chain(self.own.entry(canonical)).reduce(BookEntry::joined)
    }

    /// The value and the strength of the position's own entry.
    pub fn value(&mut self, position: Position) -> Option<(i32, u32)> {
        let known = self.value_of(position.board.canonical(), position.mover)?;
        Some((known.value.into(), known.strength.into()))
    }

    fn value_of(&mut self, canonical: Board, mover: Color) -> Option<BookValue> {
        let position = Position { board: canonical, mover };
        if let Some(&known) = self.revised.get(&position) {
            return Some(known);
        }
        let entry = self.entry(canonical)?;
        let is_learned = self.own.entry(canonical).is_some_and(|own| !own.has_imported_value);
        let has_contempt = self.contempt != 0 && entry.leads_to_draw;
        if !is_learned && !has_contempt {
            return Some(BookValue::of(&entry));
        }
        let draw = self.value_of_draw(mover);
        let revised = backup::back_up(&entry, draw, |next| self.value_after(next, mover));
        self.revised.insert(position, revised);
        Some(revised)
    }

    /// What a move that gives the board `next` is worth to `player`, who makes it.
    fn value_after(&mut self, next: Board, player: Color) -> Option<BookValue> {
        backup::reached(next, |board, passed| {
            self.value_of(board, if passed { player } else { player.opponent() })
        })
    }

    fn value_of_draw(&self, mover: Color) -> i16 {
        (self.contempt * DISC * mover.sign()).clamp(-WIN, WIN) as i16
    }

    /// The moves that have a value, best first and without their lines.
    pub fn moves(&mut self, position: Position) -> Vec<BookMove> {
        let Position { board, mover } = position;
        let canonical = board.canonical();
        let entry = self.entry(canonical).unwrap_or_else(|| BookEntry::count_only(canonical, 0));
        let draw = self.value_of_draw(mover);
        let valued: Vec<_> =
            backup::moves(&entry, draw, |next| self.value_after(next, mover)).collect();

        let to_canonical = Symmetry::between(board, canonical);
        let book_move = |square: Square| {
            // Mirrored moves are one move, so all get the deepest value that any of them has.
            let images = to_canonical.apply(board.mirror_images(square));
            let known = valued.iter().filter(|(image, _)| images & image.bit() != 0);
            let (_, known) = known.max_by_key(|(_, known)| (known.strength, known.value))?;
            let next = position.after(Move::Place(square)).past_pass().board;
            Some(BookMove {
                square,
                value: known.value.into(),
                depth: known.depth.into(),
                strength: known.strength.into(),
                games: self.entry(next.canonical()).map_or(0, |entry| entry.games),
                line: Vec::new(),
            })
        };
        let mut moves: Vec<BookMove> = squares(board.moves()).filter_map(book_move).collect();
        moves.sort_by_key(|book_move| (-book_move.value, book_move.square.index()));
        moves
    }

    /// Those of [`Self::moves`] that were searched as deeply as the position. There are none unless
    /// the best is within a disc of the position's value, since the book may lack its best move.
    pub fn playable_moves(&mut self, position: Position) -> Vec<BookMove> {
        let Some((value, strength)) = self.value(position) else { return Vec::new() };
        let mut moves = self.moves(position);
        moves.retain(|book_move| book_move.strength >= strength);
        if moves.first().is_some_and(|best| best.value < value - DISC) {
            moves.clear();
        }
        moves
    }

    /// The score of one of the position's moves. It is exact if the book has solved the move.
    pub fn score(&self, position: Position, book_move: &BookMove) -> Score {
        let is_solved = book_move.strength >= position.board.empties();
        if is_solved && self.contempt == 0 && book_move.value % DISC == 0 {
            Score::Exact { discs: book_move.value / DISC }
        } else {
            Score::Estimate { hundredths: book_move.value }
        }
    }

    /// The move, and the book's best play after it as far as that bears on the move's value.
    pub fn line(&mut self, position: Position, first: &BookMove) -> Vec<Move> {
        let mut line = vec![Move::Place(first.square)];
        let mut reached = position.after(line[0]);
        let mut for_black = first.value * position.mover.sign();
        loop {
            let next = reached.past_pass();
            let Some(best) = self.playable_moves(next).into_iter().next() else { return line };
            let next_for_black = best.value * next.mover.sign();
            if (next_for_black - for_black).abs() > DISC {
                return line;
            }
            if next != reached {
                line.push(Move::Pass);
            }
            line.push(Move::Place(best.square));
            reached = next.after(Move::Place(best.square));
            for_black = next_for_black;
        }
    }

    /// [`Self::moves`], with their lines.
    pub fn lines(&mut self, position: Position) -> Vec<BookMove> {
        let moves = self.moves(position).into_iter();
        moves.map(|first| BookMove { line: self.line(position, &first), ..first }).collect()
    }
}
