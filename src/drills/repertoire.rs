//! The moves that the user has prepared for one colour, from any number of studies.
//!
//! Mirrors and transpositions are one position, so a repertoire is a graph of canonical positions.

use std::collections::{HashMap, HashSet, VecDeque};

use rand::seq::IndexedRandom;

use crate::explore::{ArchivedGame, PositionGames};
use crate::games::othello::{Color, History, Move, Position, squares};
use crate::random::Rng;
use crate::records::{Node, Study};

/// The tag that makes a study a repertoire. Its value is `Black` or `White`.
pub const TAG: &str = "Repertoire";
/// A repertoire that is made from games follows a line of one game to this move,
const LAST_MOVE_OF_ONE_GAME: u32 = 8;
/// and a line of several games to this one.
const LAST_MOVE: u32 = 20;

pub struct Repertoire {
    pub color: Color,
    /// The canonical positions in the order of their studies, each main line first.
    order: Vec<Position>,
    links: HashMap<Position, Links>,
}

struct Links {
    origin: Origin,
    /// The canonical positions after the prepared moves.
    next: Vec<Position>,
}

/// How a position was first reached.
#[derive(Clone, Copy)]
enum Origin {
    /// It is the start of a study, which has it in this orientation.
    Start(Position),
    /// It follows this canonical position.
    After(Position),
}

/// The last point at which a game was in a repertoire.
#[derive(Debug, PartialEq, Eq)]
pub struct Departure {
    /// How many of the game's plies came before.
    pub plies: usize,
    /// The repertoire's moves there. There are none if its line ends.
    pub prepared: Vec<Move>,
}

/// The legal moves that lead to the canonical position `target`. There are several if they mirror
/// each other.
fn moves_to(position: Position, target: Position) -> Vec<Move> {
    let legal = squares(position.board.moves()).map(Move::Place);
    legal.filter(|&played| position.after(played).canonical() == target).collect()
}

/// Whether the mover has two moves that are not mirrors of each other.
pub fn has_choice(position: Position) -> bool {
    let moves = position.board.moves();
    squares(moves).any(|square| position.board.mirror_images(square) != moves)
}

impl Repertoire {
    pub fn new(color: Color) -> Self {
        Self { color, order: Vec::new(), links: HashMap::new() }
    }

    pub fn add(&mut self, study: &Study) {
        self.add_node(&study.root, study.start, Origin::Start(study.start));
    }

    fn add_node(&mut self, node: &Node, position: Position, origin: Origin) {
        let key = position.canonical();
        self.links.entry(key).or_insert_with(|| {
            self.order.push(key);
            Links { origin, next: Vec::new() }
        });
        for child in &node.children {
            let Ok(reached) = child.position_after(position) else { continue };
            if let Some(links) = self.links.get_mut(&key)
                && !links.next.contains(&reached.canonical())
            {
                links.next.push(reached.canonical());
            }
            self.add_node(child, reached, Origin::After(key));
        }
    }

    fn next_of(&self, key: Position) -> &[Position] {
        self.links.get(&key).map_or(&[], |links| &links.next)
    }

    /// The prepared moves of a position, in its own orientation, with their mirrors.
    pub fn moves(&self, position: Position) -> Vec<Move> {
        let position = position.past_pass();
        let next = self.next_of(position.canonical());
        next.iter().flat_map(|&target| moves_to(position, target)).collect()
    }

    /// Whether the user has a move of their own to remember in this canonical position.
    pub fn is_question(&self, key: Position) -> bool {
        key.mover == self.color && !self.next_of(key).is_empty() && has_choice(key)
    }

    pub fn questions(&self) -> impl Iterator<Item = Position> {
        self.order.iter().copied().filter(|&key| self.is_question(key))
    }

    /// The start of a study, and the canonical positions from that start to `key`.
    pub fn path_to(&self, key: Position) -> Option<(Position, Vec<Position>)> {
        let mut path = vec![key];
        loop {
            match self.links.get(path.last()?)?.origin {
                Origin::After(parent) => path.push(parent),
                Origin::Start(start) => return Some((start, path.into_iter().rev().collect())),
            }
        }
    }

    /// The canonical positions from `from` to the nearest one that is wanted.
    pub fn path_onward(
        &self,
        from: Position,
        is_wanted: impl Fn(Position) -> bool,
    ) -> Option<Vec<Position>> {
        let mut seen = HashSet::new();
        let mut paths = VecDeque::from([vec![from.canonical()]]);
        while let Some(path) = paths.pop_front() {
            let end = *path.last()?;
            if self.is_question(end) && is_wanted(end) {
                return Some(path);
            }
            for &next in self.next_of(end).iter().filter(|&&next| seen.insert(next)) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
        None
    }

    /// It is `None` if the game never was in the repertoire, or ended in it.
    pub fn departure(&self, game: &History) -> Option<Departure> {
        let is_known = |position: Position| self.links.contains_key(&position.canonical());
        if is_known(game.current()) {
            return None;
        }
        let plies = game.plies().iter().rposition(|&(before, _)| is_known(before))?;
        Some(Departure { plies, prepared: self.moves(game.plies()[plies].0) })
    }
}

/// Plays along a path whose first position is the game's own. Where mirrored moves lead the same
/// way, one is drawn, so a line comes in every orientation.
pub fn follow(game: &mut History, path: &[Position], rng: &mut Rng) -> Option<()> {
    for &target in &path[1..] {
        let chosen = *moves_to(game.current().past_pass(), target).choose(rng)?;
        game.play(chosen).ok()?;
    }
    Some(())
}

/// A repertoire of what the player with `color` did in `games`: their most played move in each
/// position, and every reply that they have met.
pub fn from_games(games: &[ArchivedGame], color: Color) -> Study {
    let mut study = Study::new(Position::START);
    study.set_tag(TAG, &color.to_string());
    let all: Vec<&ArchivedGame> = games.iter().collect();
    add_played_moves(&mut study.root, Position::START, &all, color, &mut HashSet::new());
    study
}

fn add_played_moves(
    node: &mut Node,
    position: Position,
    games: &[&ArchivedGame],
    color: Color,
    seen: &mut HashSet<Position>,
) {
    if !seen.insert(position.canonical()) {
        return;
    }
    let reached = PositionGames::find(games.iter().copied(), position);
    let position = reached.position;
    let followed = if position.mover == color { 1 } else { reached.branches.len() };
    for branch in reached.branches.iter().take(followed) {
        let last_move = if branch.games.len() > 1 { LAST_MOVE } else { LAST_MOVE_OF_ONE_GAME };
        // A reply always gets the user's answer, so that no line ends with a gap of our making.
        if position.mover == color || position.move_number() < last_move {
            let played = Move::Place(branch.square);
            add_played_moves(node.child(played), position.after(played), games, color, seen);
        }
    }
}
