//! What a book knows of one position.

use arrayvec::ArrayVec;

use crate::games::othello::{Board, Square};

/// How many of a position's best moves our search takes to the full depth.
pub const DEEP_MOVES: usize = 3;
/// The other moves are searched this deep at most.
pub const SHALLOW_DEPTH: u32 = 8;

/// Entries stand in this order, in which a move always leads to an earlier one.
pub type Key = (u32, Board);

pub fn key_of(canonical: Board) -> Key {
    (canonical.empties(), canonical)
}

/// What the search of a position found for one of its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListedMove {
    pub square: Square,
    /// In hundredths of a disc, for the mover.
    pub value: i16,
    /// The depth of our search, or the level of another program's. 0 if that is not known.
    pub depth: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookEntry {
    /// Always canonical. Only in an imported entry may the mover have no move.
    pub board: Board,
    /// The depth of our search, or the level of another program's.
    pub depth: u8,
    /// Whether the values at `depth` are exact.
    pub is_solved: bool,
    /// Whether our own search made the entry. It then lists every move, and the search at `depth`
    /// has shown that the moves of a lower depth are no better than the others.
    pub is_own_search: bool,
    /// Whether `value` is another program's. It stands until one of our own entries bears on it, or
    /// a deeper one contradicts one of its moves.
    pub has_imported_value: bool,
    /// Whether a proved draw lies here or further on, so that `contempt` may change the value.
    pub leads_to_draw: bool,
    /// Whether the last of `moves` is the leaf of a record of Edax.
    pub has_leaf: bool,
    /// Whether the entry only adds to the `games` of another. No book holds such an entry.
    pub is_count_only: bool,
    /// How many learned games passed through the position.
    pub games: u32,
    /// The position's value, backed up through the book.
    pub value: i16,
    /// An imported entry has only some of the legal moves.
    pub moves: ArrayVec<ListedMove, 64>,
}

impl BookEntry {
    /// An entry that has no moves yet.
    pub fn new(board: Board, depth: u8, is_solved: bool) -> Self {
        Self {
            board,
            depth,
            is_solved,
            is_own_search: false,
            has_imported_value: false,
            leads_to_draw: false,
            has_leaf: false,
            is_count_only: false,
            games: 0,
            value: 0,
            moves: ArrayVec::new(),
        }
    }

    pub fn count_only(board: Board, games: u32) -> Self {
        Self { games, is_count_only: true, ..Self::new(board, 0, false) }
    }

    pub fn listed(&self, square: Square) -> Option<ListedMove> {
        self.moves.iter().copied().find(|listed| listed.square == square)
    }

    /// The depth of a search of ours that the entry is as good as.
    pub fn strength(&self) -> u32 {
        self.strength_at(self.depth)
    }

    /// The same for a value of this `depth`. Only a solve is as good as a search to the end.
    pub fn strength_at(&self, depth: u8) -> u32 {
        let empties = self.board.empties();
        let deepest = if self.is_solved { empties } else { empties.saturating_sub(1) };
        u32::from(depth).min(deepest)
    }

    /// The depth of the moves that our search does not take to the full depth. Their values may
    /// have been lowered to stay below the best, so they are never exact.
    pub fn shallow_depth(&self) -> u8 {
        let depth = SHALLOW_DEPTH.min(self.board.empties().saturating_sub(1));
        self.depth.min(depth as u8)
    }

    /// Joins two entries for one position. The games add up, and the deeper search stays. Of equal
    /// ones our own stays, and otherwise the `later`. No move that we have valued loses its value.
    pub fn joined(self, later: Self) -> Self {
        let [mut kept, other] =
            if self.rank() > later.rank() { [self, later] } else { [later, self] };
        kept.games = kept.games.saturating_add(other.games);
        if other.is_own_search {
            for listed in other.moves {
                if kept.listed(listed.square).is_none() {
                    // A leaf must stay last.
                    kept.moves.insert(0, listed);
                }
            }
        }
        kept
    }

    fn rank(&self) -> impl Ord {
        // No level is better than a solve.
        let depth = if self.is_solved { u8::MAX } else { self.depth };
        (!self.is_count_only, self.strength(), depth, self.is_own_search)
    }
}
