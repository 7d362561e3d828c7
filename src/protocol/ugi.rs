//! UGI, the game-neutral UCI. See `protocol/ugi.md`.

use std::fmt::Display;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};

use super::dialect::{Dialect, Session, split_word};
use super::info::{info_line, multipv_lines};
use super::output::Output;
use crate::engine::clock::Clock;
use crate::engine::options::{Definition, GameName, OPTIONS, Options, Shape, whole_number};
use crate::engine::pace::Paced;
use crate::engine::worker::{Event, Finished, Request};
use crate::games::othello::{History, Position};
use crate::games::splendor::Table;
use crate::games::{Game, State};
use crate::search::{Iteration, Limits, Outcome};

pub const OWN_WORDS: [&str; 8] =
    ["ugi", "isready", "setoption", "uginewgame", "position", "go", "stop", "query"];

pub struct Ugi;

impl Dialect for Ugi {
    fn command(
        &mut self,
        line: &str,
        session: &mut Session,
        out: &mut Output,
    ) -> Result<Option<Request>> {
        let (word, rest) = split_word(line);
        let is_splendor = session.options.game == GameName::Splendor;
        match word.as_str() {
            "ugi" => {
                out.line(format!("id name Reluca {}", env!("CARGO_PKG_VERSION")));
                out.line("id author The Reluca authors");
                OPTIONS.iter().for_each(|option| out.line(declaration(option)));
                out.line("ugiok");
            }
            "setoption" => return set_option(rest, session).map(Some),
            "uginewgame" => {
                session.restart();
                return Ok(Some(Request::NewGame));
            }
            "position" if is_splendor => {
                session.replace_table(parse_table(rest, session.options.seed))?
            }
            "position" => session.replace_game(parse_position(rest))?,
            "go" => return go(rest, session).map(Some),
            "query" if is_splendor => {
                let table = session.trusted_table()?;
                if rest.eq_ignore_ascii_case("moves") {
                    table.ready_view()?;
                }
                out.line(query(rest, &table)?)
            }
            "query" => out.line(query(rest, session.trusted_game()?)?),
            "quit" => {}
            _ => bail!("unknown command '{word:.40}'"),
        }
        Ok(None)
    }

    fn event(&mut self, event: &Event, session: &mut Session, out: &mut Output) {
        match event {
            Event::Iteration(iteration) => show(iteration, session, out),
            Event::SplendorIteration(iteration) => show(iteration, session, out),
            Event::Finished(Ok(Finished::Decided(outcome))) => out.line(best_move(outcome)),
            Event::Finished(Ok(Finished::Answered(answer))) => {
                if !answer.book.is_empty() {
                    out.line(format!("info string book value {}", answer.outcome.score().value()));
                }
                out.line(best_move(&answer.outcome));
            }
            Event::Warning(cause) => out.line(format!("info string warning: {cause:#}")),
            _ => {}
        }
    }

    fn reject(&mut self, cause: &Error, out: &mut Output) {
        out.line(format!("info string error: {cause:#}"));
    }

    fn plays(&self, _: GameName) -> bool {
        true
    }
}

fn show<M: Display>(iteration: &Iteration<M>, session: &Session, out: &mut Output) {
    out.line(info_line(iteration));
    if session.options.multipv > 1 {
        multipv_lines(iteration).for_each(|line| out.line(line));
    }
}

fn best_move<M: Copy + Display>(outcome: &Outcome<M>) -> String {
    format!("bestmove {}", outcome.best_move().map_or("none".into(), |best| best.to_string()))
}

fn declaration(option: &Definition) -> String {
    let name = option.name;
    let default = (option.get)(&Options::default());
    match (option.shape)() {
        Shape::Whole { min, max } => {
            format!("option name {name} type spin default {default} min {min} max {max}")
        }
        Shape::Switch => format!("option name {name} type check default {}", default == "on"),
        Shape::Choice(names) => {
            format!("option name {name} type combo default {default} var {}", names.join(" var "))
        }
        _ => format!("option name {name} type string default {default}"),
    }
}

fn set_option(text: &str, session: &Session) -> Result<Request> {
    let (name_word, rest) = split_word(text);
    let (name, rest) = split_word(rest);
    let (value_word, value) = split_word(rest);
    ensure!(
        name_word == "name" && value_word == "value",
        "the form is: setoption name NAME value VALUE"
    );
    let mut options = session.options.clone();
    options.set(&name, value)?;
    Ok(Request::Configure(Box::new(options)))
}

/// The words of a `position` command: those before `moves`, and those after it.
fn split_position(text: &str) -> (Vec<&str>, impl Iterator<Item = &str>) {
    let mut words = text.split_whitespace();
    (words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect(), words)
}

fn parse_position(text: &str) -> Result<History> {
    let (start, moves) = split_position(text);
    let mut game = History::new(match &start[..] {
        [kind] if kind.eq_ignore_ascii_case("startpos") => Position::START,
        [kind, board @ ..] if kind.eq_ignore_ascii_case("fen") => board.join(" ").parse()?,
        _ => bail!("the form is: position startpos|fen BOARD MOVER [moves ...]"),
    });
    for (word, number) in moves.zip(1..) {
        word.parse()
            .and_then(|wanted| game.play(wanted))
            .with_context(|| format!("move {number}"))?;
    }
    Ok(game)
}

fn parse_table(text: &str, seed: Option<u64>) -> Result<Table> {
    let (start, moves) = split_position(text);
    let mut table = match &start[..] {
        [kind] if kind.eq_ignore_ascii_case("startpos") => Table::dealt(seed.unwrap_or(0)),
        [kind, seed] if kind.eq_ignore_ascii_case("seed") => {
            Table::dealt(whole_number(seed, 0, i64::MAX).context("seed")? as u64)
        }
        [kind, fields @ ..] if kind.eq_ignore_ascii_case("fen") => {
            Table::following(fields.join(" ").parse()?)
        }
        _ => bail!("the form is: position startpos|seed N|fen FIELDS [moves ...]"),
    };
    for (word, number) in moves.zip(1..) {
        table.follow(word).with_context(|| format!("move {number}"))?;
    }
    Ok(table)
}

fn go(text: &str, session: &Session) -> Result<Request> {
    let (mut options, mut infinite) = (session.options.clone(), false);
    let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
    let mut words = text.split_whitespace().map(str::to_ascii_lowercase);
    while let Some(word) = words.next() {
        let mut value = || words.next().with_context(|| format!("{word} needs a value"));
        let player = usize::from(word.starts_with("p2"));
        // A client that charged its own lag may send a time below zero.
        let time = |text: String| {
            let milliseconds =
                whole_number(&text, i32::MIN.into(), i32::MAX.into()).context(word.clone());
            milliseconds.map(|time| Duration::from_millis(time.max(0) as u64))
        };
        match word.as_str() {
            "infinite" => infinite = true,
            "depth" | "nodes" | "sims" => options.set(&word, &value()?)?,
            "movetime" => options.movetime = Some(time(value()?)?),
            "p1time" | "p2time" => times[player] = Some(time(value()?)?),
            "p1inc" | "p2inc" => increments[player] = time(value()?)?,
            "movestogo" => {
                moves_to_go = Some(whole_number(&value()?, 1, 1000).context("movestogo")? as u32)
            }
            _ => bail!("go has no limit '{word:.40}'"),
        }
    }
    let clock = |seat: usize| {
        times[seat].map(|left| Clock { moves_to_go, ..Clock::new(left, increments[seat]) })
    };
    let unless_infinite = |limits| if infinite { Limits::default() } else { limits };
    let lines = options.multipv;
    if options.game == GameName::Splendor {
        let view = Box::new(session.trusted_table()?.ready_view()?);
        let limits = unless_infinite(view.limits(&options, clock(view.seat())));
        return Ok(Request::Decide { view, limits, lines });
    }
    let position = session.trusted_game()?.current();
    let limits = unless_infinite(position.limits(&options, clock(position.seat())));
    Ok(Request::Search { position, limits, lines, plays: true })
}

fn query(question: &str, game: &impl Game) -> Result<String> {
    let answer = match question.to_ascii_lowercase().as_str() {
        "p1turn" => (game.seat() == 0).to_string(),
        "gameover" => game.margin().is_some().to_string(),
        "result" => match game.margin() {
            Some(1..) => "p1win",
            Some(0) => "draw",
            Some(_) => "p2win",
            None => "none",
        }
        .into(),
        "fen" => game.view().to_string(),
        "moves" if game.legal_moves().is_empty() => "none".into(),
        "moves" => game.legal_moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        _ => bail!("the form is: query p1turn|gameover|result|fen|moves"),
    };
    Ok(format!("response {answer}"))
}
