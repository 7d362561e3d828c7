//! The two games in a line of a match file.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::records::{Ending, Record, Unsupported, loose};

#[derive(Deserialize)]
struct Pair {
    pair: u64,
    games: [Game; 2],
    settings: Settings,
}

#[derive(Deserialize)]
struct Game {
    moves: String,
    forfeit: Option<Forfeit>,
}

#[derive(Deserialize)]
struct Forfeit {
    by: String,
}

#[derive(Deserialize)]
struct Settings {
    game: String,
    a: String,
    b: String,
}

/// Whether the line was written by a match. It may be cut short, or be the summary.
pub fn is_match_line(line: &str) -> bool {
    line.starts_with(r#"{"version":"#) && line.contains(r#""pair":"#) || is_summary(line)
}

pub fn is_summary(line: &str) -> bool {
    line.starts_with(r#"{"pairs":"#) && line.contains(r#""pentanomial":"#)
}

/// A has Black in the first game. A summary has none.
pub fn read(line: &str) -> Result<Vec<Record>> {
    if is_summary(line) {
        return Ok(Vec::new());
    }
    read_value(&serde_json::from_str(line).context("this is not a whole pair of a match")?)
}

pub(super) fn read_value(pair: &serde_json::Value) -> Result<Vec<Record>> {
    let Pair { pair, games, settings } =
        Pair::deserialize(pair).context("this is not a whole pair of a match")?;
    ensure!(settings.game == "othello", Unsupported(format!("a game of {:.20}", settings.game)));
    let [a, b] = [&settings.a, &settings.b].map(|spec| name(spec));
    let seatings = [("a", [a.clone(), b.clone()]), ("b", [b, a])];
    let record = |(game, (black, players)): (Game, (&str, _))| {
        let mut record = match game.moves.as_str() {
            "" => Record::default(),
            moves => loose::read_value(moves)?,
        };
        let lost = |forfeit: Forfeit| Ending::by_margin(if forfeit.by == black { -64 } else { 64 });
        record.stated = game.forfeit.map(lost);
        Ok(Record { players, event: format!("Reluca match, pair {pair}"), ..record })
    };
    games.into_iter().zip(seatings).map(record).collect()
}

/// A player's `name`, which comes first in its settings, or else all of them.
pub fn name(spec: &str) -> String {
    let hidden = spec.replace(",,", "\0");
    let named = hidden.strip_prefix("name=").and_then(|rest| rest.split(',').next());
    named.map_or(spec.to_owned(), |name| name.replace('\0', ","))
}
