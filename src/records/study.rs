//! A game as a tree of moves, with its comments, marks and tags.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Record;
use super::tags::{self, Tag};
use crate::Error;
use crate::games::othello::{History, Move, Position};

/// The most moves in a study, in all its lines together.
pub const MAX_MOVES: usize = 50_000;
/// The most bytes in a study's comments and tags together.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// In a file, this begins each line of a comment that is part of the engine's review.
pub(super) const REVIEW_PREFIX: &str = "[Reluca] ";

/// A game with its variations, comments, marks and tags. [`Game::study`](Record::study) gives one.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("lesson.pgn");
/// std::fs::write(&path, "[Event \"Lesson\"]\n1. f5 d6 (1... f4?! {The parallel opening}) *")?;
/// let study = reluca::read_games(&path)?.next().unwrap()?.study();
/// let replies = &study.root.children[0].children;
/// assert_eq!(study.tag("Event"), Some("Lesson"));
/// assert_eq!(replies[1].comment, "The parallel opening");
/// assert_eq!(study.walk().count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Study {
    /// The position before the first move.
    #[serde(serialize_with = "write_position", deserialize_with = "read_position")]
    #[cfg_attr(test, ts(type = "string"))]
    pub start: Position,
    /// What is known of the game, by PGN's names: `Black`, `White`, `Event`, `Result` and so on.
    #[serde(default)]
    pub tags: Vec<Tag>,
    /// The node of the start. It has no move, and its comment is about the whole game.
    pub root: Node,
}

/// A move of a study, with its notes and the moves that follow it. A forced pass has no node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "StudyNode"))]
#[serde(default)]
#[non_exhaustive]
pub struct Node {
    /// Only the root has no move.
    #[serde(rename = "move", serialize_with = "write_move", deserialize_with = "read_move")]
    #[cfg_attr(test, ts(rename = "move", type = "string | null"))]
    pub played: Option<Move>,
    /// A judgement such as `!` or `?`.
    pub mark: Option<Mark>,
    /// What a person wrote before the move, often to introduce a variation.
    pub comment_before: String,
    /// What a person wrote after the move.
    pub comment: String,
    /// What the engine's review says of the move. The next review replaces it.
    pub review: String,
    /// SGF's other properties, such as clocks and labels, and PGN's numbered glyphs as `NAG`.
    pub properties: Vec<Tag>,
    /// The first continues this line, and the others begin variations. Two may have the same move.
    pub children: Vec<Node>,
}

/// A judgement of a move. It displays as its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Mark {
    /// `!`
    #[serde(rename = "!")]
    Good,
    /// `?`
    #[serde(rename = "?")]
    Mistake,
    /// `!!`
    #[serde(rename = "!!")]
    Brilliant,
    /// `??`
    #[serde(rename = "??")]
    Blunder,
    /// `!?`
    #[serde(rename = "!?")]
    Interesting,
    /// `?!`
    #[serde(rename = "?!")]
    Dubious,
}

impl Mark {
    /// In the order of PGN's glyphs `$1` to `$6`.
    pub(crate) const ALL: [Self; 6] = [
        Self::Good,
        Self::Mistake,
        Self::Brilliant,
        Self::Blunder,
        Self::Interesting,
        Self::Dubious,
    ];

    /// How it is written after a move.
    pub fn symbol(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize]
    }
}

impl Display for Mark {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(self.symbol())
    }
}

impl Node {
    /// A move without notes.
    pub fn new(played: Move) -> Self {
        Self { played: Some(played), ..Self::default() }
    }

    /// The first child with this move. If there is none, it is added as the last variation.
    pub fn child(&mut self, played: Move) -> &mut Node {
        let known = self.children.iter().position(|child| child.played == Some(played));
        let index = known.unwrap_or_else(|| {
            self.children.push(Node::new(played));
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    /// This node, its first child, that one's first child, and so on.
    pub fn main_line(&self) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(self), |node| node.children.first())
    }

    /// This node and all below it, in the order of [`Study::walk`].
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The position after this node's move, which follows a forced pass if there is one.
    pub(crate) fn position_after(&self, before: Position) -> Result<Position, Error> {
        self.played.map_or(Ok(before), |played| before.past_pass().play(played))
    }

    /// The review as a file has it.
    pub(super) fn review_in_file(&self) -> String {
        let lines: Vec<_> =
            self.review.lines().map(|line| [REVIEW_PREFIX, line].concat()).collect();
        lines.join("\n")
    }

    /// Adds a comment of a file, of which some lines may be the review's.
    pub(super) fn add_comment(&mut self, text: &str) {
        let mut own_lines = Vec::new();
        for line in text.trim().lines() {
            match line.strip_prefix(REVIEW_PREFIX) {
                Some(review) => append_line(&mut self.review, review),
                None => own_lines.push(line),
            }
        }
        append_line(&mut self.comment, own_lines.join("\n").trim());
    }

    /// All of its own text.
    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        let values = self.properties.iter().map(|property| &property.value);
        [&self.comment_before, &self.comment, &self.review].into_iter().chain(values)
    }

    fn text_bytes(&self) -> usize {
        let review = self.review.len() + REVIEW_PREFIX.len() * self.review.lines().count();
        self.comment_before.len() + self.comment.len() + review + tags::bytes(&self.properties)
    }

    /// Checks the moves and the properties below this node, whose position is `position`.
    fn check(&self, position: Position, number: usize) -> Result<()> {
        self.properties.iter().try_for_each(super::sgf::check_property)?;
        for child in &self.children {
            ensure!(child.played.and_then(Move::square).is_some(), "move {number} has no square");
            let after = child.position_after(position).with_context(|| format!("move {number}"))?;
            child.check(after, number + 1)?;
        }
        Ok(())
    }
}

/// Adds `line` below `text`, unless it is empty.
pub(super) fn append_line(text: &mut String, line: &str) {
    if !text.is_empty() && !line.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}

/// Refuses a study that is past the limits.
pub(super) fn check_size(root: &Node, tags: &[Tag]) -> Result<()> {
    ensure!(root.descendants().count() <= MAX_MOVES + 1, too_many_moves());
    let bytes = tags::bytes(tags) + root.descendants().map(Node::text_bytes).sum::<usize>();
    ensure!(
        bytes <= MAX_TEXT_BYTES,
        "the comments and tags are longer than the limit of {MAX_TEXT_BYTES} bytes"
    );
    Ok(())
}

pub(super) fn too_many_moves() -> String {
    format!("the study has more moves than the limit of {MAX_MOVES}")
}

impl Study {
    /// A study without moves or tags.
    pub fn new(start: Position) -> Self {
        Self { start, tags: Vec::new(), root: Node::default() }
    }

    /// The value of the first tag with this name, in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tags::find(&self.tags, name)
    }

    /// Replaces a tag. An empty value removes it.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.tags.retain(|tag| !tag.is_named(name));
        if !value.is_empty() {
            self.tags.push(Tag::new(name, value));
        }
    }

    /// Every node with the position after its move: the root, then the main line to its end, and
    /// then the variations, the latest first. A move that an edit made illegal ends its line.
    pub fn walk(&self) -> impl Iterator<Item = (&Node, Position)> {
        let mut waiting = vec![(&self.root, self.start)];
        std::iter::from_fn(move || {
            let (node, position) = waiting.pop()?;
            for child in node.children.iter().rev() {
                waiting.extend(child.position_after(position).map(|after| (child, after)));
            }
            Some((node, position))
        })
    }

    /// The game of the main line, which carries the whole study. It is refused if a move is
    /// illegal, a tag has an impossible name, or the study is past the limits. If the main line
    /// has been played to its end, the board replaces a `Result` that has no `Termination`.
    pub fn to_game(&self) -> Result<Record, Error> {
        self.checked_game().map_err(|cause| Error::classify(Error::BadFile, cause))
    }

    fn checked_game(&self) -> Result<Record> {
        let root = &self.root;
        ensure!(root.played.is_none(), "the root of a study has no move");
        ensure!(root.mark.is_none() && root.comment_before.is_empty(), "the root is not a move");
        root.check(self.start, 1)?;
        check_size(root, &self.tags)?;
        self.tags.iter().try_for_each(Tag::check_name)?;

        let mut record = Record::of_tree(self.start, root.clone())?;
        let mut tags = self.tags.clone();
        if record.history.current().board.is_over() && tags::cause(&tags).is_none() {
            tags.retain(|tag| !tag.is_named("Result"));
        }
        record.set_tags(tags)?;
        Ok(record)
    }
}

impl Record {
    /// The game with all that its file said of it.
    pub fn study(&self) -> Study {
        Study { start: self.history.start(), tags: self.tags(), root: self.root() }
    }

    /// The game of a tree's main line.
    pub(super) fn of_tree(start: Position, root: Node) -> Result<Self> {
        let mut history = History::new(start);
        for played in root.main_line().filter_map(|node| node.played) {
            history.play(played)?;
        }
        Ok(Self { tree: Some(Arc::new(root)), ..Self::new(history) })
    }

    /// The tree whose main line is the history, which may have been changed since it was read.
    pub(super) fn root(&self) -> Node {
        let mut root = self.tree.as_deref().cloned().unwrap_or_default();
        let mut node = &mut root;
        for &(_, played) in self.history.plies() {
            if played == Move::Pass {
                continue;
            }
            match node.children.iter().position(|child| child.played == Some(played)) {
                Some(index) => node.children[..=index].rotate_right(1),
                None => {
                    node.children.reserve_exact(1);
                    node.children.insert(0, Node::new(played));
                }
            }
            node = &mut node.children[0];
        }
        node.children.clear();
        root
    }

    /// The main line, and then each variation from the start to its own end, as games that have
    /// nothing but moves.
    pub fn lines(&self) -> Vec<Record> {
        if self.tree.is_none() {
            return vec![Self::new(self.history.clone())];
        }
        let mut lines = Vec::new();
        collect_lines(&self.root(), &mut History::new(self.history.start()), &mut lines);
        lines
    }
}

fn collect_lines(node: &Node, line: &mut History, lines: &mut Vec<Record>) {
    if node.children.is_empty() {
        lines.push(Record::new(line.clone()));
    }
    let length = line.plies().len();
    for child in &node.children {
        if child.played.is_some_and(|played| line.play(played).is_ok()) {
            collect_lines(child, line, lines);
            line.truncate(length);
        }
    }
}

fn write_position<S: Serializer>(position: &Position, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(position)
}

fn write_move<S: Serializer>(played: &Option<Move>, out: S) -> Result<S::Ok, S::Error> {
    played.map(|played| played.to_string()).serialize(out)
}

fn read_position<'de, D: Deserializer<'de>>(input: D) -> Result<Position, D::Error> {
    String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
}

fn read_move<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Move>, D::Error> {
    let name = Option::<String>::deserialize(input)?;
    name.as_deref().map(Move::from_str).transpose().map_err(serde::de::Error::custom)
}
