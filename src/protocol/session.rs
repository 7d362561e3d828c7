//! The game and the options of one client, which every dialect keeps in the same way.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::engine::options::{Options, whole_number};
use crate::games::othello::Position;
use crate::games::{Game, Playable};
use crate::search::Limits;
use crate::search::time::{Clock, TIME_COMMAND};

/// The time for the next search alone.
enum NextTime {
    Move(Duration),
    Clock(Clock),
}

/// The state that every dialect keeps.
pub struct Session<G: Playable = Position> {
    pub options: Options,
    pub game: G::Game,
    /// What [`TIME_COMMAND`] has set.
    next_time: Option<NextTime>,
    /// Until a position is sent, the start follows the `seed` option.
    is_fresh: bool,
    /// False once the client and the engine may have different boards.
    trusted: bool,
}

impl<G: Playable> Session<G> {
    pub fn new(options: Options) -> Self {
        let game = Game::begin(options.seed.unwrap_or(0));
        Self { options, game, next_time: None, is_fresh: true, trusted: true }
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.options.clone());
    }

    pub fn configure(&mut self, options: &Options) {
        self.options = options.clone();
        if self.is_fresh && G::Game::IS_DEALT {
            self.game = Game::begin(options.seed.unwrap_or(0));
        }
    }

    /// Takes `move MILLISECONDS` or `clock MILLISECONDS INCREMENT`, for the next search.
    pub fn set_next_time(&mut self, text: &str) -> Result<()> {
        let time = |text| {
            whole_number(text, 0, i32::MAX.into()).map(|ms| Duration::from_millis(ms as u64))
        };
        self.next_time = Some(match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["move", limit] => NextTime::Move(time(limit)?),
            ["clock", left, increment] => {
                NextTime::Clock(Clock::new(time(left)?, time(increment)?))
            }
            _ => bail!("the form is: {TIME_COMMAND} move MS|clock MS INCREMENT"),
        });
        Ok(())
    }

    /// The limits of the next search. `clock` is what the dialect itself knows.
    pub fn take_limits(&mut self, position: &G, clock: Option<Clock>) -> Limits {
        match self.next_time.take() {
            Some(NextTime::Move(time)) => {
                Options { movetime: Some(time), ..self.options.clone() }.limits_for(position, None)
            }
            Some(NextTime::Clock(exact)) => self.options.limits_for(position, Some(exact)),
            None => self.options.limits_for(position, clock),
        }
    }

    pub fn distrust(&mut self) {
        self.trusted = false;
    }

    /// Takes a whole new game, or remembers that one was refused.
    pub fn replace_game(&mut self, game: Result<G::Game>) -> Result<()> {
        self.trusted = game.is_ok();
        self.game = game?;
        self.is_fresh = false;
        Ok(())
    }

    pub fn trusted_game(&self) -> Result<&G::Game> {
        ensure!(self.trusted, "a position or move was rejected; send a whole new position");
        Ok(&self.game)
    }
}
