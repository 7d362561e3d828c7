//! Move-by-move analysis of a game.

pub mod answers;
pub mod page;
pub mod report;

use std::ops::Range;

use crate::games::othello::{Color, History, Move, Position};
use crate::pvs::Pvs;
use crate::records::Record;
use crate::search::Query;
use crate::search::{DISC, Limits, Score, StopFlag, unwatched};

/// For options without a limit.
pub const DEFAULT_LEVEL: u32 = 12;
/// A game is reviewed in stretches of this many plies, so that one game can use several cores.
/// Each starts with an empty table, which makes the result the same for any number of them.
const STRETCH_PLIES: usize = 12;
/// A smaller loss is within the error of an estimate.
const NOTABLE_LOSS: i32 = DISC;
const WORST_MOVES: usize = 3;

/// One disc played. A forced pass is no choice, and gets no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Counts discs played, from 1.
    pub number: u32,
    /// The position in which it was played.
    pub before: Position,
    /// The move of the game.
    pub played: Move,
    /// For the mover, after `played`.
    pub value: Score,
    /// The same as `played` if that lost nothing.
    pub best: Move,
    /// What `best` would have given more, in hundredths of a disc. Never negative.
    pub loss: i32,
}

/// The game's plies in stretches, last first. Even a game without moves has one.
pub fn stretches(game: &History) -> impl Iterator<Item = Range<usize>> + use<> {
    (1..=game.plies().len().max(1))
        .rev()
        .step_by(STRETCH_PLIES)
        .map(|end| end.saturating_sub(STRETCH_PLIES)..end)
}

/// Judges a stretch, last move first, so that each search finds its sequel in the table.
pub fn judge(
    pvs: &mut Pvs,
    game: &History,
    stretch: Range<usize>,
    limits: Limits,
    stop: &StopFlag,
) -> Vec<Verdict> {
    pvs.clear();
    let verdict = |&(before, played): &(Position, Move)| {
        let square = played.square()?;
        let query = Query::new(before.board, limits);
        let top = pvs.search(&query, stop, &mut unwatched);
        // The played move is searched from the same root, so that both values have the same
        // horizon.
        let value = match top.best_move()? == played {
            true => top.score(),
            false => {
                pvs.search(&Query { allowed: square.bit(), ..query }, stop, &mut unwatched).score()
            }
        };
        let loss = (top.score().value() - value.value()).max(0);
        let number = game.start().board.empties() - before.board.empties() + 1;
        Some(Verdict {
            number,
            before,
            played,
            value,
            best: if loss == 0 { played } else { top.best_move()? },
            loss,
        })
    };
    game.plies().get(stretch).unwrap_or_default().iter().rev().filter_map(verdict).collect()
}

pub fn whole_game(pvs: &mut Pvs, record: &Record, limits: Limits, stop: &StopFlag) -> Review {
    let game = &record.history;
    let judge = |stretch| judge(pvs, game, stretch, limits, stop);
    let mut verdicts: Vec<Verdict> = stretches(game).flat_map(judge).collect();
    verdicts.reverse();
    Review { record: record.clone(), verdicts }
}

/// The verdicts on a game's moves. It serialises to the object of `reluca analyze --json`.
#[derive(Clone, Debug)]
pub struct Review {
    pub(crate) record: Record,
    /// In the order of play.
    pub verdicts: Vec<Verdict>,
}

impl Review {
    fn moves_of(&self, color: Color) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(move |verdict| verdict.before.mover == color)
    }

    /// In hundredths of a disc.
    pub fn total_loss(&self, color: Color) -> i32 {
        self.moves_of(color).map(|verdict| verdict.loss).sum()
    }

    pub(crate) fn worst_moves(&self, color: Color) -> Vec<&Verdict> {
        let mut worst: Vec<&Verdict> =
            self.moves_of(color).filter(|verdict| verdict.loss >= NOTABLE_LOSS).collect();
        worst.sort_by_key(|verdict| -verdict.loss);
        worst.truncate(WORST_MOVES);
        worst
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::{FIFTEEN, random_game};
    use crate::pvs::tests::frozen;
    use crate::random;

    fn verdicts(game: &History, limits: Limits) -> Vec<Verdict> {
        let mut pvs = Pvs::new(frozen()).unwrap();
        stretches(game)
            .flat_map(|stretch| judge(&mut pvs, game, stretch, limits, &StopFlag::default()))
            .collect()
    }

    #[test]
    fn a_mistake_costs_its_exact_margin() {
        let mut game = History::new(FIFTEEN.parse().unwrap());
        game.play("e7".parse().unwrap()).unwrap();
        let [verdict] = &verdicts(&game, Limits::default())[..] else {
            panic!("one move, one verdict")
        };
        assert_eq!((verdict.value, verdict.loss), (Score::Exact { discs: 22 }, 1000));
        assert_eq!(verdict.best.to_string(), "g7");
    }

    #[test]
    fn exact_losses_add_up_to_the_result_also_across_passes() {
        for index in 0..20 {
            let game = random_game(&mut random::stream(9, index), 0);
            let all = verdicts(&game, Limits { endgame: 12, ..Limits::to_depth(1) });
            assert_eq!(all.len(), game.transcript().len() / 2);
            let mut for_black = game.current().result().unwrap() * DISC;
            for verdict in all.iter().take_while(|verdict| verdict.value.is_exact()) {
                let sign = verdict.before.mover.sign();
                assert_eq!(verdict.value.value() * sign, for_black);
                for_black += verdict.loss * sign;
            }
        }
    }
}
