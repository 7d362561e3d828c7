//! Entries as the bytes of a book's file.
//!
//! | Bytes | Content |
//! |---|---|
//! | 16 | the discs of the mover and of the opponent, on the canonical board |
//! | 1, 1 | the depth, and the flags |
//! | 4 | the games |
//! | 2 | the value |
//! | 1 | the number of moves |
//! | 1, 2, 1 | for each move: its square, its value and its depth |

use anyhow::{Context, Result, ensure};

use super::entry::{BookEntry, Key, ListedMove, key_of};
use crate::games::othello::{Board, Square};
use crate::search::WIN;

pub const HEAD_BYTES: usize = 25;
const MOVE_BYTES: usize = 4;

const SOLVED: u8 = 1;
const IMPORTED_VALUE: u8 = 2;
const LEADS_TO_DRAW: u8 = 4;
const COUNT_ONLY: u8 = 8;
const HAS_LEAF: u8 = 16;
const OWN_SEARCH: u8 = 32;

fn write(entry: &BookEntry, bytes: &mut Vec<u8>) {
    let flags = [
        (entry.is_solved, SOLVED),
        (entry.has_imported_value, IMPORTED_VALUE),
        (entry.leads_to_draw, LEADS_TO_DRAW),
        (entry.is_count_only, COUNT_ONLY),
        (entry.has_leaf, HAS_LEAF),
        (entry.is_own_search, OWN_SEARCH),
    ];
    bytes.extend(entry.board.own.to_le_bytes());
    bytes.extend(entry.board.other.to_le_bytes());
    bytes.push(entry.depth);
    bytes.push(flags.iter().map(|&(is_set, bit)| if is_set { bit } else { 0 }).sum());
    bytes.extend(entry.games.to_le_bytes());
    bytes.extend(entry.value.to_le_bytes());
    bytes.push(entry.moves.len() as u8);
    for listed in &entry.moves {
        bytes.push(listed.square.index() as u8);
        bytes.extend(listed.value.to_le_bytes());
        bytes.push(listed.depth);
    }
}

/// The bytes of an entry before its moves.
#[derive(Clone, Copy)]
pub struct Head<'a>(pub &'a [u8; HEAD_BYTES]);

impl Head<'_> {
    fn field<const N: usize>(self, offset: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[offset + index])
    }

    fn board(self) -> Board {
        Board { own: u64::from_le_bytes(self.field(0)), other: u64::from_le_bytes(self.field(8)) }
    }

    fn value(self) -> i16 {
        i16::from_le_bytes(self.field(22))
    }

    pub fn move_count(self) -> usize {
        self.0[HEAD_BYTES - 1].into()
    }

    /// The entry, without its moves.
    pub fn entry(self) -> BookEntry {
        let [depth, flags] = self.field(16);
        BookEntry {
            is_own_search: flags & OWN_SEARCH != 0,
            has_imported_value: flags & IMPORTED_VALUE != 0,
            leads_to_draw: flags & LEADS_TO_DRAW != 0,
            has_leaf: flags & HAS_LEAF != 0,
            is_count_only: flags & COUNT_ONLY != 0,
            games: u32::from_le_bytes(self.field(18)),
            value: self.value(),
            ..BookEntry::new(self.board(), depth, flags & SOLVED != 0)
        }
    }
}

/// The bytes of one entry.
#[derive(Clone, Copy)]
struct PackedEntry<'a> {
    head: Head<'a>,
    moves: &'a [[u8; MOVE_BYTES]],
}

impl<'a> PackedEntry<'a> {
    /// The entry at the start of `bytes`.
    fn first(bytes: &'a [u8]) -> Option<Self> {
        let (head, rest) = bytes.split_first_chunk()?;
        let head = Head(head);
        let moves = rest.as_chunks().0.get(..head.move_count())?;
        Some(Self { head, moves })
    }

    fn length(self) -> usize {
        HEAD_BYTES + MOVE_BYTES * self.moves.len()
    }

    fn key(self) -> Key {
        key_of(self.head.board())
    }

    /// Fails if the entry holds what no search can have found.
    fn check(self) -> Result<()> {
        let board = self.head.board();
        ensure!(board.own & board.other == 0, "a position is impossible");
        require_value(self.head.value())?;
        let mut unlisted = board.moves();
        for &[square, low, high, _] in self.moves {
            let square = Square::new(square).filter(|square| unlisted & square.bit() != 0);
            unlisted ^= square.context("a move is impossible")?.bit();
            require_value(i16::from_le_bytes([low, high]))?;
        }
        Ok(())
    }

    fn unpack(self) -> BookEntry {
        let unpack_move = |&[square, low, high, depth]: &[u8; MOVE_BYTES]| {
            Some(ListedMove {
                square: Square::new(square)?,
                value: i16::from_le_bytes([low, high]),
                depth,
            })
        };
        BookEntry {
            moves: self.moves.iter().filter_map(unpack_move).collect(),
            ..self.head.entry()
        }
    }
}

pub fn require_value(value: i16) -> Result<()> {
    ensure!(i32::from(value).abs() <= WIN, "a value is impossible");
    Ok(())
}

/// Entries one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackedEntries {
    bytes: Vec<u8>,
    /// Where each entry begins.
    starts: Vec<usize>,
}

impl PackedEntries {
    /// Takes the bytes of a file, and checks that its entries are possible and in order.
    pub(super) fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let mut starts = Vec::new();
        let mut start = 0;
        let mut previous = None;
        while start < bytes.len() {
            let entry =
                PackedEntry::first(&bytes[start..]).context("the last position is cut short")?;
            entry.check()?;
            let key = Some(entry.key());
            ensure!(previous < key, "the positions are out of order");
            previous = key;
            starts.push(start);
            start += entry.length();
        }
        Ok(Self { bytes, starts })
    }

    /// The entries in the order in which they were pushed.
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn push(&mut self, entry: &BookEntry) {
        self.starts.push(self.bytes.len());
        write(entry, &mut self.bytes);
    }

    fn at(&self, start: usize) -> Option<PackedEntry<'_>> {
        PackedEntry::first(&self.bytes[start..])
    }

    pub fn iter(&self) -> impl Iterator<Item = BookEntry> {
        self.starts.iter().filter_map(|&start| Some(self.at(start)?.unpack()))
    }

    /// The entries must be sorted.
    pub(super) fn find(&self, canonical: Board) -> Option<BookEntry> {
        let wanted = Some(key_of(canonical));
        let key = |&start: &usize| self.at(start).map(PackedEntry::key);
        let index = self.starts.binary_search_by_key(&wanted, key).ok()?;
        Some(self.at(self.starts[index])?.unpack())
    }

    /// Sorts the entries by their keys. Equal keys keep their order.
    pub(super) fn sort(&mut self) {
        let bytes = &self.bytes;
        let key = |&start: &usize| PackedEntry::first(&bytes[start..]).map(PackedEntry::key);
        self.starts.sort_by_cached_key(key);
    }
}

impl FromIterator<BookEntry> for PackedEntries {
    fn from_iter<I: IntoIterator<Item = BookEntry>>(entries: I) -> Self {
        let mut packed = Self::default();
        for entry in entries {
            packed.push(&entry);
        }
        packed
    }
}
