//! One player's openings with one colour, as a tree, and where they go badly.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{ArchivedGame, Crossing, Results, Valuer};
use crate::games::othello::{Board, Color, Move, Position, Square, names};
use crate::review::report::discs;
use crate::search::DISC;
use crate::text::{TextTable, percent};

/// The tree ends this many plies below its root.
const MAX_PLIES: usize = 24;
/// A move of the player's that gives away this much is pointed out.
const NOTABLE_LOSS: i32 = 2 * DISC;
/// So is a line whose score lies this many standard errors below the player's usual one.
const NOTABLE_SHORTFALL: f64 = 1.5;
const WEAK_LINES: usize = 5;

struct Node {
    /// From the root.
    line: Vec<Square>,
    /// The player's.
    results: Results,
    name: Option<&'static str>,
    /// For a move of the player's: a better one, and what that gives more.
    better: Option<(Square, i32)>,
    /// The position stands elsewhere in the tree, with its sequels.
    transposes: bool,
    sequels: Vec<Node>,
}

pub struct Repertoire {
    color: Color,
    results: Results,
    roots: Vec<Node>,
}

struct Grower<'a, 'b> {
    games: &'a [&'a ArchivedGame],
    color: Color,
    min_games: usize,
    valuer: &'a mut Valuer<'b>,
    seen: HashSet<Board>,
}

impl Grower<'_, '_> {
    fn sequels(&mut self, position: Position, line: &[Square]) -> Vec<Node> {
        let crossing = Crossing::find(self.games.iter().copied(), position);
        let position = crossing.position;
        let min_games = self.min_games;
        let mut nodes = Vec::new();
        for branch in crossing.branches.iter().filter(|branch| branch.games.len() >= min_games) {
            let next = position.after(Move::Place(branch.square));
            let line = [line, &[branch.square]].concat();
            let transposes = !self.seen.insert(next.board.canonical());
            nodes.push(Node {
                results: Results::of(&branch.games, self.color),
                name: names::of_position(next),
                better: (position.mover == self.color)
                    .then(|| self.better(position, branch.square))
                    .flatten(),
                transposes,
                sequels: if transposes || line.len() == MAX_PLIES {
                    Vec::new()
                } else {
                    self.sequels(next, &line)
                },
                line,
            });
        }
        nodes
    }

    fn better(&mut self, position: Position, played: Square) -> Option<(Square, i32)> {
        let (best, worth) = self.valuer.best(position)?;
        let loss = worth.score.value() - self.valuer.moves(position, &[played])[0].score.value();
        (loss >= NOTABLE_LOSS).then_some((best, loss))
    }
}

fn transcript(line: &[Square]) -> String {
    line.iter().map(Square::to_string).collect()
}

impl Node {
    fn json(&self) -> Value {
        let mut object =
            self.results.added_to(json!({ "move": self.line.last().map(Square::to_string) }));
        object["line"] = transcript(&self.line).into();
        object["opening"] = self.name.into();
        object["better"] = self.better.map(|(square, _)| square.to_string()).into();
        object["loss"] = self.better.map(|(_, loss)| discs(loss)).into();
        object["transposes"] = self.transposes.into();
        object
    }

    fn tree_json(&self) -> Value {
        let mut object = self.json();
        object["moves"] = self.sequels.iter().map(Self::tree_json).collect();
        object
    }

    fn remarks(&self) -> String {
        let better = self
            .better
            .map(|(square, loss)| format!("{square} is {:.1} discs better", discs(loss)));
        let remarks =
            [self.name.map(String::from), better, self.transposes.then(|| "as above".into())];
        remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    fn row(&self, moves: String) -> [String; 4] {
        [moves, self.results.games.to_string(), percent(self.results.score(), 0), self.remarks()]
    }

    /// Moves that all its games share stand in one row, unless there is something to say of one.
    fn write(&self, indent: usize, table: &mut TextTable) {
        let mut last = self;
        while let [only] = &last.sequels[..]
            && only.results.games == last.results.games
            && last.better.is_none()
            && (last.name.is_none() || only.name.is_some())
        {
            last = only;
        }
        let moves = transcript(&last.line[self.line.len() - 1..]);
        table.push(last.row(format!("{}{}. {moves}", " ".repeat(indent), self.line.len())));
        last.sequels.iter().for_each(|sequel| sequel.write(indent + 1, table));
    }

    fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.sequels.iter().flat_map(Self::all)).collect()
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
        let results = Results::of(&Crossing::find(games.iter().copied(), root).games, color);
        let roots =
            Grower { games, color, min_games, valuer, seen: HashSet::new() }.sequels(root, &[]);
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

    pub fn json(&self) -> Value {
        let mut object =
            self.results.added_to(json!({ "color": self.color.to_string().to_lowercase() }));
        object["moves"] = self.roots.iter().map(Node::tree_json).collect();
        object["weak"] = self.weak_spots().into_iter().map(Node::json).collect();
        object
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
        text.extend(
            [tree, weak]
                .iter()
                .filter(|table| !table.rows.is_empty())
                .map(|table| format!("\n\n{table}")),
        );
        text
    }
}
