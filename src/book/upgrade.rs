//! Reading the entries of older versions of the book's file, in which a move had no depth of its own.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};

use super::entry::{BookEntry, DEEP_MOVES, ListedMove};
use super::packed::{Head, PackedEntries, require_value};
use crate::container::Payload;
use crate::games::othello::{Board, Square, squares};
use crate::search::WIN;

/// Version 1 has for each position the board, the depth, the games, and a value for each legal move.
/// The entries are neither sorted nor backed up.
pub fn version_1(mut payload: Payload) -> Result<PackedEntries> {
    let mut entries = PackedEntries::default();
    while !payload.is_empty() {
        let board = playable_board(&mut payload)?;
        let depth = payload.byte()?;
        ensure!(u32::from(depth) <= board.empties(), "a depth is impossible");
        let mut entry = BookEntry::new(board, depth, u32::from(depth) == board.empties());
        entry.games = u32::from_le_bytes(payload.array()?);
        for square in squares(board.moves()) {
            let mut value = payload.i16()?;
            // Some stored books rank a move just below a wipe-out.
            if i32::from(value) == -WIN - 1 {
                value += 1;
            }
            require_value(value)?;
            entry.moves.push(ListedMove { square, value, depth });
        }
        infer_depths(&mut entry);
        entries.push(&entry);
    }
    Ok(entries)
}

/// Version 2 has the entries of today, but a move is only its square and its value.
pub fn version_2(mut payload: Payload) -> Result<PackedEntries> {
    let mut entries = PackedEntries::default();
    while !payload.is_empty() {
        let head = payload.array()?;
        let head = Head(&head);
        let mut entry = head.entry();
        for _ in 0..head.move_count() {
            let square = Square::new(payload.byte()?).context("a move is impossible")?;
            let listed = ListedMove { square, value: payload.i16()?, depth: entry.depth };
            ensure!(entry.moves.try_push(listed).is_ok(), "a move is impossible");
        }
        infer_depths(&mut entry);
        entries.push(&entry);
    }
    PackedEntries::from_bytes(entries.into_bytes())
}

pub fn playable_board(payload: &mut Payload) -> Result<Board> {
    let board = Board { own: payload.u64()?, other: payload.u64()? };
    ensure!(board.own & board.other == 0 && board.moves() != 0, "a position is impossible");
    Ok(board)
}

/// Lowers the depth of the moves that cannot have had the entry's.
fn infer_depths(entry: &mut BookEntry) {
    if entry.has_leaf || entry.moves.is_empty() {
        return;
    }
    let lists_all = entry.moves.len() == entry.board.moves().count_ones() as usize;
    if lists_all && !entry.has_imported_value {
        // Our search put every move that it did not search in full below those that it did.
        entry.is_own_search = true;
        let mut best_first = entry.moves.clone();
        best_first.sort_unstable_by_key(|listed| Reverse(listed.value));
        let Some(last_deep) = best_first.get(DEEP_MOVES - 1) else { return };
        let shallow_depth = entry.shallow_depth();
        for listed in entry.moves.iter_mut().filter(|listed| listed.value < last_deep.value) {
            listed.depth = shallow_depth;
        }
    } else if let [leaf] = &mut entry.moves[..] {
        // This is the leaf of a record of Egaroucid, whose level was not kept.
        leaf.depth = 0;
    }
}
