//! The client's side of NBoard, GTP and UGI.

use std::str::FromStr;
use std::time::Instant;

use anyhow::{Context, Error, Result, bail, ensure};

use super::Config;
use super::process::Process;
use crate::engine::clock::Clock;
use crate::engine::options::{GameName, Options};
use crate::games::othello::{History, Move, Position};
use crate::games::{Game, Playable};
use crate::records::{Record, ggf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Nboard,
    Gtp,
    Ugi,
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "nboard" => Ok(Self::Nboard),
            "gtp" => Ok(Self::Gtp),
            "ugi" => Ok(Self::Ugi),
            _ => bail!("'{text}' is not nboard, gtp or ugi"),
        }
    }
}

impl Dialect {
    /// Refuses limits that the dialect cannot pass on, since the match would not be what it says.
    pub fn check_limits(self, options: &Options, has_clock: bool) -> Result<()> {
        let (depth, nodes, movetime) =
            (options.depth.is_some(), options.limits().nodes.is_some(), options.movetime);
        ensure!(
            options.game == GameName::Othello || self == Self::Ugi,
            "Splendor needs protocol=ugi"
        );
        match self {
            Self::Nboard => {
                ensure!(!nodes && movetime.is_none(), "NBoard can pass on only depth and clock")
            }
            Self::Gtp => ensure!(
                !depth
                    && !nodes
                    && movetime.is_none_or(|time| time.subsec_nanos() == 0 && !has_clock),
                "GTP can pass on only a clock, or a movetime in whole seconds; put other limits in cmd"
            ),
            Self::Ugi => {}
        }
        Ok(())
    }
}

fn as_othello<G: Game>(game: &G) -> Option<&History> {
    G::State::OTHELLO.map(|othello| (othello.history)(game))
}

pub struct Conversation {
    pub process: Process,
    config: Config,
    /// How many plies of this game the engine knows. `None` before it has heard of the game.
    known_plies: Option<usize>,
    pings: u64,
}

impl Conversation {
    pub fn open(process: Process, config: Config) -> Result<Self> {
        let mut this = Self { process, config: config.clone(), known_plies: None, pings: 0 };
        match config.dialect {
            Dialect::Nboard => this.process.send("nboard 2")?,
            Dialect::Gtp => drop(this.gtp("boardsize 8", this.deadline())?),
            Dialect::Ugi => {
                this.process.send("ugi")?;
                let deadline = this.deadline();
                let (mut has_endgame, mut has_game) = (false, false);
                while let line = this.process.receive(deadline).context("waiting for 'ugiok'")?
                    && line != "ugiok"
                {
                    has_endgame |= line.starts_with("option name endgame ");
                    has_game |= line.starts_with("option name game ");
                }
                if has_game && config.options.game == GameName::Splendor {
                    this.process.send("setoption name game value splendor")?;
                }
                // `go depth` carries only half of a level.
                if has_endgame && config.options.endgame > 0 {
                    this.process.send(&format!(
                        "setoption name endgame value {}",
                        config.options.endgame
                    ))?;
                }
            }
        }
        for command in &config.init {
            match config.dialect {
                Dialect::Gtp => drop(this.gtp(command, this.deadline())?),
                _ => this.process.send(command)?,
            }
        }
        Ok(this)
    }

    pub fn new_game<G: Game>(&mut self, opening: &G) -> Result<()> {
        let has_own_start = as_othello(opening).is_some_and(|game| game.start() != Position::START);
        ensure!(
            !(has_own_start && self.config.dialect == Dialect::Gtp),
            "GTP cannot set up a board; use openings with moves"
        );
        self.known_plies = None;
        match self.config.dialect {
            Dialect::Nboard => {
                // An engine that does not know this command ignores it.
                self.process.send("clear")?;
                if let Some(depth) = self.config.options.depth {
                    self.process.send(&format!("set depth {depth}"))?;
                }
                self.pings += 1;
                self.process.send(&format!("ping {}", self.pings))?;
                let deadline = self.deadline();
                while self.await_word("pong", deadline)? != self.pings.to_string() {}
            }
            Dialect::Gtp => {
                self.gtp("clear_board", self.deadline())?;
            }
            Dialect::Ugi => {
                self.process.send("uginewgame\nisready")?;
                self.await_word("readyok", self.deadline())?;
            }
        }
        Ok(())
    }

    pub fn ask<G: Game>(
        &mut self,
        game: &G,
        clocks: [Option<Clock>; 2],
        deadline: Instant,
    ) -> Result<G::Move> {
        let clock = clocks[game.seat()];
        let answer = match (self.config.dialect, as_othello(game)) {
            (Dialect::Nboard, Some(game)) => self.ask_nboard(game, clock, deadline),
            (Dialect::Gtp, Some(game)) => self.ask_gtp(game, clock, deadline),
            _ => self.ask_ugi(&game.told(), game.seat(), clocks, deadline),
        }?;
        // NBoard puts a value behind a slash, which other games use within a move.
        let ends_move = |c: char| c == ' ' || (c == '/' && G::State::OTHELLO.is_some());
        let word = answer.split(ends_move).next().unwrap_or_default();
        ensure!(!word.eq_ignore_ascii_case("resign"), "it resigned");
        word.parse().context("an illegal move")
    }

    fn ask_nboard(
        &mut self,
        game: &History,
        clock: Option<Clock>,
        deadline: Instant,
    ) -> Result<String> {
        // Single moves let an engine keep its table, but only a whole game carries a clock.
        match self.known_plies.replace(game.plies().len()).filter(|_| clock.is_none()) {
            Some(known) => {
                for (_, played) in &game.plies()[known..] {
                    self.process.send(&format!("move {}", played.two_capitals()))?;
                }
            }
            None => {
                let time = clock.map(|clock| (clock.left, clock.increment));
                // With moves in it, the increment would be counted once more for each.
                let shown =
                    if time.is_some() { History::new(game.current()) } else { game.clone() };
                self.process
                    .send(&format!("set game {}", ggf::write_timed(&Record::new(shown), time)))?;
            }
        }
        self.process.send("go")?;
        self.await_word("===", deadline)
    }

    fn ask_gtp(
        &mut self,
        game: &History,
        clock: Option<Clock>,
        deadline: Instant,
    ) -> Result<String> {
        let color = |position: Position| position.mover.to_string().to_ascii_lowercase();
        // An engine plays its own move at once.
        let known = self.known_plies.replace(game.plies().len() + 1);
        // An engine without time commands refuses them, and is held to its time all the same.
        let mut timing = Vec::new();
        match (known, clock, self.config.options.movetime) {
            (None, Some(Clock { left, increment, .. }), _) => {
                timing.push(format!(
                    "time_settings {} {} 0",
                    left.as_secs().max(1),
                    increment.as_secs()
                ));
            }
            (None, None, Some(time)) => {
                timing.push(format!("time_settings 0 {} 1", time.as_secs()))
            }
            _ => {}
        }
        timing.extend(clock.map(|clock| {
            format!("time_left {} {} 0", color(game.current()), clock.left.as_secs())
        }));
        for command in timing {
            let _refusal = self.gtp_reply(&command, deadline)?;
        }
        // Passes are left out: all engines take that, and not all take `pass`.
        for &(before, played) in
            game.plies().iter().skip(known.unwrap_or(0)).filter(|ply| ply.1 != Move::Pass)
        {
            self.gtp(&format!("play {} {played}", color(before)), deadline)?;
        }
        self.gtp(&format!("genmove {}", color(game.current())), deadline)
    }

    fn ask_ugi(
        &mut self,
        position: &str,
        seat: usize,
        clocks: [Option<Clock>; 2],
        deadline: Instant,
    ) -> Result<String> {
        let Options { depth, nodes, sims, movetime, .. } = self.config.options;
        let mut go = "go".to_owned();
        go.extend(depth.map(|depth| format!(" depth {depth}")));
        go.extend(nodes.map(|nodes| format!(" nodes {nodes}")));
        go.extend(sims.map(|sims| format!(" sims {sims}")));
        go.extend(movetime.map(|time| format!(" movetime {}", time.as_millis())));
        for (player, clock) in (1..).zip(clocks).filter(|_| clocks[seat].is_some()) {
            let Clock { left, increment, .. } = clock.or(clocks[seat]).unwrap_or_default();
            go += &format!(
                " p{player}time {} p{player}inc {}",
                left.as_millis(),
                increment.as_millis()
            );
        }
        self.process.send(&format!("position {position}\n{go}"))?;
        self.await_word("bestmove", deadline)
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.config.timeout
    }

    /// The rest of the next line that begins with `word`.
    fn await_word(&mut self, word: &str, deadline: Instant) -> Result<String> {
        loop {
            let line =
                self.process.receive(deadline).with_context(|| format!("waiting for '{word}'"))?;
            if let Some(rest) = line.strip_prefix(word) {
                return Ok(rest.trim().to_owned());
            }
            let refusal = ["info string error:", "status error:"]
                .iter()
                .find_map(|start| line.strip_prefix(start));
            if let Some(cause) = refusal {
                bail!("it refused a command:{cause:.200}");
            }
        }
    }

    fn gtp(&mut self, command: &str, deadline: Instant) -> Result<String> {
        self.gtp_reply(command, deadline)?
            .or_else(|cause| bail!("it refused '{command}': {cause:.200}"))
    }

    /// The first line of the reply, as a success or a refusal.
    fn gtp_reply(&mut self, command: &str, deadline: Instant) -> Result<Result<String, String>> {
        self.process.send(command)?;
        loop {
            let line = self
                .process
                .receive(deadline)
                .with_context(|| format!("waiting for the reply to '{command}'"))?;
            match line.split_at_checked(1) {
                Some(("=", text)) => return Ok(Ok(text.trim().to_owned())),
                Some(("?", text)) => return Ok(Err(text.trim().to_owned())),
                _ => {}
            }
        }
    }
}
