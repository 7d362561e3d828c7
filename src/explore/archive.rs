//! Archived games, and those of them that reached a position.

use std::cmp::Reverse;

use crate::games::othello::{Board, Color, History, Move, Position, Square, Symmetry, squares};
use crate::records::Record;

/// A game, kept in little memory so that an archive may have many.
pub struct ArchivedGame {
    /// Everything but the moves. Its result is always stated, and its history has only the start.
    pub heading: Record,
    /// Passes are left out.
    squares: Box<[Square]>,
}

impl ArchivedGame {
    pub fn new(record: Record) -> Self {
        let squares =
            record.history.plies().iter().filter_map(|(_, played)| played.square()).collect();
        let history = History::new(record.history.start());
        Self { heading: Record { stated: record.ending(), history, ..record }, squares }
    }

    /// The position after so many discs, and after its pass if it has one.
    fn after(&self, discs: usize) -> Position {
        let play =
            |position: Position, &square: &Square| position.past_pass().after(Move::Place(square));
        self.squares[..discs].iter().fold(self.heading.history.start(), play).past_pass()
    }

    pub fn record(&self) -> Record {
        let mut record = self.heading.clone();
        for &square in &self.squares {
            // The move was legal when the game was archived.
            let _ = record.history.play(Move::Place(square));
        }
        record
    }
}

/// Results for one side. A game without a result counts only in `games`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Results {
    pub fn of(games: &[&ArchivedGame], side: Color) -> Self {
        let mut results = Self { games: games.len() as u32, ..Self::default() };
        for ending in games.iter().filter_map(|game| game.heading.stated) {
            match ending.winner {
                None => results.draws += 1,
                Some(winner) if winner == side => results.wins += 1,
                Some(_) => results.losses += 1,
            }
        }
        results
    }

    /// The points per game with a result, from 0 to 1.
    pub fn score(self) -> Option<f64> {
        let decided = self.wins + self.draws + self.losses;
        (decided > 0)
            .then(|| (f64::from(self.wins) + f64::from(self.draws) / 2.0) / f64::from(decided))
    }
}

/// A move, and the games that went on with it or with a mirror of it.
pub struct Branch<'a> {
    pub square: Square,
    pub games: Vec<&'a ArchivedGame>,
}

/// The games that reached a position, by any order of moves and in any orientation.
pub struct PositionGames<'a> {
    /// Its mover has a move, unless the game is over.
    pub position: Position,
    pub games: Vec<&'a ArchivedGame>,
    /// The most played first.
    pub branches: Vec<Branch<'a>>,
}

impl<'a> PositionGames<'a> {
    pub fn find(archive: impl IntoIterator<Item = &'a ArchivedGame>, position: Position) -> Self {
        let position = position.past_pass();
        let board = position.board;
        let images: Vec<Board> =
            Symmetry::all().map(|symmetry| board.transformed(symmetry)).collect();
        // Mirrored moves count for the first of them. By custom the first move is written f5.
        let mut legal: Vec<Square> = squares(board.moves()).collect();
        legal.sort_by_key(|square| square.name() != ['f', '5']);
        let next_boards: Vec<Board> =
            legal.iter().map(|&square| board.play(square).canonical()).collect();
        let mut branches: Vec<Branch> =
            legal.into_iter().map(|square| Branch { square, games: Vec::new() }).collect();

        let mut games = Vec::new();
        for game in archive {
            let start = game.heading.history.start().board;
            let discs = start.empties().checked_sub(board.empties());
            let Some(played) = discs.and_then(|discs| game.squares.get(..discs as usize)) else {
                continue;
            };
            // Nearly all games are told apart by their empty squares, without turning a disc.
            let empty = played.iter().fold(start.empty(), |empty, square| empty ^ square.bit());
            if images.iter().all(|image| image.empty() != empty) {
                continue;
            }
            let reached = game.after(played.len());
            if reached.mover != position.mover || !images.contains(&reached.board) {
                continue;
            }
            games.push(game);
            let Some(&next) = game.squares.get(played.len()) else { continue };
            let next_board = reached.board.play(next).canonical();
            if let Some(index) = next_boards.iter().position(|&board| board == next_board) {
                branches[index].games.push(game);
            }
        }
        branches.retain(|branch| !branch.games.is_empty());
        branches.sort_by_key(|branch| Reverse(branch.games.len()));
        Self { position, games, branches }
    }
}
