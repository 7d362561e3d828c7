//! Endgame problems: positions in which the choice of move matters.

use rand::RngExt;

use super::Engine;
use super::skill::Skill;
use crate::Error;
use crate::diagram::sheet::Problem;
use crate::games::othello::{History, Position};
use crate::pvs::Pvs;
use crate::random::Rng;
use crate::records::Record;
use crate::search::{Goal, Limits, Query, StopFlag, unwatched};

pub const MIN_EMPTIES: u32 = 4;
/// Every move is solved while the user thinks.
pub const MAX_EMPTIES: u32 = 20;
const TRIED_GAMES: usize = 200;

/// Finds positions in which the mover can win or draw, and can spoil that.
pub struct Finder<'a> {
    pvs: &'a mut Pvs,
    empties: u32,
    /// These are no problems any more.
    seen: &'a [Position],
    stop: &'a StopFlag,
}

impl Finder<'_> {
    /// The game up to its problem, if it has one.
    pub fn in_game(&mut self, record: Record) -> Option<Record> {
        let record = record.cut(self.empties)?;
        let position = record.history.current();
        if position.board.moves().count_ones() < 2 || self.seen.contains(&position) {
            return None;
        }
        let query = Query::new(position.board, Limits::default()).lines(usize::MAX);
        let lines = self.pvs.search(&query, self.stop, &mut unwatched).lines;
        let best = lines.first()?.score.value().signum();
        let worst = lines.last()?.score.value().signum();
        (best >= 0 && worst < best).then_some(record)
    }

    pub fn in_selfplay(&mut self, rng: &mut Rng) -> Option<Record> {
        (0..TRIED_GAMES).find_map(|_| {
            let game = self.play(rng)?;
            self.in_game(Record::new(game))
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
    pub(crate) fn problem_finder<'a>(
        &'a mut self,
        empties: u32,
        seen: &'a [Position],
        stop: &'a StopFlag,
    ) -> Result<Finder<'a>, Error> {
        Ok(Finder { pvs: self.pvs()?, empties, seen, stop })
    }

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
    use crate::pvs::tests::frozen;
    use crate::random;

    #[test]
    fn a_problem_can_be_spoilt_and_does_not_come_twice() {
        let mut judge = Pvs::new(frozen()).unwrap();
        let mut solve =
            |at: Position| judge.answer(&Query::new(at.board, Limits::default())).score().value();
        let pvs = &mut Pvs::new(frozen()).unwrap();
        let mut finder = Finder { pvs, empties: 10, seen: &[], stop: &StopFlag::default() };
        let rng = &mut random::stream(35, 0);
        let record = finder.in_selfplay(rng).unwrap();
        let at = record.history.current();
        let best = solve(at);
        assert!(at.board.empties() == 10 && best >= 0);
        assert!(
            at.legal_moves()
                .into_iter()
                .any(|legal| (-solve(at.after(legal))).signum() < best.signum())
        );
        let seen = [at];
        finder.seen = &seen;
        assert!(finder.in_game(record).is_none());
    }
}
