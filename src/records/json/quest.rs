//! A game of Othello Quest: `{"position": {"startPos": "f5d6", "moves": [{"m": "c3"}, ...]}}`.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::game::{Object, text_of};
use crate::records::ending::{Cause, Ending};
use crate::records::fields::{Field, Fields};
use crate::records::{Record, Unsupported, loose, moves, require_size_8};

/// `position` is that of `game`. How the game ended is added to `fields`.
pub fn read(game: &Object, position: &Object, fields: &mut Fields) -> Result<Record> {
    if let Some(kind) = game.get("gtype").and_then(Value::as_str) {
        ensure!(kind.starts_with("reversi"), Unsupported(format!("the game '{kind:.20}'")));
    }
    if let Some(size) = position.get("size") {
        require_size_8(&text_of(size))?;
    }
    let mut record = Record::default();
    if let Some(start) = position.get("startPos").and_then(Value::as_str)
        && !start.trim().is_empty()
    {
        record = loose::read_value(start).context("startPos")?;
        fields.add(Field::Tag("Variant"), "XOT");
    }
    let turns = position.get("moves").and_then(Value::as_array).context("the game has no moves")?;
    for turn in turns {
        match (turn.get("m"), turn.get("s").and_then(Value::as_str)) {
            // A pass is a dash, which `play` takes for a separator.
            (Some(Value::String(name)), _) => moves::play(&mut record, name)?,
            (None | Some(Value::Null), Some(_)) => {}
            _ => record.play(None, Err(moves::not_a_move(&turn.to_string())))?,
        }
        if let Some(status) = turn.get("s").and_then(Value::as_str) {
            add_status(status, &record, fields);
        }
    }
    Ok(record)
}

/// A status such as `LOSE:RESIGN` or `WIN:DISCONNECT` speaks of the side to move.
fn add_status(status: &str, record: &Record, fields: &mut Fields) {
    let position = record.history.current();
    let (outcome, reason) = status.split_once(':').unwrap_or((status, ""));
    let cause = Cause::named(reason);
    if cause.is_none() && position.board.is_over() {
        return;
    }
    let mover = position.past_pass().mover;
    let ending = match outcome {
        "WIN" => Ending::won_by(mover),
        "LOSE" => Ending::won_by(mover.opponent()),
        "DRAW" => Ending::by_margin(0),
        _ => return fields.add(Field::Tag("Termination"), status),
    };
    fields.add(Field::Result, &ending.pgn_text());
    fields.add(Field::Tag("Termination"), cause.map_or(reason, |cause| cause.termination()));
}
