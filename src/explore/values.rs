//! Our value of a move, from the book or else from a search, and how hard the move is to face.

use std::collections::{HashMap, HashSet};

use crate::book::BookLookup;
use crate::games::othello::{Board, Move, Position, Square, Symmetry};
use crate::pvs::Pvs;
use crate::search::{BookMove, DISC, Limits, MoveSet, Query, Score, StopFlag, unwatched};

/// A move is good if it gives away this much at most.
pub const GOOD_MARGIN: i32 = 2 * DISC;
/// The count of positions to learn stops here.
pub const MAX_TO_LEARN: u32 = 1000;

/// A move, and what it is worth to its player.
#[derive(Clone, Copy, Debug)]
pub struct ValuedMove {
    pub square: Square,
    pub score: Score,
    pub depth: u32,
    pub is_from_book: bool,
}

/// Values moves. Mirrored moves and mirrored positions always get the same value.
pub struct Valuer<'a> {
    book: &'a mut BookLookup,
    pvs: &'a mut Pvs,
    limits: Limits,
    stop: &'a StopFlag,
    /// Whether a value of the book is taken even where `limits` would search deeper.
    takes_any_depth: bool,
    /// The best of a set of squares on a canonical board, for each search that has been made.
    searched: HashMap<(Board, u64), ValuedMove>,
}

impl<'a> Valuer<'a> {
    /// Once `stop` is raised, its answers are cut short and must not be used.
    pub fn new(
        book: &'a mut BookLookup,
        pvs: &'a mut Pvs,
        limits: Limits,
        stop: &'a StopFlag,
    ) -> Self {
        Self { book, pvs, limits, stop, takes_any_depth: false, searched: HashMap::new() }
    }

    /// Makes it search only for the moves that the book has no value for.
    pub fn taking_any_depth(self) -> Self {
        Self { takes_any_depth: true, ..self }
    }

    /// The value of a legal move.
    pub fn value(&mut self, position: Position, square: Square) -> ValuedMove {
        let known = self.book_moves(position).into_iter().find(|known| known.square == square);
        known.unwrap_or_else(|| {
            let board = position.board;
            ValuedMove { square, ..self.search(board, board.mirror_images(square)) }
        })
    }

    /// The best move. The mover must have one.
    pub fn best(&mut self, position: Position) -> ValuedMove {
        let playable = self.book.playable_moves(position);
        let square = match playable.first() {
            Some(best) if self.is_deep_enough(best, position) => best.square,
            _ => self.search(position.board, position.board.moves()).square,
        };
        self.value(position, square)
    }

    /// How many of the opponent's replies to a legal move are within two discs of the best. It is
    /// 0 if the opponent cannot move.
    pub fn good_replies(&mut self, position: Position, square: Square) -> u32 {
        self.good_moves(position.after(Move::Place(square))).len() as u32
    }

    /// In how many positions the mover must know the best move, from the one after `square` up to
    /// move number `last_move`, to be ready for every good reply. Mirrors and transpositions count
    /// once. The count stops at [`MAX_TO_LEARN`].
    pub fn positions_to_learn(
        &mut self,
        position: Position,
        square: Square,
        last_move: u32,
    ) -> u32 {
        let learner = position.mover;
        let mut count = 0;
        let mut seen = HashSet::new();
        let mut pending = vec![position.after(Move::Place(square))];
        while count < MAX_TO_LEARN
            && !self.stop.is_raised()
            && let Some(reached) = pending.pop()
        {
            // On the canonical board, a tie between two moves is broken alike in every orientation.
            let reached = reached.canonical();
            let number = reached.move_number();
            if number > last_move || reached.board.is_over() || !seen.insert(reached) {
                continue;
            }
            if reached.mover == learner {
                count += 1;
            }
            if number == last_move {
                continue;
            }
            let followed = if reached.mover == learner {
                vec![self.best(reached)]
            } else {
                self.good_moves(reached)
            };
            pending.extend(followed.iter().map(|next| reached.after(Move::Place(next.square))));
        }
        count
    }

    /// The moves within [`GOOD_MARGIN`] of the best. Of mirrored moves only one is given.
    pub fn good_moves(&mut self, position: Position) -> Vec<ValuedMove> {
        let board = position.board;
        let mut unvalued = board.moves();
        let mut valued = Vec::new();
        for known in self.book_moves(position) {
            if unvalued & known.square.bit() != 0 {
                unvalued &= !board.mirror_images(known.square);
                valued.push(known);
            }
        }
        let floor =
            |valued: &[ValuedMove]| valued.iter().map(|one| one.score.value() - GOOD_MARGIN).max();
        // The other moves are found best first, so the first that is not good ends the search.
        while unvalued != 0 {
            let found = self.search(board, unvalued);
            unvalued &= !board.mirror_images(found.square);
            valued.push(found);
            if Some(found.score.value()) < floor(&valued) {
                break;
            }
        }
        let floor = floor(&valued);
        valued.retain(|one| Some(one.score.value()) >= floor);
        valued
    }

    /// The book's moves that need no search.
    fn book_moves(&mut self, position: Position) -> Vec<ValuedMove> {
        let mut known = self.book.moves(position);
        known.retain(|book_move| self.is_deep_enough(book_move, position));
        let valued = |book_move: &BookMove| ValuedMove {
            square: book_move.square,
            score: self.book.score(position, book_move),
            depth: book_move.depth,
            is_from_book: true,
        };
        known.iter().map(valued).collect()
    }

    fn is_deep_enough(&self, book_move: &BookMove, position: Position) -> bool {
        self.takes_any_depth
            || book_move.strength >= self.limits.last_depth(position.board.empties())
    }

    /// The best of the `allowed` legal moves, which must include their mirror images. A search's
    /// result depends a little on the orientation, so it is made on the canonical board.
    fn search(&mut self, board: Board, allowed: u64) -> ValuedMove {
        let canonical = board.canonical();
        let allowed = Symmetry::between(board, canonical).apply(allowed);
        let found = *self.searched.entry((canonical, allowed)).or_insert_with(|| {
            let query = Query {
                allowed: MoveSet::of_squares(canonical, allowed),
                ..Query::new(canonical, self.limits)
            };
            self.pvs.clear();
            let outcome = self.pvs.search(&query, self.stop, &mut unwatched);
            let best = outcome.best_move().and_then(Move::square);
            ValuedMove {
                square: best.unwrap_or(Square::first(allowed)),
                score: outcome.score(),
                depth: outcome.depth(),
                is_from_book: false,
            }
        });
        let square = Square::first(Symmetry::between(canonical, board).apply(found.square.bit()));
        ValuedMove { square, ..found }
    }
}
