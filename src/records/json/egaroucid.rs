//! A game that Egaroucid saved. Each position stands under its number of discs, as in `"4": {...}`.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::game::Object;
use crate::games::othello::{Color, History, Move, Position, Square};
use crate::records::Record;

/// Egaroucid numbers bits and squares from 63 for a1 down to 0 for h8.
#[derive(Deserialize)]
struct Step {
    board_player: u64,
    board_opponent: u64,
    /// 0 for Black to move.
    player: u8,
    /// The move that led here.
    policy: i32,
}

pub fn is_game(object: &Object) -> bool {
    object.values().any(|value| value.get("board_player").is_some())
}

pub fn read(object: &Object) -> Result<Record> {
    let mut steps = Vec::new();
    for (key, value) in object {
        if let Ok(discs) = key.parse::<u8>() {
            steps.push((
                discs,
                Step::deserialize(value).with_context(|| format!("position {key}"))?,
            ));
        }
    }
    steps.sort_by_key(|&(discs, _)| discs);
    let ((_, first), later) = steps.split_first().context("the game has no position")?;
    ensure!(first.board_player & first.board_opponent == 0, "a square has both colours");
    let own = first.board_player.reverse_bits();
    let other = first.board_opponent.reverse_bits();
    let start = match first.player {
        0 => Position::new(own, other, Color::Black),
        _ => Position::new(other, own, Color::White),
    };

    let mut record = Record::new(History::new(start));
    for (_, Step { policy, .. }) in later {
        let square = u8::try_from(63_i32.saturating_sub(*policy)).ok().and_then(Square::new);
        record.play(
            None,
            square.map(Move::Place).ok_or_else(|| anyhow!("{policy} is not a square")),
        )?;
    }
    Ok(record)
}
