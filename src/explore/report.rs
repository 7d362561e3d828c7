//! A position's games as JSON and as tables.

use serde_json::{Value, json};

use super::{ArchivedGame, Branch, Crossing, Results, Valued};
use crate::games::Game;
use crate::games::othello::{Move, names};
use crate::text::{TextTable, or_dash, percent};

impl Results {
    /// `object`, with the counts and the score as further members.
    pub(super) fn added_to(self, mut object: Value) -> Value {
        let Self { games, wins, draws, losses } = self;
        for (name, count) in
            [("games", games), ("wins", wins), ("draws", draws), ("losses", losses)]
        {
            object[name] = count.into();
        }
        object["score"] = self.score().map(|score| (score * 1e4).round() / 1e4).into();
        object
    }
}

impl ArchivedGame {
    /// Without its moves.
    pub fn json(&self) -> Value {
        let heading = &self.heading;
        json!({
            "game": heading.number,
            "black": heading.players[0],
            "white": heading.players[1],
            "event": heading.event,
            "date": heading.date,
            "result": heading.stated.and_then(|ending| ending.margin),
            "winner": heading.stated.and_then(|ending| ending.winner).map(|it| it.to_string().to_lowercase()),
        })
    }
}

impl Crossing<'_> {
    fn name_after(&self, branch: &Branch) -> Option<&'static str> {
        names::of_position(self.position.after(Move::Place(branch.square)))
    }

    /// `values` are by branch, or empty.
    pub fn json(&self, opening: Option<&str>, values: &[Valued]) -> Value {
        let mover = self.position.mover;
        let branch = |(index, branch): (usize, &Branch)| {
            let mut object = Results::of(&branch.games, mover)
                .added_to(json!({ "move": branch.square.to_string() }));
            if let Some(valued) = values.get(index) {
                object["value"] = valued.score.discs().into();
                object["exact"] = valued.score.is_exact().into();
                object["depth"] = valued.depth.into();
                object["book"] = valued.is_from_book.into();
            }
            object["opening"] = self.name_after(branch).into();
            object
        };
        let place = json!({ "position": self.position.to_string(), "opening": opening });
        let mut object = Results::of(&self.games, mover).added_to(place);
        object["moves"] = self.branches.iter().enumerate().map(branch).collect();
        object
    }

    pub fn table(&self, values: &[Valued]) -> TextTable {
        let headings =
            ["move", "games", "share", "won", "drew", "lost", "score", "value", "opening"];
        let mut table = TextTable::new(headings).naming(0).naming(8);
        for (branch, valued) in self.branches.iter().zip(values) {
            let results = Results::of(&branch.games, self.position.mover);
            table.push([
                branch.square.to_string(),
                results.games.to_string(),
                percent(Some(f64::from(results.games) / self.games.len() as f64), 0),
                results.wins.to_string(),
                results.draws.to_string(),
                results.losses.to_string(),
                percent(results.score(), 0),
                valued.score.to_string(),
                self.name_after(branch).unwrap_or_default().into(),
            ]);
        }
        table
    }

    pub fn list_json(&self) -> Value {
        let whole = |game: &&ArchivedGame| {
            let mut object = game.json();
            object["transcript"] = game.record().history.notation().into();
            object
        };
        self.games.iter().map(whole).collect()
    }

    pub fn list(&self) -> TextTable {
        let headings = ["game", "Black", "White", "result", "next", "date", "event"];
        let mut table =
            [1, 2, 4, 5, 6].into_iter().fold(TextTable::new(headings), TextTable::naming);
        let mut rows: Vec<(&ArchivedGame, String)> = Vec::new();
        for branch in &self.branches {
            rows.extend(branch.games.iter().map(|&game| (game, branch.square.to_string())));
        }
        rows.extend(self.games.iter().map(|&game| (game, String::new())));
        rows.sort_by_key(|(game, _)| game.heading.number);
        rows.dedup_by_key(|(game, _)| game.heading.number);
        for (ArchivedGame { heading, .. }, next) in rows {
            let [black, white] = heading.players.clone();
            let result = or_dash(heading.stated, |ending| ending.text());
            table.push([
                heading.number.to_string(),
                black,
                white,
                result,
                next,
                heading.date.clone(),
                heading.event.clone(),
            ]);
        }
        table
    }
}
