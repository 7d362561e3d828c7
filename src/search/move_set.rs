//! The moves that a search may choose among at its root.

use crate::Error;
use crate::games::othello::{Board, squares};
use crate::games::{Next, State};

/// A set of the legal moves of one position. Bit `i` stands for the move at index `i` of
/// [`State::moves`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveSet(u64);

impl MoveSet {
    pub const ALL: Self = Self(u64::MAX);

    /// Fails unless there is at least one move in `wanted`, and all of them are legal.
    pub fn of<S: State>(position: &S, wanted: &[S::Move]) -> Result<Self, Error> {
        if position.next() != Next::Decision {
            return Err(Error::IllegalMove("there is no move to choose in this position".into()));
        }
        if wanted.is_empty() {
            return Err(Error::IllegalMove("the list of moves to choose among is empty".into()));
        }
        let legal = position.moves();
        let mut set = 0;
        for one in wanted {
            let index = legal.iter().position(|other| other == one);
            let index = index.ok_or_else(|| Error::IllegalMove(format!("{one} is illegal")))?;
            set |= 1 << index;
        }
        Ok(Self(set))
    }

    /// The legal moves of `board` that are on `wanted` squares. There must be at least one.
    pub fn of_squares(board: Board, wanted: u64) -> Self {
        let legal = squares(board.moves()).enumerate();
        let chosen = legal.filter(|(_, square)| wanted & square.bit() != 0);
        Self(chosen.map(|(index, _)| 1 << index).sum())
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    /// The squares of these moves of `board`.
    pub fn squares(self, board: Board) -> u64 {
        let legal = squares(board.moves()).enumerate();
        let chosen = legal.filter(|&(index, _)| self.contains(index));
        chosen.map(|(_, square)| square.bit()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::{WIPE_OUT, history};
    use crate::games::othello::{Move, Position};

    fn moves(names: &[&str]) -> Vec<Move> {
        names.iter().map(|name| name.parse().unwrap()).collect()
    }

    #[test]
    fn moves_and_squares_name_the_same_set() {
        let wanted = moves(&["f5", "c4", "f5"]);
        let set = MoveSet::of(&Position::START, &wanted).unwrap();
        let bits = wanted.iter().fold(0, |bits, one| bits | one.square().unwrap().bit());
        assert_eq!(set.squares(Board::START), bits);
        assert_eq!(MoveSet::of_squares(Board::START, bits | 1), set);
    }

    #[test]
    fn a_set_that_a_search_cannot_choose_from_is_refused() {
        for (position, names, cause) in [
            (Position::START, &[][..], "is empty"),
            (Position::START, &["f5", "a1"], "a1 is illegal"),
            (history(WIPE_OUT).current(), &["pass"], "no move to choose"),
        ] {
            let refusal = MoveSet::of(&position, &moves(names)).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
