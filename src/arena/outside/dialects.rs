//! The client's side of NBoard, GTP and UGI.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::config::{Config, Dialect, Setting};
use super::info::{Info, nboard_search_info};
use super::process::Process;
use crate::arena::contestant::SearchInfo;
use crate::engine::options::{GameName, Options};
use crate::games::othello::{History, Move, Position};
use crate::games::{Game, Playable};
use crate::platform::Instant;
use crate::records::{Record, ggf};
use crate::search::parameters::PARAMETERS;
use crate::search::time::{Clock, TIME_COMMAND};

/// The most lines that are kept of what an engine says before a move.
const MAX_KEPT_LINES: usize = 1000;
/// GTP rounds the time left down to whole seconds, which is too much of a shorter clock.
const SHORTEST_GTP_CLOCK: Duration = Duration::from_secs(10);

impl Dialect {
    /// Refuses limits that the dialect cannot pass on, since the engine would play without them.
    pub fn check_limits(self, options: &Options, has_clock: bool) -> Result<()> {
        let has_depth = options.depth.is_some();
        let has_nodes = options.limits().nodes.is_some();
        let movetime = options.movetime;
        ensure!(
            options.game == GameName::Othello || self == Self::Ugi,
            "Splendor needs protocol=ugi"
        );
        match self {
            Self::Nboard => {
                ensure!(!has_nodes && movetime.is_none(), "NBoard can pass on only depth and clock")
            }
            Self::Gtp => ensure!(
                !has_depth
                    && !has_nodes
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

/// Our side of the protocol with one running engine.
pub struct Client {
    pub process: Process,
    config: Config,
    /// How many plies of this game the engine knows. It is `None` until it has been told of the game.
    known_plies: Option<usize>,
    pings: u64,
    /// Whether the engine knows [`TIME_COMMAND`].
    takes_exact_time: bool,
    /// The depths that the engine reported for its latest move.
    pub depths: Vec<Info>,
    /// What it reported of the search for that move.
    pub search_info: SearchInfo,
}

impl Client {
    pub fn open(process: Process, config: Config) -> Result<Self> {
        let mut this = Self {
            process,
            config: config.clone(),
            known_plies: None,
            pings: 0,
            takes_exact_time: false,
            depths: Vec::new(),
            search_info: SearchInfo::default(),
        };
        match config.dialect {
            Dialect::Nboard => this.greet_nboard()?,
            Dialect::Gtp => this.greet_gtp()?,
            Dialect::Ugi => this.greet_ugi()?,
        }
        for command in &config.init {
            match config.dialect {
                Dialect::Gtp => drop(this.gtp(command, this.deadline())?),
                _ => this.process.send(command)?,
            }
        }
        Ok(this)
    }

    fn greet_nboard(&mut self) -> Result<()> {
        self.process.send("nboard 2")?;
        if self.config.clock.is_some() {
            self.process.send(&format!("{TIME_COMMAND} clock 0 0"))?;
            let mut is_known = false;
            self.ping(|line| is_known |= line.strip_prefix(TIME_COMMAND) == Some(" ok"))?;
            ensure!(
                is_known,
                "NBoard does not bind this engine to a clock; give it a depth instead"
            );
            self.takes_exact_time = true;
        }
        Ok(())
    }

    /// Waits until the engine has caught up. `on_line` gets its lines until then.
    fn ping(&mut self, mut on_line: impl FnMut(&str)) -> Result<()> {
        self.pings += 1;
        self.process.send(&format!("ping {}", self.pings))?;
        let deadline = self.deadline();
        loop {
            let line = self.receive("pong", deadline)?;
            if line.split_whitespace().eq(["pong", &self.pings.to_string()]) {
                return Ok(());
            }
            on_line(&line);
        }
    }

    fn greet_gtp(&mut self) -> Result<()> {
        self.gtp("boardsize 8", self.deadline())?;
        if self.gtp_period(self.config.clock).is_some() {
            let reply =
                self.gtp_reply(&format!("known_command {TIME_COMMAND}"), self.deadline())?;
            self.takes_exact_time = reply.as_deref() == Ok("true");
        }
        if !self.takes_exact_time
            && let Some(Clock { left, increment, .. }) = self.config.clock
        {
            ensure!(
                increment.is_zero() && left.subsec_nanos() == 0 && left >= SHORTEST_GTP_CLOCK,
                "GTP can tell this engine only a clock of {} whole seconds or more, without an increment",
                SHORTEST_GTP_CLOCK.as_secs()
            );
        }
        Ok(())
    }

    fn greet_ugi(&mut self) -> Result<()> {
        self.process.send("ugi")?;
        let deadline = self.deadline();
        let mut declared = Vec::new();
        while let line = self.process.receive(deadline).context("waiting for 'ugiok'")?
            && line != "ugiok"
        {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["option", "name", name, "type", ..] => declared.push(name.to_owned()),
                // Reluca does not declare its parameters, and refuses one that it lacks.
                ["id", "name", "Reluca", ..] => {
                    declared.extend(PARAMETERS.iter().map(|parameter| parameter.name.to_owned()))
                }
                _ => {}
            }
        }
        for Setting { name, value, is_required } in self.config.settings.clone() {
            match declared.iter().find(|its| its.eq_ignore_ascii_case(name)) {
                Some(its) => self.process.send(&format!("setoption name {its} value {value}"))?,
                None => ensure!(
                    !is_required,
                    "it has no option '{name}'; give that to the other player alone"
                ),
            }
        }
        Ok(())
    }

    /// The command that gives the next move's time to the millisecond, if the engine has it.
    fn exact_time(&self, clock: Option<Clock>) -> Option<String> {
        let time = match (clock, self.config.options.movetime) {
            (Some(clock), _) => {
                format!("clock {} {}", clock.left.as_millis(), clock.increment.as_millis())
            }
            (None, movetime) => format!("move {}", movetime?.as_millis()),
        };
        self.takes_exact_time.then(|| format!("{TIME_COMMAND} {time}"))
    }

    /// The seconds left and the moves that they must cover, with 0 for the whole game.
    fn gtp_period(&self, clock: Option<Clock>) -> Option<(u64, u32)> {
        let per_move = self.config.options.movetime.map(|time| (time.as_secs(), 1));
        clock.map(|clock| (clock.left.as_secs(), 0)).or(per_move)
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
                self.ping(|_| {})?;
            }
            Dialect::Gtp => {
                self.gtp("clear_board", self.deadline())?;
                if !self.takes_exact_time
                    && let Some((time, moves)) = self.gtp_period(self.config.clock)
                {
                    let settings =
                        if moves == 0 { format!("{time} 0 0") } else { format!("0 {time} 1") };
                    self.gtp(&format!("time_settings {settings}"), self.deadline())
                        .context("it cannot be told the time")?;
                }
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
            _ => self.ask_ugi(&game.ugi_position(), game.seat(), clocks, deadline),
        }?;
        // NBoard puts a value behind a slash, which other games use within a move.
        let ends_move = |c: char| c.is_whitespace() || (c == '/' && G::State::OTHELLO.is_some());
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
        // Single moves let an engine keep its table.
        match self.known_plies.replace(game.plies().len()) {
            Some(known) => {
                for (_, played) in &game.plies()[known..] {
                    self.process.send(&format!("move {}", played.two_capitals()))?;
                }
            }
            None => self
                .process
                .send(&format!("set game {}", ggf::write(&Record::new(game.clone()))))?,
        }
        if let Some(command) = self.exact_time(clock) {
            self.process.send(&command)?;
        }
        self.process.send("go")?;
        let (lines, answer) = self.await_word("===", deadline)?;
        self.search_info = nboard_search_info(&lines, &answer);
        Ok(answer)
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
        if let Some(command) = self.exact_time(clock) {
            self.gtp(&command, deadline)?;
        } else if let Some((left, moves)) = self.gtp_period(clock) {
            // This is sent for a time per move too, since Edax reads that from here alone.
            self.gtp(&format!("time_left {} {left} {moves}", color(game.current())), deadline)?;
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
        if let Some(own_clock) = clocks[seat] {
            for (player, clock) in (1..).zip(clocks) {
                let Clock { left, increment, .. } = clock.unwrap_or(own_clock);
                go += &format!(
                    " p{player}time {} p{player}inc {}",
                    left.as_millis(),
                    increment.as_millis()
                );
            }
        }
        self.process.send(&format!("position {position}\n{go}"))?;
        let (lines, answer) = self.await_word("bestmove", deadline)?;
        self.depths = lines.iter().filter_map(|line| Info::read(line)).collect();
        self.search_info = self.depths.last().map(Info::search_info).unwrap_or_default();
        Ok(answer)
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.config.timeout
    }

    /// The latest lines before one that begins with `word`, and the rest of that line.
    fn await_word(&mut self, word: &str, deadline: Instant) -> Result<(Vec<String>, String)> {
        let mut earlier = VecDeque::new();
        loop {
            let line = self.receive(word, deadline)?;
            if let Some(rest) = line.strip_prefix(word) {
                return Ok((earlier.into(), rest.trim().to_owned()));
            }
            if earlier.len() == MAX_KEPT_LINES {
                earlier.pop_front();
            }
            earlier.push_back(line);
        }
    }

    /// The next line on the way to `awaited`, unless it tells of an error.
    fn receive(&mut self, awaited: &str, deadline: Instant) -> Result<String> {
        let line =
            self.process.receive(deadline).with_context(|| format!("waiting for '{awaited}'"))?;
        match ["info string error:", "status error:"]
            .iter()
            .find_map(|start| line.strip_prefix(start))
        {
            Some(cause) => bail!("it refused a command:{cause:.200}"),
            None => Ok(line),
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
