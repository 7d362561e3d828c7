//! The names of openings. A name belongs to a position, so mirrors and transpositions have it too.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Board, History, Move, Position};

/// No named position has fewer empty squares.
const FEWEST_EMPTIES: u32 = 37;

/// Every name, with the position that its moves lead to.
pub fn all() -> impl Iterator<Item = (Position, &'static str)> {
    let lines = include_str!("openings.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| {
        let (moves, name) = line.split_once(' ')?;
        let play = |position: Position, at| position.play(Move::named(&moves[at..at + 2])?).ok();
        Some(((0..moves.len()).step_by(2).try_fold(Position::START, play)?, name))
    })
}

pub fn of_position(position: Position) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<Board, &str>> = LazyLock::new(|| {
        all().map(|(position, name)| (position.board.canonical(), name)).collect()
    });
    if position.board.empties() < FEWEST_EMPTIES {
        return None;
    }
    NAMES.get(&position.board.canonical()).copied()
}

/// The name of the last position in the game that has one.
pub fn of_game(game: &History) -> Option<&'static str> {
    game.positions().rev().find_map(of_position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::history;

    #[test]
    fn every_line_is_legal_and_has_a_position_of_its_own() {
        assert_eq!(all().count(), include_str!("openings.txt").lines().count() - 1);
        all().for_each(|(position, name)| assert_eq!(of_position(position), Some(name)));
    }

    #[test]
    fn a_name_holds_through_mirrors_and_transpositions_and_until_the_next() {
        for (moves, name) in [
            ("f5", None),
            ("f5d6c3d3c4", Some("Tiger")),
            ("c4e3f6e6f5", Some("Tiger")),
            ("f5d6c4d3c3", Some("Tiger")),
            ("f5d6c3d3c4f4", Some("Tiger")),
            ("f5d6c3d3c4f4f6", Some("Stephenson")),
        ] {
            assert_eq!(of_game(&history(moves)), name, "{moves}");
        }
    }
}
