//! One player's openings with one colour, as a tree, and where they go badly.

use std::collections::HashSet;

use serde::Serialize;

use super::archive::{ArchivedGame, PositionGames, Results};
use super::report::ResultsReport;
use super::values::Valuer;
use crate::games::othello::{Board, Color, Move, Position, Square, names};
use crate::review::report::{color_name, discs};
use crate::search::DISC;
use crate::text::{TextTable, percent};

/// The tree ends this many plies below its root.
const MAX_PLIES: usize = 24;
/// A move of the player's that gives away this much is pointed out.
const NOTABLE_LOSS: i32 = 2 * DISC;
/// So is a line whose score lies this many standard errors below the player's usual one.
const NOTABLE_SHORTFALL: f64 = 1.5;
/// At most this many weak spots of each of those two kinds are listed.
const WEAK_LINES: usize = 5;

/// A move in the tree.
struct Node {
    /// The moves from the root, up to and including this one.
    line: Vec<Square>,
    /// The player's results in the games with this move.
    results: Results,
    name: Option<&'static str>,
    /// For a move of the player's: a better one, and what that gives more.
    better: Option<(Square, i32)>,
    /// The position stands elsewhere in the tree, with its children.
    transposes: bool,
    children: Vec<Node>,
}

pub struct Repertoire {
    color: Color,
    results: Results,
    roots: Vec<Node>,
}

/// A repertoire as JSON.
#[derive(Serialize)]
pub struct RepertoireReport {
    color: &'static str,
    #[serde(flatten)]
    results: ResultsReport,
    moves: Vec<NodeReport>,
    weak: Vec<NodeReport>,
}

#[derive(Serialize)]
struct NodeReport {
    #[serde(rename = "move")]
    played: Option<String>,
    #[serde(flatten)]
    results: ResultsReport,
    line: String,
    opening: Option<&'static str>,
    better: Option<String>,
    loss: Option<f64>,
    transposes: bool,
    /// A weak spot is given without the moves after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<NodeReport>>,
}

struct TreeBuilder<'a, 'b> {
    games: &'a [&'a ArchivedGame],
    color: Color,
    min_games: usize,
    valuer: &'a mut Valuer<'b>,
    seen: HashSet<Board>,
}

impl TreeBuilder<'_, '_> {
    fn children(&mut self, position: Position, line: &[Square]) -> Vec<Node> {
        let reached = PositionGames::find(self.games.iter().copied(), position);
        let position = reached.position;
        let min_games = self.min_games;
        let mut nodes = Vec::new();
        for branch in reached.branches.iter().filter(|branch| branch.games.len() >= min_games) {
            let next = position.after(Move::Place(branch.square));
            let line = [line, &[branch.square]].concat();
            let transposes = !self.seen.insert(next.board.canonical());
            let better = self.better(position, branch.square);
            let is_leaf = transposes || line.len() == MAX_PLIES;
            let children = if is_leaf { Vec::new() } else { self.children(next, &line) };
            nodes.push(Node {
                line,
                results: Results::of(&branch.games, self.color),
                name: names::of_position(next),
                better,
                transposes,
                children,
            });
        }
        nodes
    }

    /// If the player's move gives away a notable amount: the best move, and that amount.
    fn better(&mut self, position: Position, played: Square) -> Option<(Square, i32)> {
        if position.mover != self.color {
            return None;
        }
        let best = self.valuer.best(position);
        let loss = best.score.value() - self.valuer.value(position, played).score.value();
        (loss >= NOTABLE_LOSS).then_some((best.square, loss))
    }
}

fn transcript(line: &[Square]) -> String {
    line.iter().map(Square::to_string).collect()
}

impl Node {
    fn report(&self) -> NodeReport {
        NodeReport {
            played: self.line.last().map(Square::to_string),
            results: self.results.into(),
            line: transcript(&self.line),
            opening: self.name,
            better: self.better.map(|(square, _)| square.to_string()),
            loss: self.better.map(|(_, loss)| discs(loss)),
            transposes: self.transposes,
            moves: None,
        }
    }

    fn tree_report(&self) -> NodeReport {
        let moves = self.children.iter().map(Self::tree_report).collect();
        NodeReport { moves: Some(moves), ..self.report() }
    }

    fn remarks(&self) -> String {
        let mut remarks = Vec::new();
        remarks.extend(self.name.map(String::from));
        if let Some((square, loss)) = self.better {
            remarks.push(format!("{square} is {:.1} discs better", discs(loss)));
        }
        if self.transposes {
            remarks.push("as above".into());
        }
        remarks.join("; ")
    }

    fn row(&self, moves: String) -> [String; 4] {
        [moves, self.results.games.to_string(), percent(self.results.score(), 0), self.remarks()]
    }

    /// Moves that all its games share stand in one row, unless there is something to say of one.
    fn write(&self, indent: usize, table: &mut TextTable) {
        let mut last = self;
        while let [only] = &last.children[..]
            && only.results.games == last.results.games
            && last.better.is_none()
            && (last.name.is_none() || only.name.is_some())
        {
            last = only;
        }
        let moves = transcript(&last.line[self.line.len() - 1..]);
        table.push(last.row(format!("{}{}. {moves}", " ".repeat(indent), self.line.len())));
        last.children.iter().for_each(|child| child.write(indent + 1, table));
    }

    /// This node and all nodes below it.
    fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all)).collect()
    }
}

impl Repertoire {
    /// `games` are those of the player with this `color`. A move of fewer than `min_games` is left out.
    pub fn new(
        games: &[&ArchivedGame],
        color: Color,
        root: Position,
        min_games: usize,
        valuer: &mut Valuer,
    ) -> Self {
        let results = Results::of(&PositionGames::find(games.iter().copied(), root).games, color);
        let roots = TreeBuilder { games, color, min_games, valuer, seen: HashSet::new() }
            .children(root, &[]);
        Self { color, results, roots }
    }

    /// The lines that score worst for their games, none a part of another, and then the costly moves.
    fn weak_spots(&self) -> Vec<&Node> {
        let usual = self.results.score().unwrap_or(0.5);
        let shortfall = |node: &Node| {
            let error = (usual * (1.0 - usual) / f64::from(node.results.games)).sqrt().max(1e-9);
            (usual - node.results.score().unwrap_or(usual)) / error
        };
        let mut nodes: Vec<&Node> = self.roots.iter().flat_map(Node::all).collect();
        nodes.sort_by(|a, b| shortfall(b).total_cmp(&shortfall(a)));
        let mut weak: Vec<&Node> = Vec::new();
        for &node in nodes.iter().filter(|node| shortfall(node) >= NOTABLE_SHORTFALL) {
            let overlaps = |other: &&Node| {
                node.line.starts_with(&other.line) || other.line.starts_with(&node.line)
            };
            if weak.len() < WEAK_LINES && !weak.iter().any(overlaps) {
                weak.push(node);
            }
        }
        nodes.retain(|node| {
            node.better.is_some() && weak.iter().all(|other| other.line != node.line)
        });
        nodes.sort_by_key(|node| {
            node.better.map(|(_, loss)| -i64::from(loss) * i64::from(node.results.games))
        });
        weak.into_iter().chain(nodes.into_iter().take(WEAK_LINES)).collect()
    }

    pub fn report(&self) -> RepertoireReport {
        RepertoireReport {
            color: color_name(self.color),
            results: self.results.into(),
            moves: self.roots.iter().map(Node::tree_report).collect(),
            weak: self.weak_spots().into_iter().map(Node::report).collect(),
        }
    }

    pub fn text(&self) -> String {
        let table = |first| TextTable::new([first, "games", "score", ""]).naming(0).naming(3);
        let mut text = format!(
            "With {}: {} games, score {}",
            self.color,
            self.results.games,
            percent(self.results.score(), 0)
        );
        let mut tree = table("moves");
        self.roots.iter().for_each(|root| root.write(0, &mut tree));
        let mut weak = table("where it goes badly");
        self.weak_spots().into_iter().for_each(|node| weak.push(node.row(transcript(&node.line))));
        for table in [tree, weak].iter().filter(|table| !table.rows.is_empty()) {
            text += &format!("\n\n{table}");
        }
        text
    }
}
