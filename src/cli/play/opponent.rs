//! The engine as a person's opponent, weakened as far as wanted.

use anyhow::Result;
use rand::RngExt;

use crate::engine::options::Options;
use crate::engine::pace::Paced;
use crate::engine::player::Player;
use crate::games::othello::{Move, Position};
use crate::random::Rng;
use crate::search::{DISC, Limits, Line, StopFlag};

const HINTS: usize = 3;
const HINT_LIMITS: Limits = Limits { depth: Some(10), endgame: 18, nodes: None, time: None };

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Skill {
    /// Hardly better than chance
    Beginner,
    /// Avoids the worst moves
    Novice,
    /// Sensible, with many slips
    Casual,
    /// Good, with a few
    Club,
    /// Level 4, with no slips
    Expert,
    /// The engine's options and book; by default one second a move
    Full,
}

impl Skill {
    /// The depth, and the most discs by which it misjudges a move. `None` at full strength.
    fn handicap(self) -> Option<(u32, i32)> {
        [Some((1, 120)), Some((1, 30)), Some((1, 12)), Some((2, 5)), Some((4, 0)), None]
            [self as usize]
    }
}

pub struct Opponent {
    player: Player,
    skill: Skill,
    rng: Rng,
}

impl Opponent {
    pub fn new(skill: Skill, options: &Options, rng: Rng) -> Result<Self> {
        options.require_pvs()?;
        let mut player = Player::new(options.clone())?;
        if let Some(cause) = player.take_warning() {
            crate::cli::tell(&format!("warning: {cause:#}"));
        }
        Ok(Self { player, skill, rng })
    }

    pub fn choose(&mut self, position: Position) -> Option<Move> {
        let Some((depth, noise)) = self.skill.handicap() else {
            let limits = position.limits(self.player.options(), None);
            return self
                .player
                .choose(position, limits, 1, &StopFlag::default(), &mut |_| {})
                .outcome
                .best_move();
        };
        let limits = Limits { endgame: 2 * depth, ..Limits::to_depth(depth) };
        let lines = self
            .player
            .search(position, limits, usize::MAX, &StopFlag::default(), &mut |_| {})
            .lines;
        let misjudged = |line: &Line<Move>| {
            (line.score.value() + self.rng.random_range(0..=noise * DISC), line.moves[0])
        };
        lines.iter().map(misjudged).max_by_key(|&(value, _)| value).map(|(_, chosen)| chosen)
    }

    /// The best few moves, whatever the skill.
    pub fn hint(&mut self, position: Position) -> String {
        let outcome =
            self.player.search(position, HINT_LIMITS, HINTS, &StopFlag::default(), &mut |_| {});
        let moves: Vec<String> = outcome
            .lines
            .iter()
            .map(|line| format!("{} ({})", line.moves[0], line.score))
            .collect();
        format!("Best, in discs for you: {}", moves.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::random;

    #[test]
    fn each_skill_beats_the_one_below() {
        let options = Options { hash: 1, depth: Some(6), endgame: 12, ..Options::default() };
        for skills in Skill::value_variants().windows(2) {
            let mut players = [0, 1].map(|side| {
                Opponent::new(skills[side], &options, random::stream(10, side as u64)).unwrap()
            });
            let mut margins = 0;
            for (game, mut position) in
                crate::games::othello::testing::random_positions(10, 30, 54..=54)
                    .into_iter()
                    .enumerate()
            {
                while !position.board.is_over() {
                    position = position.after(
                        players[(position.mover as usize + game) % 2].choose(position).unwrap(),
                    );
                }
                margins += position.result().unwrap() * if game % 2 == 0 { -1 } else { 1 };
            }
            assert!(margins > 0, "{skills:?}: {margins}");
        }
    }
}
