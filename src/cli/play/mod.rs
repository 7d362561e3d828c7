//! `reluca play`.

mod screen;

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, Result, bail};
use rand::RngExt;

use screen::Screen;

use super::flags::Flags;
use crate::arena::openings::Opener;
use crate::engine::options::Options;
use crate::engine::skill::Skill;
use crate::engine::{Blueprint, Engine};
use crate::games::Game;
use crate::games::othello::{Color, History, Move};
use crate::random;
use crate::search::{Limits, Line, Query};
use crate::text;

const HELP: &str = "Type a square such as f5, or: hint, undo, moves, help, quit.";
const HINTS: usize = 3;
const HINT_LIMITS: Limits = Limits { depth: Some(10), endgame: 18, nodes: None, time: None };
/// Far more than anyone types.
const MAX_LINE_BYTES: u64 = 4096;

/// Play a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca play --skill beginner
  reluca play --color white --opening random --level 8")]
pub struct Args {
    /// Your colour
    #[arg(long, alias = "colour", value_enum, ignore_case = true, default_value_t = Seat::Black)]
    color: Seat,
    /// Start after these moves, from this board, or from a random balanced opening
    #[arg(long, value_name = "MOVES|BOARD|random", allow_hyphen_values = true)]
    opening: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Seat {
    Black,
    White,
    Random,
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    let mut rng = random::stream(options.seed.unwrap_or_else(random::fresh_seed), 0);
    let game = match args.opening.as_deref() {
        Some(word) if word.eq_ignore_ascii_case("random") => Opener::new()?.generate(&mut rng),
        typed => super::typed_game("--opening", typed)?,
    };
    let human = match args.color {
        Seat::White => Color::White,
        Seat::Random if rng.random() => Color::White,
        Seat::Black | Seat::Random => Color::Black,
    };
    let is_set = flags.has("skill") || options.limits().is_bounded();
    let options =
        &Options { skill: if is_set { options.skill } else { Skill::Casual }, ..options.clone() };
    let mut engine = Blueprint::with_pvs(options)?.build()?;
    if let Some(cause) = engine.take_warning() {
        super::tell(&format!("warning: {cause:#}"));
    }
    let screen = Screen::detect();
    say!("You are {human} ({}). {HELP}", screen.disc(human))?;

    let mut sitting = Sitting { opening_plies: game.plies().len(), game, human, engine, screen };
    sitting.play()?;
    say!("Transcript: {}", sitting.game.notation())
}

struct Sitting {
    game: History,
    opening_plies: usize,
    human: Color,
    engine: Engine,
    screen: Screen,
}

impl Sitting {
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
            let mut stdout = io::stdout();
            write!(stdout, "{}> ", self.human).and_then(|()| stdout.flush())?;
            let mut line = Vec::new();
            if io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
                return say!("").map(|()| false);
            }
            let changed = match String::from_utf8_lossy(&line).trim().to_ascii_lowercase().as_str()
            {
                "" => continue,
                "quit" | "q" | "exit" | "resign" => return Ok(false),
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
