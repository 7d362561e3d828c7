//! Writing a book in Edax's format.
//!
//! Edax wants a leaf in every record that does not link all its moves. An imported position may
//! know no such move, so an export has two steps: [`missing_leaves`] tells what must be searched,
//! and [`write`] takes what was found.

use std::collections::{BTreeMap, HashMap};

use super::edax::{self, EdaxMove, EdaxRecord, HEADER_BYTES, MAX_LEVEL, NO_MOVE, PASS};
use crate::book::backup;
use crate::book::entry::{BookEntry, ListedMove};
use crate::book::store::Book;
use crate::games::othello::{Board, Square, squares};
use crate::search::DISC;

/// For each canonical board that lacked a leaf: the move that a search found, and its value.
pub type Leaves = HashMap<Board, (Square, i32)>;

/// The boards whose records lack a leaf, each with the squares to choose it from.
pub fn missing_leaves(book: &Book) -> Vec<(Board, u64)> {
    let missing = |entry: BookEntry| {
        let record = record_of(book, &entry);
        let board = entry.board;
        let linked: u64 = record.links.iter().map(|link| 1 << link.bit).sum();
        let unlinked = board.moves() & !linked;
        if record.leaf.is_some() || unlinked == 0 {
            return None;
        }
        let leaves_book = |square: &Square| book.value_after(board.play(*square)).is_none();
        let outside: u64 = squares(unlinked).filter(leaves_book).map(Square::bit).sum();
        Some((board, if outside != 0 { outside } else { unlinked }))
    };
    book.entries.iter().filter_map(missing).collect()
}

/// Gives the whole file, and the number of its records. `saved` is the year, month, day, hour,
/// minute and second.
pub fn write(book: &Book, leaves: &Leaves, saved: [u32; 6]) -> (Vec<u8>, usize) {
    let mut file = vec![0; HEADER_BYTES];
    let mut records_by_level = [0_usize; MAX_LEVEL as usize + 1];
    let mut add = |record: EdaxRecord| {
        records_by_level[usize::from(record.level)] += 1;
        record.write(&mut file);
    };

    // Edax has a record for a position without a move too. These are their levels.
    let mut passes = BTreeMap::new();
    for entry in book.entries.iter() {
        if entry.board.moves() == 0 {
            passes.insert(entry.board, entry.depth);
            continue;
        }
        let mut record = record_of(book, &entry);
        if let Some(&(square, value)) = leaves.get(&entry.board) {
            record.leaf = Some(searched_leaf(&record, square, value));
        }
        for square in record.links.iter().filter_map(|link| Square::new(link.bit)) {
            let next = entry.board.play(square);
            if next.moves() == 0 {
                passes.entry(next.canonical()).or_insert(entry.depth);
            }
        }
        add(record);
    }
    for (board, level) in passes {
        add(pass_record(book, board, level));
    }

    let records = records_by_level.iter().sum();
    let usual_level = (1..=MAX_LEVEL).max_by_key(|&level| records_by_level[usize::from(level)]);
    let deepest = book.entries.iter().next().map_or(Board::START, |entry| entry.board);
    let header =
        edax::header(saved, usual_level.unwrap_or(1).into(), deepest.empties(), records as u32);
    file[..HEADER_BYTES].copy_from_slice(&header);
    (file, records)
}

/// Halves go away from zero, so that a move is still worth the opposite of the position after it.
fn whole_discs(value: impl Into<f64>) -> i8 {
    (value.into() / f64::from(DISC)).round() as i8
}

fn without_moves(board: Board, level: u8, value: i16) -> EdaxRecord {
    let level = level.min(MAX_LEVEL);
    EdaxRecord { board, level, discs: whole_discs(value), links: Vec::new(), leaf: None }
}

/// The record of an entry, with the moves that the book itself can give it.
fn record_of(book: &Book, entry: &BookEntry) -> EdaxRecord {
    let mut record = without_moves(entry.board, entry.depth, entry.value);
    let edax_leaf = if entry.has_leaf { entry.moves.last() } else { None };
    for (square, known) in backup::moves(entry, 0, |next| book.value_after(next)) {
        let one = EdaxMove { discs: whole_discs(known.value), bit: square.index() as u8 };
        let listed = entry.listed(square);
        let next = book.value_after(entry.board.play(square));

        // A record of Edax keeps its leaf, and gains no link that would change its value.
        let is_edax_leaf = |leaf: &ListedMove| leaf.square == square && leaf.value == known.value;
        let is_shallow = u32::from(known.strength) < entry.strength();
        let would_change_value = listed.is_none() && (is_shallow || known.value > entry.value);
        if entry.has_leaf && would_change_value {
            continue;
        }
        let agrees = next.is_some_and(|next| whole_discs(next.value) == one.discs);
        if agrees && !edax_leaf.is_some_and(is_edax_leaf) {
            record.links.push(one);
            continue;
        }

        // Edax plays a leaf as if it had the record's level. So a shallow one must not look best.
        let is_misleading = is_shallow && !entry.is_own_search && known.value >= entry.value;
        if !is_misleading && record.leaf.is_none_or(|best| one.discs > best.discs) {
            record.leaf = Some(one);
        }
    }
    record
}

/// The leaf for a move that a quick search found. It must not change what the book says. If a link
/// is about as good as the position, the leaf stays below that link. Otherwise the book lacks the
/// position's best move, and the leaf stands for that.
fn searched_leaf(record: &EdaxRecord, square: Square, value: i32) -> EdaxMove {
    let discs = match record.links.iter().map(|link| link.discs).max() {
        Some(best) if best >= record.discs - 1 => whole_discs(value).min(best - 1).max(-64),
        _ => record.discs,
    };
    EdaxMove { discs, bit: square.index() as u8 }
}

/// The record of a position in which the mover has no move.
fn pass_record(book: &Book, board: Board, level: u8) -> EdaxRecord {
    if !board.is_over()
        && let Some(next) = book.entry(board.after_pass().canonical())
    {
        let record = without_moves(board, level, -next.value);
        return EdaxRecord { links: vec![EdaxMove { discs: record.discs, bit: PASS }], ..record };
    }
    let record = without_moves(board, level, book.entry(board).map_or(0, |entry| entry.value));
    let bit = if board.is_over() { NO_MOVE } else { PASS };
    EdaxRecord { leaf: Some(EdaxMove { discs: record.discs, bit }), ..record }
}
