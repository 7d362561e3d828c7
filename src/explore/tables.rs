//! What the archive and the book say of a position, as text.

use std::collections::BTreeMap;

use super::archive::PositionGames;
use super::report::{BookReport, Difficulty, PlayedMove, PositionReport};
use crate::games::othello::Position;
use crate::text::{TextTable, or_dash, percent};

/// The line above a position's moves.
pub fn heading(position: Position, opening: Option<&str>) -> String {
    let turn = if position.board.is_over() {
        "The game is over".to_owned()
    } else {
        format!("{} to move", position.mover)
    };
    match opening {
        Some(name) => format!("{name}. {turn}"),
        None => turn,
    }
}

impl Difficulty {
    /// The heading and the cell of each figure that it has.
    fn columns(self) -> Vec<(&'static str, String)> {
        let mut columns = Vec::new();
        if let Some(count) = self.good_replies {
            columns.push(("good replies", count.to_string()));
        }
        if let Some(count) = self.to_learn {
            let sign = if self.to_learn_capped == Some(true) { "+" } else { "" };
            columns.push(("to learn", format!("{count}{sign}")));
        }
        columns
    }
}

/// A table of moves, from each row's headings and cells. The first and last columns are text.
fn table_of_moves(rows: impl Iterator<Item = Vec<(&'static str, String)>>) -> Option<TextTable> {
    let mut rows = rows.peekable();
    let first = rows.peek()?;
    let headings = first.iter().map(|&(heading, _)| heading);
    let mut table = TextTable::new(headings).naming(0).naming(first.len() - 1);
    for row in rows {
        table.push(row.into_iter().map(|(_, cell)| cell));
    }
    Some(table)
}

impl PlayedMove {
    fn value_text(&self) -> String {
        or_dash(self.value, |discs| match self.exact {
            Some(true) => format!("{discs:+} exact"),
            _ => format!("{discs:+.2}"),
        })
    }
}

impl PositionReport {
    /// `None` if no move was played.
    pub fn table(&self) -> Option<TextTable> {
        table_of_moves(self.moves.iter().map(|played| {
            let results = played.results;
            let share = f64::from(results.games) / f64::from(self.results.games);
            let mut row = vec![
                ("move", played.square.to_string()),
                ("games", results.games.to_string()),
                ("share", percent(Some(share), 0)),
                ("won", results.wins.to_string()),
                ("drew", results.draws.to_string()),
                ("lost", results.losses.to_string()),
                ("score", percent(results.score, 0)),
                ("value", played.value_text()),
            ];
            row.extend(played.difficulty.columns());
            row.push(("opening", played.opening.unwrap_or_default().into()));
            row
        }))
    }
}

impl BookReport {
    /// `None` if the book has no move.
    pub fn table(&self) -> Option<TextTable> {
        table_of_moves(self.moves.iter().map(|known| {
            let mut row = vec![
                ("move", known.square.to_string()),
                ("value", format!("{:+.2}", known.value)),
                ("depth", known.depth.to_string()),
                ("games", known.games.to_string()),
            ];
            row.extend(known.difficulty.columns());
            row.push(("line", known.pv.join(" ")));
            row
        }))
    }
}

impl PositionGames<'_> {
    /// The games, each with the move that it went on with.
    pub fn list(&self) -> TextTable {
        let mut next_moves = BTreeMap::new();
        for branch in &self.branches {
            next_moves.extend(branch.games.iter().map(|game| (game.heading.number, branch.square)));
        }
        let headings = ["game", "Black", "White", "result", "next", "date", "event"];
        let text_columns = [1, 2, 4, 5, 6];
        let mut table = text_columns.into_iter().fold(TextTable::new(headings), TextTable::naming);
        for heading in self.games.iter().map(|game| &game.heading) {
            let [black, white] = heading.players.clone();
            table.push([
                heading.number.to_string(),
                black,
                white,
                or_dash(heading.stated, |ending| ending.text()),
                next_moves.get(&heading.number).map(ToString::to_string).unwrap_or_default(),
                heading.date.clone(),
                heading.event.clone(),
            ]);
        }
        table
    }
}
