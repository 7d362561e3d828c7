//! What many reviews say of each player.

use std::collections::BTreeMap;

use serde::Serialize;

use super::verdict::{Review, Standing};
use super::weaknesses::{PHASES, Weaknesses, phase_of};
use crate::games::othello::Color;
use crate::search::DISC;
use crate::text::{TextTable, printable};

#[derive(Default, Serialize)]
pub struct Player {
    pub name: String,
    pub games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    /// The games that were not won after a proved win.
    wins_thrown_away: Vec<u64>,
    /// In all games: in the opening, the midgame and the endgame.
    #[serde(serialize_with = "by_phase")]
    discs_lost: [i64; 3],
    #[serde(rename = "repeated_mistakes", serialize_with = "repeated_mistakes")]
    pub weaknesses: Weaknesses,
}

fn repeated_mistakes<S: serde::Serializer>(
    weaknesses: &Weaknesses,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    weaknesses.repeated().serialize(serializer)
}

/// A total over many games may not fit the type of a value.
fn in_discs(total: i64) -> f64 {
    total as f64 / f64::from(DISC)
}

fn by_phase<S: serde::Serializer>(lost: &[i64; 3], serializer: S) -> Result<S::Ok, S::Error> {
    let discs = lost.map(in_discs);
    serializer.collect_map(PHASES.into_iter().zip(discs))
}

impl Player {
    /// The discs lost a game in each phase.
    fn mean_losses(&self) -> [f64; 3] {
        self.discs_lost.map(|lost| in_discs(lost) / f64::from(self.games))
    }
}

#[derive(Default)]
pub struct Players(BTreeMap<String, Player>);

impl Players {
    /// A player without a name goes by the colour.
    pub fn add(&mut self, review: &Review, color: Color) {
        let name = match &review.record.players[color as usize] {
            name if name.is_empty() => color.to_string(),
            name => name.clone(),
        };
        let player = self.0.entry(name.clone()).or_insert(Player { name, ..Player::default() });
        player.games += 1;
        player.weaknesses.add(review, color);
        let mut had_win = false;
        for verdict in review.moves_of(color) {
            player.discs_lost[phase_of(verdict.before)] += i64::from(verdict.loss);
            had_win |= verdict.is_proved() && Standing::of(verdict.best_value) == Standing::Win;
        }
        let Some(ending) = review.record.ending() else { return };
        match ending.winner {
            None => player.draws += 1,
            Some(winner) if winner == color => player.wins += 1,
            Some(_) => player.losses += 1,
        }
        if had_win && ending.winner != Some(color) {
            player.wins_thrown_away.push(review.record.number);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Player> {
        self.0.values()
    }

    /// The same figures as [`Self::text`], for a page.
    pub fn table(&self) -> TextTable {
        let results = ["Player", "Games", "Won", "Drawn", "Lost", "Wins thrown away"];
        let phases = PHASES.map(|phase| format!("Discs a game: {phase}"));
        let mut table =
            TextTable::new(results.map(String::from).into_iter().chain(phases)).naming(0);
        for player in self.all() {
            let thrown_away = player.wins_thrown_away.len() as u32;
            let counts = [player.games, player.wins, player.draws, player.losses, thrown_away];
            let mut row = vec![player.name.clone()];
            row.extend(counts.map(|count| count.to_string()));
            row.extend(player.mean_losses().map(|discs| format!("{discs:.1}")));
            table.push(row);
        }
        table
    }

    pub fn text(&self) -> String {
        let mut text = String::from(
            "                         discs lost a game        wins
games  won drawn lost  opening midgame endgame  thrown away  player",
        );
        for player in self.all() {
            let Player { name, games, wins, draws, losses, wins_thrown_away, .. } = player;
            text += &format!("\n{games:5} {wins:4} {draws:5} {losses:4} ");
            for discs in player.mean_losses() {
                text += &format!("{discs:8.1}");
            }
            text += &format!("{:13}  {}", wins_thrown_away.len(), printable(name));
        }
        text
    }
}
