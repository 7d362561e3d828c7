//! Where a repertoire gives away discs, and which replies it has no answer to.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;

use super::repertoire::Repertoire;
use crate::explore::{ArchivedGame, PositionGames, Valuer};
use crate::games::othello::{Move, Position, Square, squares};
use crate::records::{Node, Study};
use crate::review::report::discs;
use crate::search::DISC;

/// A smaller loss is within the error of an estimate.
const NOTABLE_LOSS: i32 = DISC;
/// A reply is often played if it has this many of the archive's games,
const OFTEN_GAMES: usize = 3;
/// and one in so many of those that came to its position.
const OFTEN_ONE_IN: usize = 10;

/// A move of the user's that gives away discs.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Slip {
    /// The moves before it.
    pub line: String,
    pub r#move: String,
    pub best: String,
    /// In discs.
    pub loss: f64,
}

/// A reply that is good or often played, and to which the user has no answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gap {
    /// The moves before it.
    pub line: String,
    pub r#move: String,
    /// Whether it is within two discs of the best.
    pub is_good: bool,
    /// How many games of the archive played it.
    pub games: usize,
}

/// Checks the positions of one study, those nearest to its start first.
pub struct Check<'a> {
    /// It has the user's answers from all their studies.
    repertoire: &'a Repertoire,
    games: &'a [&'a ArchivedGame],
    waiting: VecDeque<(&'a Node, Position, String)>,
    /// The canonical positions before and after each move that has been looked at.
    seen: HashSet<(Position, Position)>,
    pub slips: Vec<Slip>,
    pub gaps: Vec<Gap>,
}

impl<'a> Check<'a> {
    pub fn new(
        study: &'a Study,
        repertoire: &'a Repertoire,
        games: &'a [&'a ArchivedGame],
    ) -> Self {
        Self {
            repertoire,
            games,
            waiting: VecDeque::from([(&study.root, study.start.past_pass(), String::new())]),
            seen: HashSet::new(),
            slips: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Checks one position. It returns false if there was none left.
    pub fn step(&mut self, valuer: &mut Valuer) -> bool {
        let Some((node, position, line)) = self.waiting.pop_front() else { return false };
        let is_users_turn = position.mover == self.repertoire.color;
        if !is_users_turn {
            self.find_gaps(position, &line, valuer);
        }
        for child in &node.children {
            let Some(square) = child.played.and_then(Move::square) else { continue };
            let Ok(reached) = child.position_after(position) else { continue };
            if is_users_turn && self.is_unseen(position, square) {
                self.find_slip(position, square, &line, valuer);
            }
            self.waiting.push_back((child, reached.past_pass(), format!("{line}{square}")));
        }
        true
    }

    fn is_unseen(&mut self, position: Position, square: Square) -> bool {
        let reached = position.after(Move::Place(square));
        self.seen.insert((position.canonical(), reached.canonical()))
    }

    fn find_slip(&mut self, position: Position, square: Square, line: &str, valuer: &mut Valuer) {
        let best = valuer.best(position);
        let loss = best.score.value() - valuer.value(position, square).score.value();
        if loss >= NOTABLE_LOSS {
            self.slips.push(Slip {
                line: line.to_owned(),
                r#move: square.to_string(),
                best: best.square.to_string(),
                loss: discs(loss),
            });
        }
    }

    fn find_gaps(&mut self, position: Position, line: &str, valuer: &mut Valuer) {
        let board = position.board;
        let played = PositionGames::find(self.games.iter().copied(), position);
        let good_moves = valuer.good_moves(position);
        for square in squares(board.moves()) {
            let reached = position.after(Move::Place(square)).past_pass();
            let has_answer = reached.board.is_over() || !self.repertoire.moves(reached).is_empty();
            if has_answer || !self.is_unseen(position, square) {
                continue;
            }
            let is_same = |other: Square| board.mirror_images(square) & other.bit() != 0;
            let branch = played.branches.iter().find(|branch| is_same(branch.square));
            let games = branch.map_or(0, |branch| branch.games.len());
            let is_often = games >= OFTEN_GAMES && games * OFTEN_ONE_IN >= played.games.len();
            let is_good = good_moves.iter().any(|good| is_same(good.square));
            if is_good || is_often {
                self.gaps.push(Gap {
                    line: line.to_owned(),
                    r#move: square.to_string(),
                    is_good,
                    games,
                });
            }
        }
    }
}
