//! Othello in the terminal.

mod screen;

use anyhow::{Context, Result, bail};

use screen::Screen;

use crate::cli::input::typed_game;
use crate::cli::messages::tell;
use crate::engine::opener::Opener;
use crate::engine::options::Options;
use crate::engine::{Engine, EngineFactory};
use crate::games::Game;
use crate::games::othello::{Color, History, Move};
use crate::random::Rng;
use crate::search::{Limits, Line, Query};
use crate::text;

const HELP: &str = "Type a square such as f5, or: hint, undo, moves, help, quit.";
const HINTS: usize = 3;
const HINT_LIMITS: Limits = Limits { depth: Some(10), endgame: 18, nodes: None, time: None };

pub fn play(seat: usize, opening: Option<&str>, options: &Options, rng: &mut Rng) -> Result<()> {
    let game = match opening {
        Some(word) if word.eq_ignore_ascii_case("random") => Opener::new()?.generate(rng),
        typed => typed_game("--opening", typed)?,
    };
    let human = [Color::Black, Color::White][seat];
    let mut engine = EngineFactory::with_pvs(options)?.build()?;
    if let Some(cause) = engine.take_warning() {
        tell(&format!("warning: {cause:#}"));
    }
    let screen = Screen { coloured: super::terminal::has_colours() };
    say!("You are {human} ({}). {HELP}", screen.disc(human))?;

    let mut session = Session { opening_plies: game.plies().len(), game, human, engine, screen };
    session.play()?;
    say!("Transcript: {}", session.game.notation())
}

struct Session {
    game: History,
    opening_plies: usize,
    human: Color,
    engine: Engine,
    screen: Screen,
}

impl Session {
    fn play(&mut self) -> Result<()> {
        loop {
            let position = self.game.current();
            if let Some(margin) = position.result() {
                say!("{}", self.screen.board(&self.game))?;
                let [black, white] =
                    [Color::Black, Color::White].map(|color| position.discs(color).count_ones());
                let verdict = ["You lose", "A draw", "You win"]
                    [((margin * self.human.sign()).signum() + 1) as usize];
                return say!("{verdict}: Black {black}, White {white}.");
            } else if position.must_pass() {
                say!("{} has no move, and passes.", position.mover)?;
                self.game.push(Move::Pass);
            } else if position.mover != self.human {
                let chosen = self
                    .engine
                    .search(Query::from(position).remembering())
                    .best_move()
                    .context("the engine found no move")?;
                say!("Reluca plays {chosen}.")?;
                self.game.push(chosen);
            } else if !self.human_turn()? {
                return Ok(());
            }
        }
    }

    /// Asks until the position has changed. False if the human leaves.
    fn human_turn(&mut self) -> Result<bool> {
        say!("{}", self.screen.board(&self.game))?;
        loop {
            let Some(line) = super::terminal::ask(&self.human.to_string())? else {
                return Ok(false);
            };
            let changed = match line.as_str() {
                "help" | "?" => say!("{HELP}").map(|()| false),
                "moves" => say!("{}", self.game.notation()).map(|()| false),
                "hint" | "h" => say!("{}", self.hint()).map(|()| false),
                "undo" | "u" => self.undo().map(|()| true),
                word => self.game.follow(word).map(|()| true).map_err(Into::into),
            };
            match changed {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(cause) => say!("{}.", text::printable(&cause.to_string()))?,
            }
        }
    }

    /// The best few moves, whatever the skill.
    fn hint(&mut self) -> String {
        let query = Query::new(self.game.current(), HINT_LIMITS).lines(HINTS).remembering();
        let describe = |line: &Line<Move>| format!("{} ({})", line.moves[0], line.score);
        let moves: Vec<String> = self.engine.answer(&query).lines.iter().map(describe).collect();
        format!("Best, in discs for you: {}", moves.join(", "))
    }

    /// Goes back to before the human's last disc.
    fn undo(&mut self) -> Result<()> {
        let last = self
            .game
            .plies()
            .iter()
            .rposition(|&(at, played)| at.mover == self.human && played != Move::Pass);
        let Some(ply) = last.filter(|&ply| ply >= self.opening_plies) else {
            bail!("There is no move to take back")
        };
        self.game.truncate(ply);
        Ok(())
    }
}
