//! Builds a study from its moves, notes and variations, in the order in which a file has them.

use anyhow::{Context, Result, ensure};

use super::Record;
use super::study::{self, MAX_MOVES, Mark, Node, append_line};
use super::tags::Tag;
use crate::games::othello::{Color, History, Move, Position};

pub struct StudyBuilder {
    /// The root comes first, and each node after its parent.
    steps: Vec<Step>,
    current: Cursor,
    /// Where to go on after each open variation.
    suspended: Vec<Cursor>,
    /// Without variations and notes, the game needs no tree.
    is_plain: bool,
}

/// A node that does not hold its children yet.
struct Step {
    node: Node,
    parent: usize,
    /// The length of the line up to here, with its passes.
    plies: usize,
}

/// The end of the line that is being read.
#[derive(Clone)]
struct Cursor {
    step: usize,
    line: History,
    /// A comment that waits for the next move.
    comment_before: String,
}

impl StudyBuilder {
    pub fn new(start: Position) -> Self {
        let mut steps = Vec::with_capacity(64);
        steps.push(Step { node: Node::default(), parent: 0, plies: 0 });
        let mut line = History::new(start);
        line.reserve_game();
        let current = Cursor { step: 0, line, comment_before: String::new() };
        Self { steps, current, suspended: Vec::new(), is_plain: true }
    }

    pub fn position(&self) -> Position {
        self.current.line.current()
    }

    /// Plays a move that may not have been readable. An error names the move's number.
    pub fn play(&mut self, color: Option<Color>, parsed: Result<Move>) -> Result<()> {
        let played = match super::play_numbered(&mut self.current.line, color, parsed) {
            Err(cause) if !self.is_on_main_line() => return Err(cause.context("in a variation")),
            played => played?,
        };
        if played == Move::Pass {
            return Ok(());
        }
        ensure!(self.steps.len() <= MAX_MOVES, study::too_many_moves());
        let comment_before = std::mem::take(&mut self.current.comment_before);
        self.steps.push(Step {
            node: Node { comment_before, ..Node::new(played) },
            parent: self.current.step,
            plies: self.current.line.plies().len(),
        });
        self.current.step = self.steps.len() - 1;
        Ok(())
    }

    /// The last move's node, for adding notes to it.
    pub fn node(&mut self) -> &mut Node {
        self.is_plain = false;
        &mut self.steps[self.current.step].node
    }

    /// Marks the last move. A mark before the first move has nothing to judge.
    pub fn mark(&mut self, mark: Mark) {
        if self.current.step > 0 {
            self.node().mark = Some(mark);
        }
    }

    /// Keeps a comment for the next move. If this line has none, the last move gets it.
    pub fn comment_before(&mut self, text: &str) {
        self.is_plain = false;
        append_line(&mut self.current.comment_before, text.trim());
    }

    /// Begins a line that follows the last move, as a parenthesis does in SGF.
    pub fn open_continuation(&mut self) {
        self.is_plain = false;
        self.settle_comment();
        self.suspended.push(self.current.clone());
    }

    /// Begins a line that replaces the last move, as a parenthesis does in PGN.
    pub fn open_alternative(&mut self) -> Result<()> {
        ensure!(self.current.step > 0, "a variation stands before the first move");
        self.open_continuation();
        self.current.step = self.steps[self.current.step].parent;
        self.current.line.truncate(self.steps[self.current.step].plies);
        Ok(())
    }

    pub fn close_variation(&mut self) -> Result<()> {
        self.settle_comment();
        self.current = self.suspended.pop().context("a ')' closes no variation")?;
        Ok(())
    }

    fn settle_comment(&mut self) {
        let waiting = std::mem::take(&mut self.current.comment_before);
        if !waiting.is_empty() {
            self.node().add_comment(&waiting);
        }
    }

    /// Whether the next move would be on the main line. That line's nodes are the first to be read
    /// at each branch.
    fn is_on_main_line(&self) -> bool {
        let first_child = |parent| (1..self.steps.len()).find(|&i| self.steps[i].parent == parent);
        let main_line = std::iter::successors(Some(0), |&step| first_child(step));
        main_line.last() == Some(self.current.step)
    }

    pub fn finish(mut self, tags: Vec<Tag>) -> Result<Record> {
        self.settle_comment();
        let mut root = Node::default();
        let mut record = if self.is_plain {
            study::check_size(&root, &tags)?;
            Record::new(self.current.line)
        } else {
            // A node is whole once all the later ones have been given to their parents.
            while let Some(Step { mut node, parent, .. }) = self.steps.pop() {
                node.children.reverse();
                match self.steps.get_mut(parent) {
                    Some(parent) => parent.node.children.push(node),
                    None => root = node,
                }
            }
            study::check_size(&root, &tags)?;
            Record::of_tree(self.current.line.start(), root)?
        };
        record.set_tags(tags)?;
        Ok(record)
    }
}
