//! Endgame problems: positions in which the choice of move matters.

use rand::RngExt;

use super::Engine;
use super::skill::Skill;
use crate::diagram::sheet::Problem;
use crate::games::othello::{Color, History, Position};
use crate::pvs::Pvs;
use crate::random::Rng;
use crate::records::Record;
use crate::search::{Goal, Limits, Query, StopFlag, unwatched};

pub const MIN_EMPTIES: u32 = 4;
/// Every move is solved while the user thinks.
pub const MAX_EMPTIES: u32 = 20;
/// A player's mistakes are few, so they may lie this far from the wanted number of empty squares.
const MISTAKE_RANGE: u32 = 2;
const TRIED_GAMES: usize = 200;

pub struct Finder<'a> {
    pub pvs: &'a mut Pvs,
    pub empties: u32,
    /// These are no problems any more.
    pub seen: &'a [Position],
    pub stop: &'a StopFlag,
}

impl Finder<'_> {
    /// The game, and the plies before its problem. With a `side`, that is a mistake of that player.
    /// Otherwise the mover must be able to win or draw, and to spoil that.
    pub fn in_game(&mut self, record: Record, side: Option<Color>) -> Option<(Record, usize)> {
        let range = if side.is_some() { MISTAKE_RANGE } else { 0 };
        let distance = |position: &Position| position.board.empties().abs_diff(self.empties);
        let mut candidates: Vec<(usize, Position)> =
            record.history.positions().enumerate().collect();
        candidates.retain(|(_, at)| {
            let has_choice = at.board.moves().count_ones() > 1 && at.board.empties() <= MAX_EMPTIES;
            has_choice
                && distance(at) <= range
                && side.is_none_or(|side| side == at.mover)
                && !self.seen.contains(at)
        });
        candidates.sort_by_key(|(_, at)| distance(at));
        let (plies, _) = candidates.into_iter().find(|&(plies, at)| {
            let query = Query::new(at.board, Limits::default()).lines(usize::MAX);
            let lines = self.pvs.search(&query, self.stop, &mut unwatched).lines;
            let best = lines[0].score.value();
            let played = record.history.plies().get(plies).map(|&(_, played)| played);
            match side {
                Some(_) => lines
                    .iter()
                    .any(|line| Some(line.moves[0]) == played && line.score.value() < best),
                None => {
                    best >= 0
                        && lines.iter().any(|line| line.score.value().signum() < best.signum())
                }
            }
        })?;
        Some((record, plies))
    }

    pub fn in_selfplay(&mut self, rng: &mut Rng) -> Option<(Record, usize)> {
        (0..TRIED_GAMES).find_map(|_| {
            let game = self.play(rng)?;
            self.in_game(Record::new(game), None)
        })
    }

    /// Slips in the opening make the games differ, and good play after it keeps them close.
    fn play(&mut self, rng: &mut Rng) -> Option<History> {
        let mut game = History::default();
        let opening = rng.random_range(6..16);
        while game.current().board.empties() > self.empties {
            let skill = if game.plies().len() < opening { Skill::Club } else { Skill::Expert };
            let query = Query::new(game.current().board, Limits::default());
            game.push(
                skill
                    .handicap()?
                    .search(self.pvs, &query, rng, self.stop, &mut unwatched)
                    .best_move()?,
            );
        }
        Some(game)
    }
}

impl Engine {
    /// The game's last position as a problem, if only one move there keeps the win or the draw.
    pub(crate) fn problem_at_end_of(&mut self, game: Record, stop: &StopFlag) -> Option<Problem> {
        let mut solve = |goal, lines| {
            let query = Query::new(game.history.current(), Limits::default()).lines(lines);
            self.run(&Query { goal, ..query }, stop, &mut unwatched).lines
        };
        // Most positions are no problems, and it is much quicker to find that out than every margin.
        let winners = solve(Goal::Winner, 2);
        let [best, second] = &winners[..] else { return None };
        let best = best.score.proved()?.signum();
        if best < 0 || second.score.proved()?.signum() == best {
            return None;
        }
        let lines = solve(Goal::Margin, usize::MAX);
        let margins = lines.iter().map(|line| Some((*line.moves.first()?, line.score.proved()?)));
        let margins = margins.collect::<Option<Vec<_>>>()?;
        let line = lines.into_iter().next()?.moves;
        (!stop.is_raised()).then_some(Problem { game, margins, line })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::random_game;
    use crate::pvs::tests::frozen;
    use crate::random;

    #[test]
    fn a_problem_can_be_spoilt_and_a_mistake_lost_something_and_neither_comes_twice() {
        let mut judge = Pvs::new(frozen()).unwrap();
        let mut solve =
            |at: Position| judge.answer(&Query::new(at.board, Limits::default())).score().value();
        let pvs = &mut Pvs::new(frozen()).unwrap();
        let mut finder = Finder { pvs, empties: 10, seen: &[], stop: &StopFlag::default() };
        let rng = &mut random::stream(35, 0);
        let (record, plies) = finder.in_selfplay(rng).unwrap();
        let at = record.positions()[plies];
        let best = solve(at);
        assert!(at.board.empties() == 10 && best >= 0);
        assert!(
            at.legal_moves()
                .into_iter()
                .any(|legal| (-solve(at.after(legal))).signum() < best.signum())
        );
        let seen = [at];
        finder.seen = &seen;
        assert!(finder.in_game(record, None).is_none());

        let careless = |_| finder.in_game(Record::new(random_game(rng, 0)), Some(Color::White));
        let (record, plies) = (0..9).find_map(careless).unwrap();
        let (at, played) = record.history.plies()[plies];
        assert!(at.mover == Color::White && -solve(at.after(played)) < solve(at));
    }
}
