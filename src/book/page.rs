//! What a book knows of one position, and its bytes.
//!
//! | Bytes | Content |
//! |---|---|
//! | 16 | the discs of the mover and of the opponent, on the canonical board |
//! | 1, 1 | the depth, and the flags |
//! | 4 | the games |
//! | 2 | the value |
//! | 1 | the number of moves, and then for each its square in 1 byte and its value in 2 |

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;

use crate::games::othello::{Board, Square};
use crate::search::WIN;

const HEAD_BYTES: usize = 25;
const MOVE_BYTES: usize = 3;

/// Pages stand in this order, in which a move always leads to an earlier one.
pub type Key = (u32, Board);

pub fn key_of(canonical: Board) -> Key {
    (canonical.empties(), canonical)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// Canonical. Only in an imported page may the mover have no move.
    pub board: Board,
    /// Of our search, or the level of another program's.
    pub depth: u8,
    /// The best values are exact.
    pub is_solved: bool,
    /// `value` is another program's, and stands until one of our own pages bears on it, or a deeper
    /// one contradicts one of its moves.
    pub is_imported: bool,
    /// A proved draw lies here or further on, so `contempt` may change the value.
    pub leads_to_draw: bool,
    /// The last of `moves` is the leaf of a record of Edax.
    pub has_leaf: bool,
    /// It says nothing but its `games`, and is in no book.
    pub is_blank: bool,
    /// How many learned games passed through.
    pub games: u32,
    /// Backed up through the book.
    pub value: i16,
    /// What the search of this position gave them. An imported page has only some.
    pub moves: ArrayVec<(Square, i16), 64>,
}

impl Page {
    /// One that has no moves yet.
    pub fn new(board: Board, depth: u8, is_solved: bool) -> Self {
        Self {
            board,
            depth,
            is_solved,
            is_imported: false,
            leads_to_draw: false,
            has_leaf: false,
            is_blank: false,
            games: 0,
            value: 0,
            moves: ArrayVec::new(),
        }
    }

    pub fn blank(board: Board, games: u32) -> Self {
        Self { games, is_blank: true, ..Self::new(board, 0, false) }
    }

    /// The depth of our own search that it is worth. Only a solve reaches the end.
    pub fn strength(&self) -> u32 {
        let empties = self.board.empties();
        if self.is_solved { empties } else { u32::from(self.depth).min(empties.saturating_sub(1)) }
    }

    /// Adds up the games, and keeps the deeper search, or else the `later` one.
    pub fn joined(self, later: Self) -> Self {
        let games = self.games.saturating_add(later.games);
        let rank = |page: &Self| (!page.is_blank, page.strength(), page.depth);
        Self { games, ..if rank(&self) > rank(&later) { self } else { later } }
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        let flags = u8::from(self.is_solved)
            | u8::from(self.is_imported) << 1
            | u8::from(self.leads_to_draw) << 2
            | u8::from(self.is_blank) << 3
            | u8::from(self.has_leaf) << 4;
        bytes.extend([self.board.own, self.board.other].map(u64::to_le_bytes).as_flattened());
        bytes.extend([self.depth, flags]);
        bytes.extend(self.games.to_le_bytes());
        bytes.extend(self.value.to_le_bytes());
        bytes.push(self.moves.len() as u8);
        for &(square, value) in &self.moves {
            bytes.push(square.index() as u8);
            bytes.extend(value.to_le_bytes());
        }
    }
}

/// The bytes of one page.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    head: &'a [u8; HEAD_BYTES],
    moves: &'a [[u8; MOVE_BYTES]],
}

impl<'a> Stored<'a> {
    /// The page at the start of `bytes`.
    pub fn first(bytes: &'a [u8]) -> Option<Self> {
        let (head, rest) = bytes.split_first_chunk::<HEAD_BYTES>()?;
        let moves = rest.as_chunks().0.get(..head[HEAD_BYTES - 1].into())?;
        Some(Self { head, moves })
    }

    pub fn bytes(self) -> usize {
        HEAD_BYTES + MOVE_BYTES * self.moves.len()
    }

    fn field<const N: usize>(self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.head[at + index])
    }

    fn board(self) -> Board {
        Board { own: u64::from_le_bytes(self.field(0)), other: u64::from_le_bytes(self.field(8)) }
    }

    fn value(self) -> i16 {
        i16::from_le_bytes(self.field(22))
    }

    pub fn key(self) -> Key {
        key_of(self.board())
    }

    /// For a page from a file.
    pub fn check(self) -> Result<()> {
        let board = self.board();
        ensure!(board.own & board.other == 0, "a position is impossible");
        require_value(self.value())?;
        let mut unlisted = board.moves();
        for &[square, low, high] in self.moves {
            let square = Square::new(square).filter(|square| unlisted & square.bit() != 0);
            unlisted ^= square.context("a move is impossible")?.bit();
            require_value(i16::from_le_bytes([low, high]))?;
        }
        Ok(())
    }

    pub fn page(self) -> Page {
        let [depth, flags] = self.field(16);
        let read = |&[square, low, high]: &[u8; MOVE_BYTES]| {
            Some((Square::new(square)?, i16::from_le_bytes([low, high])))
        };
        Page {
            board: self.board(),
            depth,
            is_solved: flags & 1 != 0,
            is_imported: flags & 2 != 0,
            leads_to_draw: flags & 4 != 0,
            is_blank: flags & 8 != 0,
            has_leaf: flags & 16 != 0,
            games: u32::from_le_bytes(self.field(18)),
            value: self.value(),
            moves: self.moves.iter().filter_map(read).collect(),
        }
    }
}

pub fn require_value(value: i16) -> Result<()> {
    ensure!(i32::from(value).abs() <= WIN, "a value is impossible");
    Ok(())
}

/// Pages one after another, and where each begins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackedPages {
    pub bytes: Vec<u8>,
    pub starts: Vec<usize>,
}

impl PackedPages {
    pub fn push(&mut self, page: &Page) {
        self.starts.push(self.bytes.len());
        page.write(&mut self.bytes);
    }

    pub fn at(&self, start: usize) -> Option<Stored<'_>> {
        Stored::first(&self.bytes[start..])
    }

    pub fn pages(&self) -> impl Iterator<Item = Page> {
        self.starts.iter().filter_map(|&start| Some(self.at(start)?.page()))
    }

    /// Equal keys keep their order.
    pub fn sort(&mut self) {
        let bytes = &self.bytes;
        self.starts.sort_by_cached_key(|&start| Stored::first(&bytes[start..]).map(Stored::key));
    }
}

impl FromIterator<Page> for PackedPages {
    fn from_iter<I: IntoIterator<Item = Page>>(pages: I) -> Self {
        let mut packed = Self::default();
        pages.into_iter().for_each(|page| packed.push(&page));
        packed
    }
}
