//! The moves that a search may choose among at its root.

use crate::Error;
use crate::games::othello::{Board, squares};
use crate::games::{Game, Next, Playable};

/// A set of the legal moves of one position. Bit `i` stands for the move at index `i` of
/// [`State::moves`](crate::games::State::moves).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveSet(u64);

impl MoveSet {
    pub const ALL: Self = Self(u64::MAX);

    /// Fails unless there is at least one name, and each is that of a legal move.
    pub fn named<G: Playable>(position: &G, names: &[impl AsRef<str>]) -> Result<Self, Error> {
        if position.next() != Next::Decision {
            return Err(Error::IllegalMove("there is no move to choose in this position".into()));
        }
        if names.is_empty() {
            return Err(Error::IllegalMove("the list of moves to choose among is empty".into()));
        }
        let legal = position.moves();
        let mut set = 0;
        for name in names {
            let wanted = parse_move::<G::Game>(name.as_ref())?;
            let Some(index) = legal.iter().position(|&other| other == wanted) else {
                return Err(Error::IllegalMove(format!("{wanted} is illegal here")));
            };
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

fn parse_move<T: Game>(name: &str) -> Result<T::Move, Error> {
    name.parse()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Position;
    use crate::games::othello::testing::{WIPE_OUT, history};

    #[test]
    fn moves_and_squares_name_the_same_set() {
        let set = MoveSet::named(&Position::START, &["f5", "C4", "f5"]).unwrap();
        let bits = 1 << 37 | 1 << 26;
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
            let refusal = MoveSet::named(&position, names).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
