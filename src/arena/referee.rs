//! Plays one pair of games, of any kind.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rand::RngExt;

use super::contestant::{Contestant, Fatal, SearchInfo};
use super::pair::{Conditions, Ending, Forfeit, GameResult, Pair, Side, Turn};
use crate::games::Game;
use crate::platform::Instant;
use crate::random::{self, Rng};
use crate::search::StopFlag;
use crate::search::time::Clock;

const SIDES: [Side; 2] = [Side::A, Side::B];

pub struct Referee<'a, G> {
    /// A and B.
    pub contestants: [&'a mut dyn Contestant<G>; 2],
    /// What each starts a game with.
    pub clocks: [Option<Clock>; 2],
}

impl<G: Game> Referee<'_, G> {
    /// Plays the opening with A in the first seat, and then with B there. All randomness, that of
    /// `open` too, depends on the match's seed and the pair's number alone.
    pub fn play_pair(
        &mut self,
        conditions: &Conditions,
        number: u64,
        open: impl FnOnce(&mut Rng) -> G,
        stop: &StopFlag,
    ) -> Result<Pair> {
        let rng = &mut random::stream(conditions.seed, number);
        let opening = &open(rng);
        let games =
            [self.play(opening, [0, 1], rng, stop)?, self.play(opening, [1, 0], rng, stop)?];
        Ok(Pair::new(number, opening.notation(), games, conditions.clone()))
    }

    /// `seating` has the side in each seat.
    fn play(
        &mut self,
        opening: &G,
        seating: [usize; 2],
        rng: &mut Rng,
        stop: &StopFlag,
    ) -> Result<GameResult> {
        for (contestant, side) in self.contestants.iter_mut().zip(SIDES) {
            contestant
                .new_game(opening, rng.random())
                .with_context(|| format!("player {side:?}"))?;
        }
        let mut game = opening.clone();
        let mut clocks = seating.map(|side| self.clocks[side]);
        let mut turns = Vec::new();
        let ending = loop {
            ensure!(!stop.is_raised(), "the match has ended");
            if let Some(margin) = game.margin() {
                break Ending::Margin(if seating[0] == 0 { margin } else { -margin });
            }
            let side = seating[game.seat()];
            match self.take_turn(side, &mut game, &mut clocks) {
                Ok(turn) => turns.extend(turn),
                Err(cause) if cause.is::<Fatal>() => {
                    return Err(cause.context(format!("player {:?}", SIDES[side])));
                }
                Err(cause) => {
                    self.contestants[side].forfeit();
                    break Ending::Forfeit(Forfeit {
                        by: SIDES[side],
                        cause: format!("{cause:#}"),
                    });
                }
            }
        };
        let cpu_seconds = self.contestants.each_ref().map(|c| seconds(c.cpu_time()));
        Ok(GameResult {
            moves: game.notation(),
            ending,
            endless: game.is_endless(),
            cpu_seconds,
            turns,
        })
    }

    fn take_turn(
        &mut self,
        side: usize,
        game: &mut G,
        clocks: &mut [Option<Clock>; 2],
    ) -> Result<Option<Turn>> {
        // Engines disagree about how to pass, so none is asked to.
        if let Some(pass) = game.forced_pass() {
            game.advance(pass)?;
            return Ok(None);
        }
        let asked = Instant::now();
        let chosen = self.contestants[side].choose(game, *clocks);
        let used = self.contestants[side].simulated_time().unwrap_or_else(|| asked.elapsed());
        let is_fatal = chosen.as_ref().is_err_and(|cause| cause.is::<Fatal>());
        let is_in_time = clocks[game.seat()].as_mut().is_none_or(|clock| clock.spend(used));
        ensure!(is_in_time || is_fatal, "lost on time");
        let chosen = chosen?;
        game.advance(chosen).context("an illegal move")?;
        let SearchInfo { value, depth, nodes } = self.contestants[side].search_info();
        let played = chosen.to_string();
        Ok(Some(Turn { by: SIDES[side], played, value, depth, nodes, seconds: seconds(used) }))
    }
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
