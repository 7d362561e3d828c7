//! Another program as a player.

mod config;
mod dialects;
mod info;
mod process;

use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use config::Config;
use dialects::Conversation;
pub use dialects::Dialect;
pub use info::Info;
use process::Process;

use super::contestant::{Contestant, SearchInfo};
use crate::engine::clock::Clock;
use crate::games::Game;
use crate::platform::Instant;

/// A `movetime` may be overrun by a quarter and this much, for pipes and a busy machine.
const MOVETIME_GRACE: Duration = Duration::from_millis(250);

pub struct Outside {
    config: Config,
    /// `None` before the first game and after a forfeit. The next game starts the program anew.
    conversation: Option<Conversation>,
    cpu_at_start: Duration,
    /// As last read.
    cpu_time: Duration,
    /// Stands in for the CPU time where the system does not tell that.
    waited: Duration,
}

impl Outside {
    pub fn new(config: Config) -> Self {
        let zero = Duration::ZERO;
        Self { config, conversation: None, cpu_at_start: zero, cpu_time: zero, waited: zero }
    }

    /// The depths that a UGI engine reported on the way to its latest choice.
    pub fn depths(&self) -> &[Info] {
        self.conversation.as_ref().map_or(&[], |conversation| &conversation.depths)
    }

    fn restart(&self) -> Result<Conversation> {
        let Config { program, arguments, folder, .. } = &self.config;
        Conversation::open(
            Process::start(program, arguments, folder.as_deref())?,
            self.config.clone(),
        )
    }
}

impl<G: Game> Contestant<G> for Outside {
    fn new_game(&mut self, opening: &G, _: u64) -> Result<()> {
        let prepare =
            |mut conversation: Conversation| conversation.new_game(opening).map(|()| conversation);
        // An engine that has died since its last move gets a fresh start.
        let prepared = self.conversation.take().and_then(|running| prepare(running).ok());
        let prepared = prepared.map_or_else(|| self.restart().and_then(prepare), Ok);
        let conversation = prepared.with_context(|| self.config.program.display().to_string())?;
        self.cpu_at_start = conversation.process.cpu_time().unwrap_or_default();
        self.conversation = Some(conversation);
        self.cpu_time = Duration::ZERO;
        self.waited = Duration::ZERO;
        Ok(())
    }

    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move> {
        let mut conversation = self.conversation.take().context("it is not running")?;
        let asked = Instant::now();
        let left = clocks[game.seat()].map(|clock| clock.left);
        let for_move = self.config.options.movetime.map(|time| time + time / 4 + MOVETIME_GRACE);
        let allowed = left.into_iter().chain(for_move).min().unwrap_or(self.config.timeout);
        let chosen = conversation.ask(game, clocks, asked + allowed);
        self.waited += asked.elapsed();
        let used =
            conversation.process.cpu_time().map(|total| total.saturating_sub(self.cpu_at_start));
        self.cpu_time = used.unwrap_or(self.waited);
        self.conversation = Some(conversation);
        ensure!(for_move.is_none_or(|limit| asked.elapsed() < limit), "it overran its movetime");
        chosen
    }

    fn search_info(&self) -> SearchInfo {
        self.conversation.as_ref().map(|conversation| conversation.search_info).unwrap_or_default()
    }

    fn forfeit(&mut self) {
        self.conversation = None;
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}
