//! The review of a game of Splendor: what each decision lost of its player's chance to win.
//!
//! A decision is judged on what its player could see, and before any card that it turned up. So luck
//! is no part of a loss, and the chance may jump from one decision to the next.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Engine;
use crate::games::splendor::saved::{Saved, replay};
use crate::games::splendor::{Move, Position, Table};
use crate::games::{Game, State};
use crate::puct::MoveValue;
use crate::records::matches;
use crate::search::StopFlag;
use crate::text::{self, percent, printable};

pub const DEFAULT_SIMULATIONS: u64 = 10_000;
/// A smaller loss is within the error of the search.
const NOTABLE_LOSS: f64 = 0.05;

/// A game from a file.
pub struct Played {
    /// By seat.
    pub players: [String; 2],
    tables: Vec<Table>,
}

impl Played {
    /// `tables` are the start, and the table after each word of the game's moves.
    pub fn unnamed(tables: Vec<Table>) -> Self {
        Self { players: Default::default(), tables }
    }

    /// Whether a file that begins with this line holds Splendor.
    pub fn recognises(line: &str) -> bool {
        line.trim_start_matches('\u{feff}').starts_with('{')
            && line.contains(r#""game":"splendor""#)
    }

    /// The games in a line of a match file, or the one of a saved game.
    pub fn read(line: &str) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct Pair {
            games: [Moves; 2],
            settings: Sides,
        }
        #[derive(Deserialize)]
        struct Moves {
            moves: String,
        }
        #[derive(Deserialize)]
        struct Sides {
            a: String,
            b: String,
        }
        if matches::is_summary(line) {
            return Ok(Vec::new());
        }
        if !matches::is_match_line(line) {
            let Saved { seat, is_real, tables, .. } = Saved::read(line)?;
            let mut players = [if is_real { "Opponent" } else { "Reluca" }; 2];
            players[seat] = "You";
            return Ok(vec![Self { players: players.map(String::from), tables }]);
        }
        let Pair { games, settings } =
            serde_json::from_str(line).context("this is not a whole pair of a match")?;
        let [a, b] = [settings.a, settings.b].map(|spec| matches::name(&spec));
        let seatings = [[a.clone(), b.clone()], [b, a]];
        games
            .iter()
            .zip(seatings)
            .map(|(game, players)| Ok(Self { players, tables: replay(&game.moves)? }))
            .collect()
    }
}

struct Verdict {
    /// Counts the decisions of both players, from 1.
    number: usize,
    before: Position,
    played: Move,
    /// `None` where the player held a card that was never shown.
    value: Option<MoveValue<Move>>,
}

impl Verdict {
    fn loss(&self) -> Option<f64> {
        self.value.map(|found| found.best_chance - found.chance)
    }
}

pub struct Review {
    number: u64,
    game: Played,
    verdicts: Vec<Verdict>,
}

impl Review {
    pub fn new(engine: &mut Engine<Position>, number: u64, game: Played, stop: &StopFlag) -> Self {
        let decisions =
            game.tables.windows(2).filter_map(|pair| Some((&pair[0], pair[1].last_move()?)));
        let judge = |(index, (table, played)): (usize, (&Table, Move))| {
            // The search knows only the payment with the least gold.
            let searched = if let Move::Buy(card, _) = played { Move::buy(card) } else { played };
            let value =
                table.ready_view().ok().and_then(|view| engine.value_of_move(view, searched, stop));
            Verdict { number: index + 1, before: table.mover_view(), played, value }
        };
        let verdicts = decisions.enumerate().map(judge).collect();
        Self { number, game, verdicts }
    }

    /// The last notable loss that made the favourite the underdog.
    fn turning_point(&self) -> Option<&Verdict> {
        let turns = |found: MoveValue<Move>| found.best_chance >= 0.5 && found.chance < 0.5;
        self.verdicts.iter().rfind(|verdict| {
            verdict.value.is_some_and(turns) && verdict.loss() >= Some(NOTABLE_LOSS)
        })
    }

    fn total_loss(&self, seat: usize) -> f64 {
        self.verdicts
            .iter()
            .filter(|verdict| verdict.before.seat() == seat)
            .filter_map(Verdict::loss)
            .sum()
    }

    fn result(&self) -> Option<i32> {
        self.game.tables.last()?.result()
    }

    pub fn json(&self) -> Value {
        let rounded = |share: f64| (share * 1000.0).round() / 1000.0 + 0.0;
        let verdict = |verdict: &Verdict| {
            json!({
                "number": verdict.number,
                "player": verdict.before.seat() + 1,
                "move": verdict.played.to_string(),
                "words": verdict.before.say(verdict.played),
                "win_chance": verdict.value.map(|found| rounded(found.chance)),
                "best": verdict.value.map(|found| found.best.to_string()),
                "loss": verdict.loss().map(rounded),
            })
        };
        json!({
            "game": self.number,
            "players": ([0, 1].map(|seat| json!({ "name": self.game.players[seat], "loss": rounded(self.total_loss(seat)) }))),
            "result": self.result(),
            "turning_point": self.turning_point().map(|verdict| verdict.number),
            "moves": self.verdicts.iter().map(verdict).collect::<Value>(),
        })
    }

    pub fn text(&self) -> String {
        let [first, second] = self.game.players.each_ref().map(|name| printable(name));
        let result = match self.result() {
            None => "unfinished".into(),
            Some(0) => "drawn".into(),
            Some(margin) => format!("won by {}", if margin > 0 { &first } else { &second }),
        };
        let name = |verdict: &Verdict| [&first, &second][verdict.before.seat()].clone();
        let turn = self.turning_point().and_then(|verdict| {
            let MoveValue { chance, best, best_chance } = verdict.value?;
            let [after, before] = [chance, best_chance].map(|chance| percent(Some(chance), 0));
            let [played, best] = [verdict.played, best].map(|one| verdict.before.say(one));
            Some(format!(
                "Turning point: {}. {}: {played}, {after} to win\n  best: {best}, {before}",
                verdict.number,
                name(verdict)
            ))
        });
        let mut table = text::TextTable::new(["", "player", "move", "to win", "loss", "best"])
            .naming(1)
            .naming(2)
            .naming(5);
        for verdict in &self.verdicts {
            let is_notable = verdict.loss() >= Some(NOTABLE_LOSS / 5.0);
            let notable = if is_notable { verdict.value } else { None };
            let brief =
                |one| verdict.before.say(one).split(" (").next().unwrap_or_default().to_owned();
            table.push([
                verdict.number.to_string(),
                format!("{:.20}", name(verdict)),
                brief(verdict.played),
                percent(verdict.value.map(|found| found.chance), 0),
                notable.map(|_| percent(verdict.loss(), 0)).unwrap_or_default(),
                notable.map(|found| brief(found.best)).unwrap_or_default(),
            ]);
        }
        let turn = turn.unwrap_or("No decision made the favourite the underdog.".into());
        format!("Game {}: {first} against {second}, {result}\n{turn}\n{table}\n", self.number)
    }
}
