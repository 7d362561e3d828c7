//! The games in a JSON value: those of eOthello, of our own commands, and any with plain keys.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{egaroucid, matches, quest};
use crate::games::othello::{Color, Move};
use crate::records::fields::{Field, Fields};
use crate::records::{Record, Study, Unsupported, loose, moves};

pub type Object = Map<String, Value>;

/// The keys under which an object may hold a list of games. `list` is that of `reluca explore`.
const LIST_KEYS: [&str; 4] = ["games", "list", "data", "records"];

pub fn read_all(value: &Value) -> Vec<Result<Record>> {
    match value {
        Value::String(text) => vec![loose::read_value(text)],
        Value::Array(list) if !list.is_empty() && list.iter().all(is_move) => {
            let mut record = Record::default();
            vec![play(&mut record, value).map(|()| record)]
        }
        Value::Array(list) => list.iter().flat_map(read_all).collect(),
        Value::Object(object) if object.contains_key("pentanomial") => Vec::new(),
        Value::Object(object) if object.contains_key("pair") && object.contains_key("settings") => {
            match matches::read_value(value) {
                Ok(games) => games.into_iter().map(Ok).collect(),
                Err(cause) => vec![Err(cause)],
            }
        }
        Value::Object(object) if object.contains_key("root") && object.contains_key("start") => {
            let study = Study::deserialize(value).context("this is not a study");
            vec![study.and_then(|study| Ok(study.to_game()?))]
        }
        Value::Object(object) => {
            match LIST_KEYS.iter().find_map(|&key| object.get(key).filter(|list| list.is_array())) {
                Some(list) => read_all(list),
                None => vec![read_game(object)],
            }
        }
        other => vec![Err(anyhow!("{other} is not a game"))],
    }
}

/// Whether an item of a list is one move, be it a mistyped one, and no whole game.
fn is_move(item: &Value) -> bool {
    item.as_str().is_some_and(|text| text.trim().len() < 4 || Move::named(text).is_some())
}

fn read_game(object: &Object) -> Result<Record> {
    let mut fields = Fields::default();
    let mut start = None;
    let mut moves = None;
    for (key, value) in object {
        match Field::named(key) {
            Some(Field::Start) if value.is_string() => start = value.as_str(),
            // A review has the moves that it judged, and then all of them as its transcript.
            Some(Field::Moves) if key == "transcript" => moves = Some(value),
            Some(Field::Moves) if is_line_of_play(value) => moves = moves.or(Some(value)),
            // The score of a search is not the result of a game.
            Some(Field::Result)
                if object.contains_key("position") && object.contains_key("nodes") => {}
            Some(Field::Result) if value.is_i64() && object.contains_key("winner") => {
                // This is how our own commands give Black's margin.
                let margin = value.as_i64().unwrap_or_default().clamp(-64, 64);
                fields.add(Field::Result, &Color::result_text(margin as i32));
            }
            Some(field) => fields.add(field, &text_of(value)),
            None => {}
        }
    }
    add_players(&mut fields, object.get("players"));
    if let (Some(number), Some(kind)) = (object.get("no"), object.get("type")) {
        require_plain_eothello(kind)?;
        fields.add(Field::Tag("GameId"), &text_of(number));
    }

    let record = if let Some(Value::Object(position)) = object.get("position") {
        quest::read(object, position, &mut fields)?
    } else if egaroucid::is_game(object) {
        egaroucid::read(object)?
    } else {
        match (start, moves) {
            (None, None) => bail!("this JSON object has no moves and no position"),
            (_, Some(Value::String(text))) if start.is_none() || text.contains(';') => {
                loose::read_value(text)?
            }
            _ => {
                let mut record = start.map_or(Ok(Record::default()), loose::read_value)?;
                moves.map_or(Ok(()), |moves| play(&mut record, moves))?;
                record
            }
        }
    };
    fields.apply(record)
}

/// Whether `moves` were played one after the other. Beside a position, `explore` and `book show`
/// list the moves to choose from, which have a value and no number.
fn is_line_of_play(moves: &Value) -> bool {
    let is_choice = |first: &Value| first.get("value").is_some() && first.get("number").is_none();
    moves.is_string() || moves.as_array().is_some_and(|list| !list.first().is_some_and(is_choice))
}

/// Plays a transcript, or a list of moves or of objects that have one.
fn play(record: &mut Record, moves: &Value) -> Result<()> {
    let Value::Array(list) = moves else { return moves::play(record, &text_of(moves)) };
    for item in list {
        let name = ["move", "m"].iter().find_map(|&key| item.get(key)).unwrap_or(item);
        match name.as_str() {
            Some(name) => moves::play(record, name)?,
            None => record.play(None, Err(moves::not_a_move(&name.to_string())))?,
        }
    }
    Ok(())
}

/// Black comes first in a list. An object names the colours.
fn add_players(fields: &mut Fields, players: Option<&Value>) {
    let Some(players) = players else { return };
    for (index, (key, tag)) in [("black", "Black"), ("white", "White")].into_iter().enumerate() {
        if let Some(player) = players.get(index).or(players.get(key)) {
            fields.add(Field::Tag(tag), &text_of(player));
        }
    }
}

/// A string or a number as text. An object, such as a player, stands for its name.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Object(object) => {
            object.get("name").or(object.get("id")).map(text_of).unwrap_or_default()
        }
        _ => String::new(),
    }
}

/// eOthello numbers its kinds of game: 0 is Othello, and 1 is anti-Othello.
fn require_plain_eothello(kind: &Value) -> Result<()> {
    let kind = text_of(kind);
    if kind == "1" {
        return Err(Unsupported::anti());
    }
    ensure!(
        kind == "0" || kind.parse::<u8>().is_err(),
        Unsupported(format!("eOthello's type {kind}"))
    );
    Ok(())
}
