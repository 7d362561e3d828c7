//! The engine as a person's opponent, weakened as far as wanted.

use rand::RngExt;

use super::Engine;
use crate::games::othello::{Move, Position};
use crate::random::Rng;
use crate::search::{DISC, Limits, Line, Query};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Beginner,
    Novice,
    Casual,
    Club,
    Expert,
    Full,
}

impl Skill {
    /// Each with its name and what it is like, weakest first.
    pub const ALL: &[(&str, Self, &str)] = &[
        ("beginner", Self::Beginner, "Hardly better than chance"),
        ("novice", Self::Novice, "Avoids the worst moves"),
        ("casual", Self::Casual, "Sensible, with many slips"),
        ("club", Self::Club, "Good, with a few"),
        ("expert", Self::Expert, "Level 4, with no slips"),
        ("full", Self::Full, "The engine's options and book; by default one second a move"),
    ];

    /// The depth, and the most discs by which it misjudges a move. `None` at full strength.
    fn handicap(self) -> Option<(u32, i32)> {
        match self {
            Self::Beginner => Some((1, 120)),
            Self::Novice => Some((1, 30)),
            Self::Casual => Some((1, 12)),
            Self::Club => Some((2, 5)),
            Self::Expert => Some((4, 0)),
            Self::Full => None,
        }
    }

    /// `None` when the game is over.
    pub fn choose(self, engine: &mut Engine, position: Position, rng: &mut Rng) -> Option<Move> {
        let Some((depth, noise)) = self.handicap() else {
            return engine.search(Query::from(position).remembering()).best_move();
        };
        let limits = Limits { endgame: 2 * depth, ..Limits::to_depth(depth) };
        let outcome = engine.answer(&Query::new(position, limits).lines(usize::MAX).remembering());
        let misjudged = |line: &Line<Move>| {
            Some((line.score.value() + rng.random_range(0..=noise * DISC), *line.moves.first()?))
        };
        let best = outcome.lines.iter().filter_map(misjudged).max_by_key(|&(value, _)| value);
        best.map(|(_, chosen)| chosen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::random_positions;
    use crate::random;

    #[test]
    fn each_skill_beats_the_one_below() {
        let mut engines = [(); 2].map(|()| Engine::new("hash=1,level=6".parse().unwrap()).unwrap());
        let mut rng = random::stream(10, 0);
        for skills in Skill::ALL.windows(2) {
            let mut margins = 0;
            for (game, mut position) in random_positions(10, 30, 54..=54).into_iter().enumerate() {
                while !position.board.is_over() {
                    let side = (position.mover as usize + game) % 2;
                    let chosen = skills[side].1.choose(&mut engines[side], position, &mut rng);
                    position = position.after(chosen.unwrap());
                }
                margins += position.result().unwrap() * if game % 2 == 0 { -1 } else { 1 };
            }
            assert!(margins > 0, "{skills:?}: {margins}");
        }
    }
}
