//! A study as the page holds it, and its conversion to and from the tree of the file formats.
//!
//! Its nodes are a flat map from each line to the node that the line leads to. So the page can
//! change one node without copying a path to it, and no JSON is nested sixty moves deep.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::drills::repertoire;
use crate::games::othello::{Color, History};
use crate::records::{self, Mark, Node, Record, Tag};
use crate::service::ending::Ending;
use crate::service::play::Play;
use crate::service::position::{Side, play_transcript};

/// A line is the moves from the start without passes, such as `f5d6`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Study {
    /// 64 cells and the mover.
    pub start: String,
    /// By line. The empty line is the start.
    pub nodes: BTreeMap<String, StudyNode>,
    /// Black's name and White's.
    pub players: (String, String),
    /// PGN's tags, other than the names and the result.
    pub tags: Vec<Tag>,
    /// The line that the players played, if this is a game. All else is analysis.
    pub played: Option<String>,
    /// How that line ended.
    pub ending: Option<Ending>,
    /// The terms, if it is a game against the engine.
    pub play: Option<Play>,
    pub reviews: Vec<StoredReview>,
    /// When it was begun on the board, in local time. It keeps studies with the same moves apart.
    pub created: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyNode {
    /// The moves that follow. The first continues the line, and the others begin variations.
    pub moves: Vec<String>,
    pub comment: String,
    pub comment_before: String,
    pub mark: Option<Mark>,
    /// What an annotated file says that the engine thought of the move.
    pub review: String,
    /// Whatever else the file had here.
    pub properties: Vec<Tag>,
}

/// The part of a `review` result that the board shows. It is a stored format, unlike that result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StoredReview {
    pub line: String,
    pub limits: String,
    pub turning_point: Option<u32>,
    pub black: StoredPlayer,
    pub white: StoredPlayer,
    pub moves: Vec<StoredMove>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StoredPlayer {
    pub loss: f64,
    pub worst: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StoredMove {
    pub number: u32,
    pub player: Side,
    pub r#move: String,
    pub value: f64,
    pub best: String,
    pub loss: f64,
    pub exact: bool,
    pub proved: bool,
    pub change: Option<(String, String)>,
    pub pv: Vec<String>,
    pub refutation: Vec<String>,
}

impl From<&Record> for Study {
    fn from(record: &Record) -> Self {
        let records::Study { start, mut tags, root, .. } = record.study();
        tags.retain(|tag| !["Black", "White", "Result"].contains(&tag.name.as_str()));
        let mut nodes = BTreeMap::new();
        add_nodes(&mut nodes, String::new(), root);
        let [black, white] = record.players.clone();
        let ending = record.ending().map(Ending::from);
        let is_game = ending.is_some() || !black.is_empty() || !white.is_empty();
        let line = record.transcript();
        Self {
            start: start.to_string(),
            nodes,
            players: (black, white),
            tags,
            played: (ending.is_some() || (is_game && !line.is_empty())).then_some(line),
            ending,
            play: None,
            reviews: Vec::new(),
            created: None,
        }
    }
}

/// A file may have the same move twice in one position. Those two become one, with all their notes.
fn add_nodes(nodes: &mut BTreeMap<String, StudyNode>, line: String, node: Node) {
    let flat = nodes.entry(line.clone()).or_default();
    append(&mut flat.comment, &node.comment);
    append(&mut flat.comment_before, &node.comment_before);
    append(&mut flat.review, &node.review);
    flat.mark = flat.mark.or(node.mark);
    flat.properties.extend(node.properties);
    for child in node.children {
        let Some(name) = child.played.map(|played| played.to_string()) else { continue };
        let moves = &mut nodes.entry(line.clone()).or_default().moves;
        if !moves.contains(&name) {
            moves.push(name.clone());
        }
        add_nodes(nodes, format!("{line}{name}"), child);
    }
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push('\n');
    }
    text.push_str(more);
}

impl Study {
    pub fn of_moves(game: History) -> Self {
        Self::from(&Record::new(game))
    }

    pub fn tag(&self, name: &str) -> &str {
        self.tags.iter().find(|tag| tag.name == name).map_or("", |tag| &tag.value)
    }

    /// The colour for which it is one of the user's repertoires.
    pub fn repertoire_color(&self) -> Option<Color> {
        self.tag(repertoire::TAG).parse().ok()
    }

    pub fn main_line(&self) -> String {
        let mut line = String::new();
        while let Some(next) = self.nodes.get(&line).and_then(|node| node.moves.first())
            && !next.is_empty()
        {
            line += next;
        }
        line
    }

    pub fn history(&self, line: &str) -> Result<History> {
        let mut game = History::new(self.start.parse()?);
        play_transcript(&mut game, line)?;
        Ok(game)
    }

    /// Whether the main line of its file is what the players played.
    pub fn has_game_as_main_line(&self) -> bool {
        let main_line = self.main_line();
        // Moves that follow a game are written as a variation of its last move, if it has one.
        self.played.as_ref().is_none_or(|played| {
            *played == main_line || (!played.is_empty() && main_line.starts_with(played))
        })
    }

    /// The whole tree. The names and the result never stand over moves that were not played.
    pub fn record(&self) -> Result<Record> {
        let mut study = records::Study::new(self.start.parse()?);
        study.tags = self.tags.clone();
        study.root = self.tree("")?;
        let is_game = self.has_game_as_main_line();
        if is_game && let Some(played) = &self.played {
            end_main_line(&mut study.root, played.len() / 2);
        }
        let mut record = study.to_game()?;
        self.name(&mut record, is_game);
        Ok(record)
    }

    /// One line alone, without its notes.
    pub fn record_of_line(&self, line: &str) -> Result<Record> {
        let mut record = Record::new(self.history(line)?);
        record.event = self.tag("Event").to_owned();
        record.date = self.tag("Date").to_owned();
        self.name(&mut record, self.played.as_ref().is_none_or(|played| played == line));
        Ok(record)
    }

    fn name(&self, record: &mut Record, is_game: bool) {
        let (black, white) = self.players.clone();
        if is_game {
            record.players = [black, white];
            record.stated = self.ending.as_ref().map(Into::into);
        } else if !black.is_empty() || !white.is_empty() {
            record.event = format!("Analysis of {black} - {white}");
        }
    }

    fn tree(&self, line: &str) -> Result<Node> {
        ensure!(line.len() <= 2 * 64, "a line of the study has more moves than there are squares");
        let flat = self.nodes.get(line).with_context(|| format!("the study lacks '{line}'"))?;
        let mut children = Vec::new();
        for (index, name) in flat.moves.iter().enumerate() {
            ensure!(!flat.moves[..index].contains(name), "the study has {name:.4} twice");
            let played = Some(name.parse()?);
            children.push(Node { played, ..self.tree(&format!("{line}{name}"))? });
        }
        Ok(Node {
            played: None,
            mark: flat.mark,
            comment_before: flat.comment_before.clone(),
            comment: flat.comment.clone(),
            review: flat.review.clone(),
            properties: flat.properties.clone(),
            children,
        })
    }
}

/// Ends the main line after so many moves. What followed becomes a variation that repeats the last.
fn end_main_line(node: &mut Node, moves: usize) {
    let Some(first) = node.children.first_mut() else { return };
    if moves > 1 {
        end_main_line(first, moves - 1);
    } else if !first.children.is_empty() {
        let children = std::mem::take(&mut first.children);
        let repeated = Node { played: first.played, children, ..Node::default() };
        node.children.insert(1, repeated);
    }
}
