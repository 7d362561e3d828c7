//! UGI, the game-neutral UCI. See `protocol/ugi.md`.

mod go;

use anyhow::{Error, Result, bail, ensure};

use go::Go;

use super::dialect::{Dialect, split_word};
use super::info::{info_line, multipv_lines};
use super::output::Output;
use super::session::Session;
use crate::engine::options::{Definition, OPTIONS, Options, Shape};
use crate::engine::worker::{Event, Finished, Request};
use crate::games::{self, Game, Playable};

pub const OWN_WORDS: [&str; 9] =
    ["ugi", "isready", "setoption", "uginewgame", "position", "go", "stop", "query", "d"];

#[derive(Default)]
pub struct Ugi {
    /// Whether the running search was asked for more than one line.
    lists_lines: bool,
}

impl<G: Playable> Dialect<G> for Ugi {
    fn command(
        &mut self,
        line: &str,
        session: &mut Session<G>,
        out: &mut Output,
    ) -> Result<Option<Request<G>>> {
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
                session.restart();
                return Ok(Some(Request::NewGame));
            }
            "position" => session.replace_game(games::read(rest, session.options.seed, |_| {}))?,
            "go" => {
                let go = Go::parse(rest)?;
                let query = go.query(session.trusted_game()?.ready_view()?, &session.options)?;
                self.lists_lines = query.lines > 1;
                return Ok(Some(Request::Search(query)));
            }
            "d" => display(session.trusted_game()?.view(), out),
            "query" => out.line(query(rest, session.trusted_game()?)?),
            "quit" => {}
            _ => bail!("unknown command '{word:.40}'"),
        }
        Ok(None)
    }

    fn event(&mut self, event: &Event<G>, _: &mut Session<G>, out: &mut Output) {
        match event {
            Event::Iteration(iteration) => {
                out.line(info_line(iteration));
                if self.lists_lines {
                    multipv_lines(iteration).for_each(|line| out.line(line));
                }
            }
            Event::Finished(Ok(Finished::Answered { outcome, .. })) => {
                if !outcome.book.is_empty() {
                    out.line(format!("info string book value {}", outcome.score().value()));
                }
                out.line(format!("bestmove {}", outcome.best_name()));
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
    let name = option.name;
    let default = (option.get)(&Options::default());
    match (option.shape)() {
        Shape::WholeNumber { min, max } => {
            format!("option name {name} type spin default {default} min {min} max {max}")
        }
        Shape::Switch => format!("option name {name} type check default {}", default == "on"),
        Shape::Choice(names) => {
            format!("option name {name} type combo default {default} var {}", names.join(" var "))
        }
        _ => format!("option name {name} type string default {default}"),
    }
}

fn set_option<G: Playable>(text: &str, session: &Session<G>) -> Result<Request<G>> {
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

/// Shows the position to a person.
fn display<G: Playable>(position: G, out: &mut Output) {
    if let Some(othello) = G::OTHELLO {
        (othello.position)(position).diagram().lines().for_each(|line| out.line(line));
    }
    out.line(format!("fen {position}"));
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
        "moves" if game.ready_view().map(|_| game.legal_moves())?.is_empty() => "none".into(),
        "moves" => game.legal_moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        _ => bail!("the form is: query p1turn|gameover|result|fen|moves"),
    };
    Ok(format!("response {answer}"))
}
