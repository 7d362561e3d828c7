//! Splendor in the terminal: against the engine, or with its advice at a real table.

mod save_file;
mod screen;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use save_file::SaveFile;
use screen::Screen;

use crate::engine::options::Options;
use crate::engine::{Engine, EngineFactory};
use crate::games::splendor::saved::{Awaited, Saved};
use crate::games::splendor::{Move, Position, SLOTS_PER_TIER, TOKEN_LIMIT, Table};
use crate::games::{Game, State};
use crate::search::Query;
use crate::text::{percent, printable};

const HINTS: usize = 3;
const HELP: &str = "Moves: take red green blue, take 2 red, buy 2.3, buy h1 (from the hand),
reserve 2.3, reserve 2 (from the deck). Colours may be letters: t rgu. A star
marks what the mover can buy. Also: hint, its number, undo, table, quit.";
const CARD_HELP: &str =
    "Enter a card by its colour and as much of its cost as tells it apart: red 3
white, or rw3. Enter a noble by its colours: green red, or gr. The letters are
w, u (blue), g, r and k (black). Also: undo, help, quit.";

/// Without a `deal` it is a real table. A game that `file` holds is resumed.
pub fn play(seat: usize, deal: Option<u64>, file: Option<&Path>, options: &Options) -> Result<()> {
    let mut save_file = file.map(SaveFile::claim).transpose()?;
    let saved = save_file.as_ref().map(SaveFile::game).transpose()?.flatten();
    let game = saved.unwrap_or_else(|| Saved::new(seat, deal));
    ensure!(
        game.is_real == deal.is_none(),
        "that game resumes with {}",
        if game.is_real { "--table" } else { "--save" }
    );
    let mut names = [if game.is_real { "Opponent" } else { "Reluca" }; 2];
    names[game.seat] = "You";
    let screen = Screen { is_coloured: super::terminal::has_colours(), names };
    let engine = EngineFactory::load(options.clone())?.build()?;
    let mut session = Session { game, engine, screen, messages: Vec::new(), hints: Vec::new() };
    session.messages.push(session.help().into());
    loop {
        save_file = save_file.map(|file| file.save(&session.game)).transpose()?;
        if !session.step()? {
            break;
        }
    }
    if let Some(file) = file {
        say!("Saved in {0}; `reluca analyze {0}` reviews it.", file.display())?;
    }
    Ok(())
}

/// A game at the terminal, from its start or its resumption until the person leaves.
struct Session {
    game: Saved,
    engine: Engine<Position>,
    screen: Screen,
    /// What is still to be told, below the next table.
    messages: Vec<String>,
    /// The moves that were last advised.
    hints: Vec<Move>,
}

impl Session {
    fn help(&self) -> &'static str {
        if self.game.awaited().is_some() { CARD_HELP } else { HELP }
    }

    /// Changes the game once. False when the session is over.
    fn step(&mut self) -> Result<bool> {
        self.hints.clear();
        let table = match (self.game.awaited(), self.game.tables.last().cloned()) {
            (None, Some(table)) => table,
            (awaited, _) => {
                self.print_messages()?;
                return self.ask_until_changed(&awaited.map(prompt).unwrap_or_default());
            }
        };
        let is_own = table.mover() == self.game.seat;
        if let Some(margin) = table.result() {
            self.messages.push(self.verdict(&table, margin));
            self.show()?;
            // The last entry may have been a wrong one.
            return if self.game.is_real {
                self.ask_until_changed("undo or quit")
            } else {
                Ok(false)
            };
        }
        if !is_own && !self.game.is_real {
            let view = table.mover_view();
            let chosen = self.engine.search(Query::from(view).remembering()).best_move();
            let chosen = chosen.context("the engine found no move")?;
            self.messages.push(format!("Reluca: {}", view.say(chosen)));
            self.game.tables.push(table.play(chosen)?);
            return Ok(true);
        }
        if is_own && self.game.is_real {
            let advice = self.advise()?;
            self.messages.push(advice);
        }
        self.show()?;
        self.ask_until_changed(&move_prompt(table.position(), self.screen.names[table.mover()]))
    }

    fn show(&mut self) -> Result<()> {
        if let Some(table) = self.game.tables.last() {
            say!("{}", self.screen.table(&table.position().seen_from(self.game.seat)))?;
        }
        self.print_messages()
    }

    fn print_messages(&mut self) -> Result<()> {
        self.messages.drain(..).try_for_each(|line| say!("{line}"))
    }

    /// Asks until the game has changed. False if the person leaves.
    fn ask_until_changed(&mut self, prompt: &str) -> Result<bool> {
        while let Some(line) = super::terminal::ask(prompt)? {
            let changed = match line.as_str() {
                "help" | "?" => say!("{}", self.help()).map(|()| false),
                "table" => self.show().map(|()| false),
                "hint" | "h" => self.advise().and_then(|advice| say!("{advice}")).map(|()| false),
                "undo" => self.game.undo().map(|()| true),
                _ if self.game.awaited().is_some() => {
                    self.game.enter(&line).and_then(|face| say!("  {face}")).map(|()| true)
                }
                _ if let Ok(number) = line.parse() => self.follow_hint(number).map(|()| true),
                _ => self.game.play(&line).map(|()| true),
            };
            match changed {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(cause) => say!("No: {}.", printable(&cause.to_string()))?,
            }
        }
        Ok(false)
    }

    /// The best few moves at full strength, whatever the skill.
    fn advise(&mut self) -> Result<String> {
        let is_own_turn =
            |table: &&Table| table.mover() == self.game.seat && table.result().is_none();
        let view = match self.game.tables.last().filter(is_own_turn) {
            Some(table) if self.game.awaited().is_none() => table.mover_view(),
            _ => bail!("a hint is for your own move"),
        };
        let limits = self.engine.options().limits_for(&view, None);
        let lines = self.engine.answer(&Query::new(view, limits).lines(HINTS)).lines;
        self.hints = lines.iter().map(|line| line.moves[0]).collect();
        let advice = lines.iter().zip(1..).map(|(line, number)| {
            format!(
                "{number}) {:>4} to win: {}",
                percent(line.score.win_chance(), 0),
                view.say(line.moves[0])
            )
        });
        Ok(advice.collect::<Vec<_>>().join("\n"))
    }

    fn follow_hint(&mut self, number: usize) -> Result<()> {
        let hint = self.hints.get(number.wrapping_sub(1)).zip(self.game.tables.last());
        let (&chosen, table) = hint.context("there is no hint with that number")?;
        self.game.tables.push(table.play(chosen)?);
        Ok(())
    }

    fn verdict(&self, table: &Table, margin: i32) -> String {
        let seat = self.game.seat;
        let [own, other] = [seat, 1 - seat].map(|seat| table.position().players[seat].points);
        let result = match margin * if seat == 0 { 1 } else { -1 } {
            0 => "A draw",
            1.. => "You win",
            _ => "You lose",
        };
        let how = if table.is_endless() {
            ", after 100 rounds"
        } else if own == other && margin != 0 {
            ", on the number of cards"
        } else {
            ""
        };
        format!("{result}, {own} to {other}{how}.")
    }
}

fn prompt(awaited: Awaited) -> String {
    match awaited {
        Awaited::Market(slot) => {
            format!("Card {}.{}", slot / SLOTS_PER_TIER + 1, slot % SLOTS_PER_TIER + 1)
        }
        Awaited::Blind(tier) => format!("Your card from deck {}", tier + 1),
        Awaited::Noble(known) => format!("Noble {}", known + 1),
    }
}

fn move_prompt(position: &Position, name: &str) -> String {
    match position.moves()[0] {
        Move::Return(_) => {
            format!("{name}: return {}", position.mover().tokens.total() - TOKEN_LIMIT)
        }
        Move::Noble(_) => format!("{name}: choose, as in noble 1"),
        Move::Pass => format!("{name}: pass"),
        _ => name.to_owned(),
    }
}
