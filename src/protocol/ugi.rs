//! UGI, the game-neutral UCI. See `protocol/ugi.md`.

use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};

use super::dialect::{Dialect, Session, split_word};
use super::info::{info_line, multipv_lines};
use super::output::Output;
use crate::engine::clock::Clock;
use crate::engine::options::{Definition, Kind, OPTIONS, whole_number};
use crate::engine::player::limits_for_move;
use crate::engine::worker::{Event, Finished, Request};
use crate::games::othello::{Color, History, Position};
use crate::search::Limits;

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
        match word.as_str() {
            "ugi" => {
                out.line(format!("id name Reluca {}", env!("CARGO_PKG_VERSION")));
                out.line("id author The Reluca authors");
                OPTIONS.iter().for_each(|option| out.line(declaration(option)));
                out.line("ugiok");
            }
            "setoption" => return set_option(rest, session).map(Some),
            "uginewgame" => {
                session.replace_game(Ok(History::default()))?;
                return Ok(Some(Request::NewGame));
            }
            "position" => session.replace_game(parse_position(rest))?,
            "go" => return go(rest, session).map(Some),
            "query" => {
                out.line(format!("response {}", query(rest, session.trusted_game()?.current())?))
            }
            "quit" => {}
            _ => bail!("unknown command '{word:.40}'"),
        }
        Ok(None)
    }

    fn event(&mut self, event: &Event, session: &mut Session, out: &mut Output) {
        match event {
            Event::Iteration(iteration) => {
                out.line(info_line(iteration));
                if session.options.multipv > 1 {
                    multipv_lines(iteration).for_each(|line| out.line(line));
                }
            }
            Event::Finished(Ok(Finished::Answered(answer))) => {
                if !answer.book.is_empty() {
                    out.line(format!("info string book value {}", answer.outcome.score().value()));
                }
                let best =
                    answer.outcome.best_move().map_or("none".into(), |best| best.to_string());
                out.line(format!("bestmove {best}"));
            }
            Event::Warning(cause) => out.line(format!("info string warning: {cause:#}")),
            _ => {}
        }
    }

    fn reject(&mut self, cause: &Error, out: &mut Output) {
        out.line(format!("info string error: {cause:#}"));
    }
}

fn declaration(option: &Definition) -> String {
    let Definition { name, default, .. } = *option;
    match option.kind {
        Kind::Number { min, max, .. } if default != "none" => {
            format!("option name {name} type spin default {default} min {min} max {max}")
        }
        Kind::Switch(_) => format!("option name {name} type check default {}", default == "on"),
        Kind::Choice { names, .. } => {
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

fn parse_position(text: &str) -> Result<History> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let at =
        words.iter().position(|word| word.eq_ignore_ascii_case("moves")).unwrap_or(words.len());
    let mut game = History::new(match &words[..at] {
        [kind] if kind.eq_ignore_ascii_case("startpos") => Position::START,
        [kind, board @ ..] if kind.eq_ignore_ascii_case("fen") => board.join(" ").parse()?,
        _ => bail!("the form is: position startpos|fen BOARD MOVER [moves ...]"),
    });
    for (word, number) in words[at..].iter().skip(1).zip(1..) {
        word.parse()
            .and_then(|wanted| game.play(wanted))
            .with_context(|| format!("move {number}"))?;
    }
    Ok(game)
}

fn go(text: &str, session: &Session) -> Result<Request> {
    let position = session.trusted_game()?.current();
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
            "depth" | "nodes" => options.set(&word, &value()?)?,
            "movetime" => options.movetime = Some(time(value()?)?),
            "p1time" | "p2time" => times[player] = Some(time(value()?)?),
            "p1inc" | "p2inc" => increments[player] = time(value()?)?,
            "movestogo" => {
                moves_to_go = Some(whole_number(&value()?, 1, 1000).context("movestogo")? as u32)
            }
            _ => bail!("go has no limit '{word:.40}'"),
        }
    }
    let mover = position.mover as usize;
    let clock =
        times[mover].map(|left| Clock { moves_to_go, ..Clock::new(left, increments[mover]) });
    let limits = if infinite {
        Limits::default()
    } else {
        limits_for_move(options.limits(), clock, position)
    };
    Ok(Request::Search { position, limits, lines: options.multipv, plays: true })
}

fn query(question: &str, position: Position) -> Result<&'static str> {
    let truth = |holds| if holds { "true" } else { "false" };
    Ok(match question.to_ascii_lowercase().as_str() {
        "p1turn" => truth(position.mover == Color::Black),
        "gameover" => truth(position.board.is_over()),
        "result" => match position.result() {
            Some(1..) => "p1win",
            Some(0) => "draw",
            Some(_) => "p2win",
            None => "none",
        },
        _ => bail!("the form is: query p1turn|gameover|result"),
    })
}
