//! What many reviews say of each player.

use std::collections::BTreeMap;

use serde::Serialize;

use super::effort::DEFAULT_ENDGAME;
use super::verdict::{Review, Standing};
use crate::games::othello::Color;
use crate::search::DISC;
use crate::text::printable;

/// The opening lasts while more squares than this are empty.
const MIDGAME_EMPTIES: u32 = 40;

#[derive(Default, Serialize)]
pub struct Player {
    name: String,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    /// The games that were not won after a proved win.
    wins_thrown_away: Vec<u64>,
    /// In all games: in the opening, the midgame and the endgame.
    #[serde(serialize_with = "by_phase")]
    discs_lost: [i64; 3],
}

/// A total over many games may not fit the type of a value.
fn in_discs(total: i64) -> f64 {
    total as f64 / f64::from(DISC)
}

fn by_phase<S: serde::Serializer>(lost: &[i64; 3], serializer: S) -> Result<S::Ok, S::Error> {
    let discs = lost.map(in_discs);
    serializer.collect_map(["opening", "midgame", "endgame"].into_iter().zip(discs))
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
        let mut had_win = false;
        for verdict in review.moves_of(color) {
            let phase = match verdict.before.board.empties() {
                0..=DEFAULT_ENDGAME => 2,
                empties if empties <= MIDGAME_EMPTIES => 1,
                _ => 0,
            };
            player.discs_lost[phase] += i64::from(verdict.loss);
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

    pub fn text(&self) -> String {
        let mut text = String::from(
            "                         discs lost a game        wins
games  won drawn lost  opening midgame endgame  thrown away  player",
        );
        for Player { name, games, wins, draws, losses, wins_thrown_away, discs_lost } in self.all()
        {
            text += &format!("\n{games:5} {wins:4} {draws:5} {losses:4} ");
            for lost in discs_lost {
                text += &format!("{:8.1}", in_discs(*lost) / f64::from(*games));
            }
            text += &format!("{:13}  {}", wins_thrown_away.len(), printable(name));
        }
        text
    }
}
