//! Looking positions up in a main book and the user's own together.

use std::collections::HashMap;
use std::sync::Arc;

use super::backup::{self, Worth};
use super::{Book, Page};
use crate::games::othello::{Board, Color, Move, Position, Square, Symmetry};
use crate::search::{BookMove, DISC, WIN};

pub struct BookLookup {
    main: Arc<Book>,
    own: Book,
    /// What a proved draw is worth to Black, in discs.
    contempt: i32,
    /// The canonical positions whose stored values do not hold, as far as they have been asked for.
    revised: HashMap<Position, Worth>,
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

    /// And whether the user's book has a part in it.
    fn page(&self, canonical: Board) -> Option<(Page, bool)> {
        let own = self.own.page(canonical);
        let is_learned = own.as_ref().is_some_and(|page| !page.is_imported);
        let page = self.main.page(canonical).into_iter().chain(own).reduce(Page::joined)?;
        Some((page, is_learned))
    }

    /// The value and the strength of the position's own page.
    pub fn value(&mut self, position: Position) -> Option<(i32, u32)> {
        let worth = self.worth(position.board.canonical(), position.mover)?;
        Some((worth.value.into(), worth.strength.into()))
    }

    fn worth(&mut self, board: Board, mover: Color) -> Option<Worth> {
        if let Some(&known) = self.revised.get(&Position { board, mover }) {
            return Some(known);
        }
        let (page, is_learned) = self.page(board)?;
        if !is_learned && (self.contempt == 0 || !page.leads_to_draw) {
            return Some(Worth::of(&page));
        }
        let worth = backup::back_up(&page, self.draw(mover), |next| self.after(next, mover));
        self.revised.insert(Position { board, mover }, worth);
        Some(worth)
    }

    fn after(&mut self, next: Board, player: Color) -> Option<Worth> {
        backup::reached(next, |board, passed| {
            self.worth(board, if passed { player } else { player.opponent() })
        })
    }

    fn draw(&self, mover: Color) -> i16 {
        (self.contempt * DISC * mover.sign()).clamp(-WIN, WIN) as i16
    }

    /// The moves that have a value, best first and without their lines. Our own pages have all.
    pub fn moves(&mut self, position: Position) -> Vec<BookMove> {
        let Position { board, mover } = position;
        let canonical = board.canonical();
        let page = self.page(canonical).map_or_else(|| Page::blank(canonical, 0), |found| found.0);
        let back = Symmetry::between(canonical, board);
        let valued: Vec<_> =
            backup::moves(&page, self.draw(mover), |next| self.after(next, mover)).collect();
        let book_move = |(square, worth): (Square, Worth)| {
            let square = Square::first(back.apply(square.bit()));
            let next = position.after(Move::Place(square)).past_pass().board;
            BookMove {
                square,
                value: worth.value.into(),
                depth: worth.depth.into(),
                strength: worth.strength.into(),
                games: self.page(next.canonical()).map_or(0, |(page, _)| page.games),
                line: Vec::new(),
            }
        };
        let mut moves: Vec<BookMove> = valued.into_iter().map(book_move).collect();
        moves.sort_by_key(|book_move| (-book_move.value, book_move.square.index()));
        moves
    }

    /// Those of [`Self::moves`] that were searched as deeply as the position, if they bear out its
    /// value. An imported page may lack its best move.
    pub fn sound_moves(&mut self, position: Position) -> Vec<BookMove> {
        let Some((value, strength)) = self.value(position) else { return Vec::new() };
        let mut moves = self.moves(position);
        moves.retain(|book_move| book_move.strength >= strength);
        if moves.first().is_some_and(|best| best.value >= value - DISC) {
            moves
        } else {
            Vec::new()
        }
    }

    /// The move, and the book's best play after it as far as that bears on the move's value.
    pub fn line(&mut self, position: Position, first: &BookMove) -> Vec<Move> {
        let mut line = vec![Move::Place(first.square)];
        let mut reached = position.after(line[0]);
        let mut value = first.value;
        while let next = reached.past_pass()
            && let Some(best) = self.sound_moves(next).first()
            && (best.value * next.mover.sign() - value * position.mover.sign()).abs() <= DISC
        {
            line.extend((next != reached).then_some(Move::Pass));
            line.push(Move::Place(best.square));
            reached = next.after(Move::Place(best.square));
            value = best.value * next.mover.sign() * position.mover.sign();
        }
        line
    }

    /// [`Self::moves`], with their lines.
    pub fn lines(&mut self, position: Position) -> Vec<BookMove> {
        let moves = self.moves(position).into_iter();
        moves.map(|first| BookMove { line: self.line(position, &first), ..first }).collect()
    }
}
