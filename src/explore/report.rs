//! What the archive and the book say of a position, as the objects of their JSON.

use serde::Serialize;

use super::archive::{ArchivedGame, Branch, PositionGames, Results};
use super::values::{MAX_TO_LEARN, Valuer};
use crate::book::BookLookup;
use crate::games::othello::{Move, Position, Square, names};
use crate::review::report::{color_name, discs};
use crate::search::BookMove;

/// One side's results. A game without a result counts only in `games`.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultsReport {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The points per game with a result, from 0 to 1.
    pub score: Option<f64>,
}

impl From<Results> for ResultsReport {
    fn from(results: Results) -> Self {
        let Results { games, wins, draws, losses } = results;
        let score = results.score().map(|score| (score * 1e4).round() / 1e4);
        Self { games, wins, draws, losses, score }
    }
}

/// How hard a move is to face, and to prepare. What was not asked for is left out.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Difficulty {
    /// How many of the opponent's replies are within two discs of their best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub good_replies: Option<u32>,
    /// How many positions the mover must learn to be ready for all good replies, up to a given move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_learn: Option<u32>,
    /// Whether the count stopped at its limit, so that there are at least `to_learn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_learn_capped: Option<bool>,
}

impl Difficulty {
    /// With `last_move`, it also counts the positions to learn up to the move of that number.
    pub fn of(
        valuer: &mut Valuer,
        position: Position,
        square: Square,
        last_move: Option<u32>,
    ) -> Self {
        let to_learn = last_move.map(|last| valuer.positions_to_learn(position, square, last));
        Self {
            good_replies: Some(valuer.good_replies(position, square)),
            to_learn,
            to_learn_capped: to_learn.map(|count| count == MAX_TO_LEARN),
        }
    }
}

/// The object of `reluca explore --json`. Results and values are for the side to move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PositionReport {
    #[serde(serialize_with = "as_text")]
    #[cfg_attr(test, ts(type = "string"))]
    pub position: Position,
    pub opening: Option<&'static str>,
    #[serde(flatten)]
    pub results: ResultsReport,
    /// The most played is first.
    pub moves: Vec<PlayedMove>,
}

/// A move that was played in the archive. It has a value only if that was asked for.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayedMove {
    #[serde(rename = "move", serialize_with = "as_text")]
    #[cfg_attr(test, ts(rename = "move", type = "string"))]
    pub square: Square,
    #[serde(flatten)]
    pub results: ResultsReport,
    /// In discs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub exact: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub depth: Option<u32>,
    /// Whether the value is the book's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub book: Option<bool>,
    #[serde(flatten)]
    pub difficulty: Difficulty,
    /// The name of the opening that the move begins.
    pub opening: Option<&'static str>,
}

fn as_text<S: serde::Serializer>(value: &impl ToString, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.to_string())
}

impl PositionGames<'_> {
    /// The games and their results, without values. `opening` is the name of the position's line.
    pub fn report(&self, opening: Option<&'static str>) -> PositionReport {
        let position = self.position;
        let played = |branch: &Branch| PlayedMove {
            square: branch.square,
            results: Results::of(&branch.games, position.mover).into(),
            value: None,
            exact: None,
            depth: None,
            book: None,
            difficulty: Difficulty::default(),
            opening: names::of_position(position.after(Move::Place(branch.square))),
        };
        PositionReport {
            position,
            opening,
            results: Results::of(&self.games, position.mover).into(),
            moves: self.branches.iter().map(played).collect(),
        }
    }
}

impl PositionReport {
    /// Gives each move its value and its [`Difficulty`].
    pub fn add_values(&mut self, valuer: &mut Valuer, last_move: Option<u32>) {
        for played in &mut self.moves {
            let valued = valuer.value(self.position, played.square);
            played.value = valued.score.discs();
            played.exact = Some(valued.score.is_exact());
            played.depth = Some(valued.depth);
            played.book = Some(valued.is_from_book);
            played.difficulty = Difficulty::of(valuer, self.position, played.square, last_move);
        }
    }
}

/// The object of `reluca book show --json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookReport {
    #[serde(serialize_with = "as_text")]
    #[cfg_attr(test, ts(type = "string"))]
    pub position: Position,
    pub opening: Option<&'static str>,
    /// The best is first.
    pub moves: Vec<BookMoveReport>,
}

/// A move that has a value in the book.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookMoveReport {
    #[serde(rename = "move", serialize_with = "as_text")]
    #[cfg_attr(test, ts(rename = "move", type = "string"))]
    pub square: Square,
    /// In discs.
    pub value: f64,
    /// The depth of the search that gave this value.
    pub depth: u32,
    /// How many learned games went on with this move.
    pub games: u32,
    /// The book's best play, from this move on.
    pub pv: Vec<String>,
    #[serde(flatten)]
    pub difficulty: Difficulty,
}

impl BookReport {
    /// A forced pass is played first. `opening` is the name of the position's line.
    pub fn new(book: &mut BookLookup, position: Position, opening: Option<&'static str>) -> Self {
        let position = position.past_pass();
        let report = |book_move: BookMove| BookMoveReport {
            square: book_move.square,
            value: discs(book_move.value),
            depth: book_move.depth,
            games: book_move.games,
            pv: book_move.line.iter().map(Move::to_string).collect(),
            difficulty: Difficulty::default(),
        };
        Self { position, opening, moves: book.lines(position).into_iter().map(report).collect() }
    }

    /// Gives each move its [`Difficulty`], by the book's own values wherever it has them.
    pub fn add_difficulty(&mut self, valuer: Valuer, last_move: Option<u32>) {
        let valuer = &mut valuer.taking_any_depth();
        for known in &mut self.moves {
            known.difficulty = Difficulty::of(valuer, self.position, known.square, last_move);
        }
    }
}

/// An archived game without its moves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameSummary {
    /// The game's number in its files.
    #[cfg_attr(test, ts(type = "number"))]
    pub game: u64,
    pub black: String,
    pub white: String,
    pub event: String,
    pub date: String,
    /// Black's margin.
    pub result: Option<i32>,
    #[cfg_attr(test, ts(type = r#""black" | "white" | null"#))]
    pub winner: Option<&'static str>,
}

impl ArchivedGame {
    pub fn summary(&self) -> GameSummary {
        let heading = &self.heading;
        let [black, white] = heading.players.clone();
        GameSummary {
            game: heading.number,
            black,
            white,
            event: heading.event.clone(),
            date: heading.date.clone(),
            result: heading.stated.and_then(|ending| ending.margin),
            winner: heading.stated.and_then(|ending| ending.winner).map(color_name),
        }
    }
}
