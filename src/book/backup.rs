//! How a position's value follows from its own search and from the entries after it.
//!
//! A move that leads to another entry is worth what that entry is, if that was searched as deeply.
//! A shallower entry tells less than the search of its parent.

use super::entry::{BookEntry, ListedMove};
use crate::games::othello::{Board, Square, squares};

/// What a position, or a move, is worth to the side to move, and how well that is known.
#[derive(Clone, Copy, Debug)]
pub struct BookValue {
    pub value: i16,
    pub depth: u8,
    /// The depth of a search of ours that this value is as good as.
    pub strength: u8,
    pub is_imported: bool,
    pub leads_to_draw: bool,
}

impl BookValue {
    pub fn of(entry: &BookEntry) -> Self {
        Self {
            value: entry.value,
            depth: entry.depth,
            strength: entry.strength() as u8,
            is_imported: entry.has_imported_value,
            leads_to_draw: entry.leads_to_draw,
        }
    }

    /// What the search of `entry` found for a move. `draw` is what a proved draw is worth.
    fn of_listed(entry: &BookEntry, listed: ListedMove, draw: i16) -> Self {
        let strength = entry.strength_at(listed.depth);
        let is_draw = listed.value == 0 && strength == entry.board.empties();
        Self {
            value: if is_draw { draw } else { listed.value },
            depth: listed.depth,
            strength: strength as u8,
            is_imported: entry.has_imported_value,
            leads_to_draw: is_draw,
        }
    }

    pub fn store_in(self, entry: &mut BookEntry) {
        entry.value = self.value;
        entry.has_imported_value = self.is_imported;
        entry.leads_to_draw = self.leads_to_draw;
    }

    fn opposite(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

/// What a move that gives the board `next` is worth to its player. `find` looks a canonical board up,
/// and is told whether that comes after a pass.
pub fn reached(
    next: Board,
    mut find: impl FnMut(Board, bool) -> Option<BookValue>,
) -> Option<BookValue> {
    if next.moves() == 0
        && let Some(after_pass) = find(next.after_pass().canonical(), true)
    {
        return Some(after_pass);
    }
    find(next.canonical(), false).map(BookValue::opposite)
}

/// Each move of `entry` that has a value. `draw` is what a proved draw is worth, and `after` answers
/// as [`reached`] does.
pub fn moves(
    entry: &BookEntry,
    draw: i16,
    mut after: impl FnMut(Board) -> Option<BookValue>,
) -> impl Iterator<Item = (Square, BookValue)> {
    squares(entry.board.moves()).filter_map(move |square| {
        let listed = entry.listed(square).map(|listed| BookValue::of_listed(entry, listed, draw));
        // The move itself adds a ply to the search of the next position.
        let next = after(entry.board.play(square));
        let next = next.map(|next| BookValue { strength: next.strength + 1, ..next });
        match (listed, next) {
            (Some(listed), Some(next)) => Some((square, reconcile(entry, listed, next))),
            _ => Some((square, listed.or(next)?)),
        }
    })
}

/// The value of a move that is `listed` in `entry`, and that leads to an entry worth `next`.
fn reconcile(entry: &BookEntry, listed: BookValue, next: BookValue) -> BookValue {
    // Another program has already weighed its own entries against each other.
    if listed.is_imported && next.is_imported && next.depth <= listed.depth {
        let is_copied = listed.value == next.value && next.strength < listed.strength;
        return if is_copied {
            BookValue { depth: next.depth, strength: next.strength, ..listed }
        } else {
            listed
        };
    }
    // Our search at the entry's depth has looked at every move, if only to bound it.
    let strength_to_match =
        if entry.is_own_search { entry.strength() as u8 } else { listed.strength };
    if next.strength < strength_to_match {
        return listed;
    }
    BookValue {
        depth: if entry.is_own_search { next.depth.max(entry.depth) } else { next.depth },
        is_imported: next.is_imported && listed.value == next.value,
        ..next
    }
}

/// The value of `entry`, which is that of its best move. A move counts if its value is as deep as
/// the entry, or if the entry's search has at least bounded it.
pub fn back_up(
    entry: &BookEntry,
    draw: i16,
    after: impl FnMut(Board) -> Option<BookValue>,
) -> BookValue {
    let mut backed_up = BookValue { leads_to_draw: false, ..BookValue::of(entry) };
    let mut best = None;
    for (square, one) in moves(entry, draw, after) {
        let was_searched = |listed: ListedMove| entry.is_own_search || listed.depth >= entry.depth;
        if one.strength >= backed_up.strength || entry.listed(square).is_some_and(was_searched) {
            best = best.max(Some(one.value));
            backed_up.is_imported &= one.is_imported;
            backed_up.leads_to_draw |= one.leads_to_draw;
        }
    }
    let is_changed_by_contempt = draw != 0 && backed_up.leads_to_draw;
    if !backed_up.is_imported || is_changed_by_contempt {
        backed_up.value = best.unwrap_or(entry.value);
    }
    backed_up
}
