//! How a position's value follows from its own search and from the pages after it.
//!
//! A move that leads to another page, searched as deeply, is worth what that page is. A shallower one
//! tells less than the search of its parent.

use super::page::Page;
use crate::games::othello::{Board, Square, squares};

/// What a page, or a move, is worth to the side to move.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    pub value: i16,
    pub depth: u8,
    /// As [`Page::strength`].
    pub strength: u8,
    pub is_imported: bool,
    pub leads_to_draw: bool,
}

impl Worth {
    pub fn of(page: &Page) -> Self {
        let &Page { value, depth, is_imported, leads_to_draw, .. } = page;
        Self { value, depth, strength: page.strength() as u8, is_imported, leads_to_draw }
    }

    pub fn store_in(self, page: &mut Page) {
        page.value = self.value;
        page.is_imported = self.is_imported;
        page.leads_to_draw = self.leads_to_draw;
    }

    fn opposite(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

/// What a move that gives the board `next` is worth to its player. `find` looks a canonical board up,
/// and is told whether that comes after a pass.
pub fn reached(next: Board, mut find: impl FnMut(Board, bool) -> Option<Worth>) -> Option<Worth> {
    let after_pass =
        (next.moves() == 0).then(|| find(next.after_pass().canonical(), true)).flatten();
    after_pass.or_else(|| find(next.canonical(), false).map(Worth::opposite))
}

/// Each move of `page` that has a value. `draw` is what a proved draw is worth, and `after` is as
/// [`reached`].
pub fn moves(
    page: &Page,
    draw: i16,
    mut after: impl FnMut(Board) -> Option<Worth>,
) -> impl Iterator<Item = (Square, Worth)> {
    let own = Worth::of(page);
    squares(page.board.moves()).filter_map(move |square| {
        let searched = page.moves.iter().find(|(its, _)| *its == square).map(|&(_, value)| {
            let leads_to_draw = page.is_solved && value == 0;
            Worth { value: if leads_to_draw { draw } else { value }, leads_to_draw, ..own }
        });
        // Another program has weighed its own pages against each other.
        let is_news = |next: &Worth| {
            searched.is_none() || !page.is_imported || !next.is_imported || next.depth > page.depth
        };
        let followed = after(page.board.play(square)).filter(is_news).map(|next| {
            // Our own search of the move stands behind it too.
            let is_ours = searched.is_some() && !page.is_imported;
            let depth = if is_ours { page.depth } else { next.depth };
            let is_imported = next.is_imported && searched.is_none_or(|it| it.value == next.value);
            Worth { depth, strength: next.strength.saturating_add(1), is_imported, ..next }
        });
        let deep_enough = followed.filter(|next| next.strength >= own.strength);
        Some((square, deep_enough.or(searched).or(followed)?))
    })
}

/// The worth of `page`: that of its best move.
pub fn back_up(page: &Page, draw: i16, after: impl FnMut(Board) -> Option<Worth>) -> Worth {
    let mut worth = Worth { leads_to_draw: false, ..Worth::of(page) };
    let mut best = None;
    for (_, one) in
        moves(page, draw, after).filter(|(_, one)| u32::from(one.strength) >= page.strength())
    {
        best = best.max(Some(one.value));
        worth.is_imported &= one.is_imported;
        worth.leads_to_draw |= one.leads_to_draw;
    }
    let stands = worth.is_imported && (draw == 0 || !worth.leads_to_draw);
    Worth { value: best.filter(|_| !stands).unwrap_or(page.value), ..worth }
}
