//! GTP 2, with GoGui's extensions. See `protocol/gtp.md`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::dialect::{Dialect, Urgency, split_word};
use super::info::info_line;
use super::output::Output;
use super::session::Session;
use crate::engine::options::whole_number;
use crate::engine::worker::{Event, Finished, Request};
use crate::games::othello::{Color, History, Move, Position};
use crate::platform::Instant;
use crate::records::Reader;
use crate::search::Query;
use crate::search::time::{Clock, Overtime, TIME_COMMAND};

const COMMANDS: [&str; 29] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "list_games",
    "set_game",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "loadsgf",
    "time_settings",
    "time_left",
    "final_score",
    "showboard",
    "gogui-analyze_commands",
    "gogui-interrupt",
    "gogui-rules_game_id",
    "gogui-rules_board",
    "gogui-rules_board_size",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "gogui-rules_final_result",
    TIME_COMMAND,
];

/// Clients round the time left to whole seconds, so it may be this much too high.
const ROUNDING: Duration = Duration::from_millis(500);

/// The id, which may be empty, the command in lower case, and its arguments.
fn parse(line: &str) -> (&str, String, &str) {
    let line = line.split('#').next().unwrap_or_default().trim();
    let first = line.split_whitespace().next().unwrap_or_default();
    let id = if first.len() <= 20 && first.bytes().all(|byte| byte.is_ascii_digit()) {
        first
    } else {
        ""
    };
    let (command, arguments) = split_word(&line[id.len()..]);
    (id, command, arguments)
}

pub fn recognises(line: &str) -> bool {
    let (id, command, _) = parse(line);
    !id.is_empty() || COMMANDS.contains(&command.as_str())
}

pub fn urgency(line: &str) -> Urgency {
    match line.strip_prefix('#') {
        Some(comment) if comment.trim().eq_ignore_ascii_case("interrupt") => Urgency::Stop,
        Some(_) => Urgency::Nothing,
        None if parse(line).1 == "quit" => Urgency::Quit,
        None => Urgency::InTurn,
    }
}

#[derive(Default)]
pub struct Gtp {
    /// Of the latest command.
    id: String,
    /// For each move that `undo` can take back, the number of plies before it.
    undo: Vec<usize>,
    /// What `time_settings` gives each player at the start.
    full_clock: Option<Clock>,
    clocks: [Option<Clock>; 2],
    /// Who the running `genmove` is for, and when it came. `None` for `reg_genmove`.
    thinking: Option<(Color, Instant)>,
}

impl Dialect<Position> for Gtp {
    fn command(
        &mut self,
        line: &str,
        session: &mut Session,
        out: &mut Output,
    ) -> Result<Option<Request<Position>>> {
        let (id, command, rest) = parse(line);
        self.id = id.to_owned();
        let arguments: Vec<&str> = rest.split_whitespace().collect();
        match (command.as_str(), arguments.as_slice()) {
            ("boardsize", [size]) if *size != "8" => bail!("unacceptable size"),
            ("set_game", [game, ..]) if !game.eq_ignore_ascii_case("othello") => {
                bail!("unsupported game")
            }
            ("clear_board", []) | ("boardsize" | "set_game", [_]) => {
                session.game = History::default();
                self.undo.clear();
                self.clocks = [self.full_clock; 2];
                return Ok(Some(Request::NewGame));
            }
            ("genmove" | "reg_genmove", [color]) => {
                return self
                    .search(color.parse().context("syntax error")?, command == "genmove", session)
                    .map(Some);
            }
            ("play", [color, wanted]) => {
                let parsed = color.parse().and_then(|color| Ok((color, wanted.parse()?)));
                let (color, wanted) = parsed.context("syntax error")?;
                self.play(&mut session.game, color, wanted).context("illegal move")?;
            }
            ("undo", []) => session.game.truncate(self.undo.pop().context("cannot undo")?),
            ("loadsgf", [_, ..]) => {
                session.game = load(rest).context("cannot load file")?;
                self.undo = (0..session.game.plies().len()).collect();
            }
            ("time_settings", [main, period, moves]) => {
                self.full_clock =
                    parse_time_settings(main, period, moves).context("syntax error")?;
                self.clocks = [self.full_clock; 2];
            }
            (TIME_COMMAND, _) => session.set_next_time(rest).context("syntax error")?,
            ("time_left", [color, time, moves]) => {
                self.set_time_left(color, time, moves).context("syntax error")?
            }
            _ => {
                self.reply('=', &answer(&command, &arguments, session.game.current())?, out);
                return Ok(None);
            }
        }
        self.reply('=', "", out);
        Ok(None)
    }

    fn event(&mut self, event: &Event<Position>, session: &mut Session, out: &mut Output) {
        match event {
            Event::Iteration(iteration) => out.stderr_line(info_line(iteration)),
            Event::Warning(cause) => out.stderr_line(format!("warning: {cause:#}")),
            Event::Finished(Ok(Finished::Answered { outcome, .. })) => {
                let best = outcome.best_move().unwrap_or(Move::Pass);
                if let Some((color, asked)) = self.thinking.take() {
                    if let Some(clock) = &mut self.clocks[color as usize] {
                        clock.spend(asked.elapsed());
                    }
                    if let Err(cause) = self.play(&mut session.game, color, best) {
                        return self.reject(&cause, out);
                    }
                }
                self.reply('=', &vertex(best), out);
            }
            Event::Finished(_) => self.reply('=', "", out),
            _ => {}
        }
    }

    /// Controllers compare a failure's text with that of the specification, so its details go to
    /// stderr.
    fn reject(&mut self, cause: &Error, out: &mut Output) {
        if cause.chain().len() > 1 {
            out.stderr_line(format!("{cause:#}"));
        }
        self.reply('?', &cause.to_string().replace('\n', " "), out);
    }

    fn forget_command(&mut self) {
        self.id.clear();
    }
}

impl Gtp {
    fn reply(&self, sign: char, text: &str, out: &mut Output) {
        format!("{sign}{} {text}", self.id).lines().for_each(|line| out.line(line));
        out.line("");
    }

    fn play(&mut self, game: &mut History, color: Color, wanted: Move) -> Result<()> {
        let plies = game.plies().len();
        game.play_as(color, wanted)?;
        // Passes after the end add no ply, and a client may send any number of them.
        if self.undo.len() < 1000 {
            self.undo.push(plies);
        }
        Ok(())
    }

    fn search(
        &mut self,
        color: Color,
        plays: bool,
        session: &mut Session,
    ) -> Result<Request<Position>> {
        let mut position = session.game.current();
        if position.mover != color {
            ensure!(position.board.moves() == 0, "it is {}'s turn", position.mover);
            position = position.after(Move::Pass);
        }
        self.thinking = plays.then(|| (color, Instant::now()));
        let limits = session.take_limits(&position, self.clocks[color as usize]);
        Ok(Request::Search(Query { plays, ..Query::to_play(position, limits) }))
    }

    fn set_time_left(&mut self, color: &str, time: &str, moves: &str) -> Result<()> {
        let color = color.parse::<Color>()?;
        let left = seconds(time)?.saturating_sub(ROUNDING);
        let full = self.full_clock.unwrap_or_default();
        let moves_to_go = match (move_count(moves)?, full.overtime) {
            // Without a main time, any time that is left belongs to a period.
            (0, Some(overtime)) if full.left.is_zero() && !left.is_zero() => Some(overtime.moves),
            (0, _) => None,
            (moves, _) => Some(moves),
        };
        self.clocks[color as usize] = Some(Clock { left, moves_to_go, ..full });
        Ok(())
    }
}

/// The answer to a command that changes nothing.
fn answer(command: &str, arguments: &[&str], position: Position) -> Result<String> {
    Ok(match (command, arguments) {
        ("protocol_version", []) => "2".into(),
        ("name", []) => "Reluca".into(),
        ("version", []) => env!("CARGO_PKG_VERSION").into(),
        ("known_command", [name]) => {
            COMMANDS.contains(&name.to_ascii_lowercase().as_str()).to_string()
        }
        ("list_commands", []) => COMMANDS.join("\n"),
        ("list_games" | "gogui-rules_game_id", []) => "Othello".into(),
        // Othello has no komi, but GoGui always sends one.
        ("komi", [komi]) if komi.parse::<f64>().is_ok() => String::new(),
        ("quit", _) | ("gogui-analyze_commands" | "gogui-interrupt", []) => String::new(),
        ("final_score", []) => {
            let result = position.result().context("the game is not over");
            Color::result_text(result.context("cannot score")?)
        }
        ("showboard", []) => position.diagram(),
        ("gogui-rules_board", []) => position.rows().rev().collect::<Vec<_>>().join("\n"),
        ("gogui-rules_board_size", []) => "8".into(),
        ("gogui-rules_legal_moves", []) => {
            position.legal_moves().into_iter().map(vertex).collect::<Vec<_>>().join(" ")
        }
        ("gogui-rules_side_to_move", []) => position.mover.to_string().to_ascii_lowercase(),
        ("gogui-rules_final_result", []) => match position.result() {
            Some(margin @ 1..) => format!("Black wins by {margin}"),
            Some(0) => "Draw".into(),
            Some(margin) => format!("White wins by {}", -margin),
            None => "The game is not over".into(),
        },
        _ if COMMANDS.contains(&command) => {
            bail!(anyhow!("wrong arguments for {command}").context("syntax error"))
        }
        _ => bail!("unknown command"),
    })
}

fn vertex(played: Move) -> String {
    if played == Move::Pass { played.to_string() } else { played.two_capitals() }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.abs() < 1e9);
    Ok(Duration::from_secs_f64(
        seconds.with_context(|| format!("'{text:.40}' is not a time"))?.max(0.0),
    ))
}

fn move_count(text: &str) -> Result<u32> {
    Ok(whole_number(text, 0, i32::MAX.into())? as u32)
}

/// With no number of moves, the period is an increment, or the time for each move if it is all
/// there is.
fn parse_time_settings(main: &str, period: &str, moves: &str) -> Result<Option<Clock>> {
    let main = seconds(main)?;
    let period = seconds(period)?;
    let moves = move_count(moves)?;
    Ok(match (main.is_zero(), period.is_zero(), moves) {
        (true, true, _) => None,
        (false, true, _) | (false, false, 0) => Some(Clock::new(main, period)),
        (_, false, _) => {
            let overtime = Some(Overtime { period, moves: moves.max(1) });
            Some(Clock { overtime, ..Clock::new(main, Duration::ZERO) })
        }
    })
}

/// `FILE [N]`: the file's first game, up to just before move N.
fn load(arguments: &str) -> Result<History> {
    let numbered = arguments
        .rsplit_once(' ')
        .and_then(|(file, n)| Some((file.trim(), n.parse::<usize>().ok()?)));
    let (file, before) = numbered.unwrap_or((arguments, usize::MAX));
    // A pipe or a device could keep the engine waiting for ever.
    ensure!(Path::new(file).is_file(), "{file:.200} is not a file");
    let mut game =
        Reader::open(Path::new(file))?.next().context("there is no game")?.into_record()?.history;
    game.truncate(before.saturating_sub(1));
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Horizon;
    use crate::search::Parameters;
    use crate::search::time::{FullClock, Speed, TimeBudget};

    #[test]
    fn a_move_never_gets_more_time_than_the_client_allows() {
        for (settings, left, allowed) in [
            (["0", "2", "0"], ["2", "0"], 2),
            (["0", "2", "1"], ["2", "1"], 2),
            (["0", "2", "1"], ["0", "0"], 2),
            (["60", "30", "5"], ["4", "1"], 4),
            (["60", "2", "0"], ["1", "0"], 1),
            (["300", "0", "0"], ["3", "0"], 3),
        ] {
            let full_clock = parse_time_settings(settings[0], settings[1], settings[2]).unwrap();
            let mut gtp = Gtp { full_clock, ..Gtp::default() };
            gtp.set_time_left("b", left[0], left[1]).unwrap();
            let budget = TimeBudget::on_clock(gtp.clocks[0].unwrap(), None);
            let planned = |empties| {
                let horizon = Horizon::Empties(empties);
                let full_clock = &mut FullClock::default();
                budget.planned(horizon, full_clock, &Speed::default(), &Parameters::DEFAULT)
            };
            let longest = (1..=60).map(|empties| planned(empties).maximum).max();
            assert!(longest < Some(Duration::from_secs(allowed)), "{settings:?} {left:?}");
        }
    }
}
