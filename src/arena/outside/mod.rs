//! Another program as a player.

mod config;
mod dialects;
mod info;
mod process;

use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use config::Config;
pub use config::Dialect;
use dialects::Client;
pub use info::Info;
use process::Process;

use super::contestant::{Contestant, SearchInfo};
use crate::games::Game;
use crate::platform::Instant;
use crate::search::time::Clock;

/// A `movetime` may be overrun by a quarter and this much, for pipes and a busy machine.
const MOVETIME_GRACE: Duration = Duration::from_millis(250);

pub struct Outside {
    config: Config,
    /// `None` before the first game and after a forfeit. The next game starts the program anew.
    client: Option<Client>,
    cpu_at_start: Duration,
    /// The CPU time of this game, as of the latest move.
    cpu_time: Duration,
    /// Stands in for the CPU time where the system does not tell that.
    waited: Duration,
}

impl Outside {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            client: None,
            cpu_at_start: Duration::ZERO,
            cpu_time: Duration::ZERO,
            waited: Duration::ZERO,
        }
    }

    /// The depths that a UGI engine reported on the way to its latest choice.
    pub fn depths(&self) -> &[Info] {
        self.client.as_ref().map_or(&[], |client| &client.depths)
    }

    fn restart(&self) -> Result<Client> {
        let Config { program, arguments, folder, .. } = &self.config;
        Client::open(Process::start(program, arguments, folder.as_deref())?, self.config.clone())
    }
}

impl<G: Game> Contestant<G> for Outside {
    fn new_game(&mut self, opening: &G, _: u64) -> Result<()> {
        let prepare = |mut client: Client| client.new_game(opening).map(|()| client);
        // An engine that has died since its last move gets a fresh start.
        let prepared = match self.client.take().map(prepare) {
            Some(Ok(client)) => Ok(client),
            _ => self.restart().and_then(prepare),
        };
        let client = prepared.with_context(|| self.config.program.display().to_string())?;
        self.cpu_at_start = client.process.cpu_time().unwrap_or_default();
        self.client = Some(client);
        self.cpu_time = Duration::ZERO;
        self.waited = Duration::ZERO;
        Ok(())
    }

    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move> {
        let mut client = self.client.take().context("it is not running")?;
        let asked = Instant::now();
        let left = clocks[game.seat()].map(|clock| clock.left);
        let for_move = self.config.options.movetime.map(|time| time + time / 4 + MOVETIME_GRACE);
        let allowed = left.into_iter().chain(for_move).min().unwrap_or(self.config.timeout);
        let chosen = client.ask(game, clocks, asked + allowed);
        self.waited += asked.elapsed();
        let used = client.process.cpu_time().map(|total| total.saturating_sub(self.cpu_at_start));
        self.cpu_time = used.unwrap_or(self.waited);
        self.client = Some(client);
        ensure!(for_move.is_none_or(|limit| asked.elapsed() < limit), "it overran its movetime");
        chosen
    }

    fn search_info(&self) -> SearchInfo {
        self.client.as_ref().map(|client| client.search_info).unwrap_or_default()
    }

    fn forfeit(&mut self) {
        self.client = None;
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}
