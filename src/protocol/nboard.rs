//! The NBoard protocol, versions 1 and 2. See `protocol/nboard.md`.

use std::fmt;
use std::time::Duration;

use anyhow::{Error, Result};

use super::dialect::{Dialect, Work, split_word};
use super::info::info_line;
use super::output::Output;
use super::session::Session;
use crate::engine::GameToLearn;
use crate::engine::options::whole_number;
use crate::engine::worker::{Event, Finished, Request};
use crate::games::othello::{Move, Position};
use crate::records::ggf::{self, TimeLeft};
use crate::search::time::{Clock, TIME_COMMAND};
use crate::search::{Line, Outcome, Query, Reach};

/// For `analyze` without `set depth`.
const DEFAULT_LEVEL: u32 = 12;

#[derive(Default)]
pub struct Nboard {
    clocks: [TimeLeft; 2],
    /// How many moves the running `hint` wants. `None` for `go`.
    hints: Option<usize>,
    /// The moves of its latest depth.
    shown: Vec<Move>,
}

/// The protocol has an engine ignore what it does not know, so this is only logged.
#[derive(Debug)]
struct Unknown;

impl fmt::Display for Unknown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("unknown command")
    }
}

impl std::error::Error for Unknown {}

impl Dialect<Position> for Nboard {
    fn command(
        &mut self,
        line: &str,
        session: &mut Session,
        out: &mut Output,
    ) -> Result<Option<Request<Position>>> {
        let (word, rest) = split_word(line);
        match word.as_str() {
            "nboard" => {
                out.line("set myname Reluca");
                // The GUI shows "Loading" until it gets a status.
                out.line("status");
            }
            "set" => return self.set(rest, session),
            "move" => self.play(rest, session)?,
            "ping" => out.line(format!("pong {rest:.40}").trim_end()),
            "go" => return self.search(None, session).map(Some),
            "hint" => {
                let count =
                    whole_number(if rest.is_empty() { "1" } else { rest }, 1, i32::MAX.into())?;
                return self.search(Some(count as usize), session).map(Some);
            }
            "analyze" => {
                return Ok(Some(Request::Analyze {
                    positions: session.trusted_game()?.positions().collect(),
                    limits: session.options.limits_or_level(DEFAULT_LEVEL),
                }));
            }
            "learn" => {
                let to_learn = GameToLearn::new(session.trusted_game()?, &session.options);
                return Ok(Some(Request::Learn(to_learn)));
            }
            TIME_COMMAND => {
                session.set_next_time(rest)?;
                out.line(format!("{TIME_COMMAND} ok"));
            }
            "clear" => return Ok(Some(Request::NewGame)),
            "quit" => {}
            // Version 1 sends moves without the word. A garbled one is no unknown command.
            _ if ggf::parse_move(line).is_ok()
                || matches!(word.as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..]) =>
            {
                self.play(line, session)?
            }
            _ => return Err(Unknown.into()),
        }
        Ok(None)
    }

    fn event(&mut self, event: &Event<Position>, session: &mut Session, out: &mut Output) {
        match event {
            Event::Iteration(iteration) => {
                out.line(info_line(iteration));
                if self.hints.is_some() {
                    self.write_hints(&iteration.so_far, out);
                }
            }
            Event::Analysed { ply, position, outcome } => {
                let for_black = outcome.score().value() * position.mover.sign();
                out.line(format!("analysis {ply} {}", discs(for_black)));
            }
            Event::Finished(Ok(Finished::Answered { outcome, .. })) => {
                self.write_answer(outcome, session, out)
            }
            Event::Finished(Ok(Finished::Analysed)) => out.line("status"),
            Event::Finished(Ok(Finished::Learned(rest))) if rest.is_done() => out.line("learned"),
            Event::Warning(cause) => out.line(format!("status warning: {cause:#}")),
            _ => {}
        }
    }

    fn progress(&mut self, work: Work, nodes: u64, elapsed: Duration, out: &mut Output) {
        out.line(match work {
            Work::Learning => "status Working: learning the game",
            Work::Analysis => "status Working: analysing the game",
            _ if self.hints.is_some() => "status Working: finding hints",
            _ => "status Working: choosing a move",
        });
        out.line(format!("nodestats {nodes} {:.3}", elapsed.as_secs_f64()));
    }

    fn reject(&mut self, cause: &Error, out: &mut Output) {
        if !cause.is::<Unknown>() {
            out.line(format!("status error: {cause:#}"));
        }
    }
}

impl Nboard {
    fn set(&mut self, text: &str, session: &mut Session) -> Result<Option<Request<Position>>> {
        let (name, value) = split_word(text);
        match name.as_str() {
            "game" => {
                let game = ggf::parse(value).map(|(record, clocks)| {
                    self.clocks = clocks;
                    record.history
                });
                session.replace_game(game).map(|()| None)
            }
            "depth" => {
                session
                    .options
                    .set_level(Some(whole_number(value, 1, i32::MAX.into())?.min(64) as u32));
                Ok(None)
            }
            "contempt" => {
                let mut options = session.options.clone();
                options.set("contempt", value)?;
                Ok(Some(Request::Configure(Box::new(options))))
            }
            _ => Err(Unknown.into()),
        }
    }

    fn play(&mut self, text: &str, session: &mut Session) -> Result<()> {
        let mut game = session.trusted_game()?.clone();
        let played = ggf::parse_move(text).and_then(|(wanted, seconds)| {
            game.play(wanted)?;
            self.clocks[game.current().mover.opponent() as usize].spend(seconds);
            Ok(game)
        });
        session.replace_game(played)
    }

    fn search(&mut self, hints: Option<usize>, session: &mut Session) -> Result<Request<Position>> {
        let position = session.trusted_game()?.current();
        // A hint does not use the player's clock.
        let time = if hints.is_none() { self.clocks[position.mover as usize].get() } else { None };
        let clock = time.map(|(left, increment)| Clock::new(left, increment));
        let limits = session.take_limits(&position, clock);
        self.hints = hints;
        self.shown.clear();
        let query = Query::to_play(position, limits).lines(hints.unwrap_or(1));
        Ok(Request::Search(Query { plays: hints.is_none(), ..query }))
    }

    /// A new depth label makes the GUI erase the hints from before the previous label. So all lines
    /// carry one, and when a move has dropped out another label comes between, which erases it now.
    fn write_hints(&mut self, found: &Outcome<Move>, out: &mut Output) {
        let moves: Vec<Move> = found.lines.iter().map(|line| line.moves[0]).collect();
        if self.shown.iter().any(|earlier| !moves.contains(earlier)) {
            out.line(hint_line(&found.lines[0], &format!("{}~", found.reach.depth)));
        }
        self.shown = moves;
        let depth = match found.reach {
            Reach { confidence: Some(100), .. } => "100%".to_owned(),
            reach => reach.to_string(),
        };
        found.lines.iter().for_each(|line| out.line(hint_line(line, &depth)));
    }

    fn write_answer(&self, outcome: &Outcome<Move>, session: &Session, out: &mut Output) {
        for hint in outcome.book.iter().take(self.hints.unwrap_or(0)) {
            let name = joined(&hint.line);
            let games = hint.games.min(i32::MAX as u32);
            out.line(format!("book {name} {} {games} {}", discs(hint.value), hint.depth));
        }
        let seconds = outcome.elapsed.as_secs_f64();
        out.line(format!("nodestats {} {seconds:.3}", outcome.nodes));
        if self.hints.is_none() {
            let best = outcome.best_move().unwrap_or(Move::Pass).two_capitals();
            out.line(format!("=== {best}/{}/{seconds:.3}", discs(outcome.score().value())));
        } else {
            out.line(if session.game.current().board.is_over() {
                "status game over"
            } else {
                "status"
            });
        }
    }
}

fn discs(value: i32) -> String {
    format!("{:.2}", f64::from(value) / 100.0)
}

fn joined(moves: &[Move]) -> String {
    moves.iter().map(|played| played.two_capitals()).collect::<Vec<_>>().join("-")
}

fn hint_line(line: &Line<Move>, depth: &str) -> String {
    format!("search {} {} 0 {depth}", joined(&line.moves), discs(line.score.value()))
}
