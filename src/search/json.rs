//! The JSON of an outcome. Every face shows these same fields.

use std::fmt::Display;

use serde::{Serialize, Serializer};
use serde_json::Number;

use super::counts::CountsJson;
use super::{Bound, Iteration, Line, Outcome, Reach, Score};

/// What a position is worth to the side to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ScoreJson {
    /// The margin in discs, which is whole when it is proved. PUCT gives none.
    #[cfg_attr(test, ts(type = "number | null", optional = false))]
    pub score: Option<Number>,
    /// Whether this is the result under perfect play.
    pub exact: bool,
    /// Present where `score` is only a bound on the margin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    /// The result, when it is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
    /// The result according to a selective search to the end of the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely: Option<GameResult>,
    /// PUCT's estimate, from 0 to 1, with a draw as half a win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f64>,
}

/// How a game ends for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    Loss,
    Draw,
    Win,
}

impl GameResult {
    pub fn of_margin(margin: i32) -> Self {
        match margin {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }
}

impl ScoreJson {
    /// `reach` is that of the search which found the score.
    pub fn new(score: Score, reach: Reach) -> Self {
        let margin = match score.proved() {
            Some(discs) => Some(Number::from(discs)),
            None => score.discs().and_then(Number::from_f64),
        };
        let likely = match score {
            Score::Likely { discs, .. } => Some(GameResult::of_margin(discs)),
            Score::Estimate { hundredths } if reach.confidence.is_some() => {
                Some(GameResult::of_margin(hundredths))
            }
            _ => None,
        };
        Self {
            score: margin,
            exact: score.is_exact(),
            bound: score.bound(),
            result: score.proved().map(GameResult::of_margin),
            likely,
            win_chance: score.win_chance(),
        }
    }
}

/// A move's score, and the play that is expected from that move on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LineJson {
    #[serde(flatten)]
    pub score: ScoreJson,
    pub pv: Vec<String>,
}

impl LineJson {
    pub fn new<M: Display>(line: &Line<M>, reach: Reach) -> Self {
        Self { score: ScoreJson::new(line.score, reach), pv: line.names() }
    }
}

/// The object of `reluca solve --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct OutcomeJson {
    /// The best move, or `none` in a finished game.
    #[serde(rename = "move")]
    pub best: String,
    #[serde(flatten)]
    pub line: LineJson,
    /// The nodes of the whole search, or in an iteration those of that iteration alone.
    #[cfg_attr(test, ts(type = "number"))]
    pub nodes: u64,
    /// In an iteration, the nodes of the search so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<u32>"))]
    pub total: Option<u64>,
    pub seconds: f64,
    pub depth: u32,
    /// In percent, when `depth` reaches the end of the game.
    #[cfg_attr(test, ts(optional = false))]
    pub confidence: Option<u32>,
    #[serde(flatten)]
    pub counts: CountsJson,
    /// The nodes of each thread, if there were several.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<Vec<u32>>"))]
    pub thread_nodes: Option<Vec<u64>>,
    /// The best moves in order, if more than one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<LineJson>>,
}

impl<M: Copy + Display> Outcome<M> {
    /// It has `lines` if more than one was found, or if `lines_asked` is above one.
    pub(crate) fn json(&self, lines_asked: usize) -> OutcomeJson {
        let line_json = |line| LineJson::new(line, self.reach);
        let lists_lines = lines_asked > 1 || self.lines.len() > 1;
        OutcomeJson {
            best: self.best_name(),
            line: line_json(&self.lines[0]),
            nodes: self.nodes,
            total: None,
            seconds: self.elapsed.as_micros() as f64 / 1e6,
            depth: self.reach.depth,
            confidence: self.reach.confidence,
            counts: self.counts_json(),
            thread_nodes: (!self.thread_nodes.is_empty()).then(|| self.thread_nodes.clone()),
            lines: lists_lines.then(|| self.lines.iter().map(line_json).collect()),
        }
    }

    /// It is empty for PUCT, which does not count its nodes by cause.
    pub(crate) fn counts_json(&self) -> CountsJson {
        match self.score() {
            Score::Chance { .. } => CountsJson::default(),
            _ => self.counts.json(),
        }
    }
}

impl<M: Copy + Display> Iteration<M> {
    /// The outcome so far, with `nodes` and `total` as in the `info` line.
    pub(crate) fn json(&self, lines_asked: usize) -> OutcomeJson {
        let total = Some(self.so_far.nodes);
        OutcomeJson { nodes: self.nodes, total, ..self.so_far.json(lines_asked) }
    }
}

impl<M: Copy + Display> Serialize for Outcome<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json(1).serialize(serializer)
    }
}

impl<M: Copy + Display> Serialize for Iteration<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json(1).serialize(serializer)
    }
}
