//! Reads the dialects of Quarry (`B[dc]`), Edax (`B[d3]`) and GoGui (`B[df]`, rows flipped).

use anyhow::{Context, Result, bail, ensure};

use super::{MARKS, OTHER_TAG_KEY, POINT_KEYS, TAG_KEYS, is_file_key, is_node_key, is_setup_key};
use crate::games::othello::{Board, Color, Move, Position, Square, squares};
use crate::records::builder::StudyBuilder;
use crate::records::ending::Ending;
use crate::records::properties::{Part, Properties};
use crate::records::tags::{self, Tag};
use crate::records::text_stream::narrowed;
use crate::records::{Record, Unsupported, require_size_8};

pub fn read(game: &Properties) -> Result<Record> {
    ensure!(game.all().next().is_some(), "there is no game inside the parentheses");
    if let Some(number) = game.get("GM").filter(|&number| number != "2") {
        return Err(Unsupported(format!("the game GM[{number:.20}]")).into());
    }
    require_size_8(game.get("SZ").unwrap_or("8"))?;
    let (start, flipped) = read_start(game)?;

    let study = StudyBuilder::new(start);
    let mut reader =
        NodeReader { study, tags: Vec::new(), flipped, is_root: true, has_begun: false };
    let mut node = Vec::new();
    for part in game.parts() {
        if let Part::Property(key, value) = part {
            node.push((key, value));
            continue;
        }
        reader.read_node(&node)?;
        node.clear();
        match part {
            Part::Open => reader.study.open_continuation(),
            Part::Close => reader.study.close_variation()?,
            _ => {}
        }
    }
    reader.read_node(&node)?;

    let mut tags = reader.tags;
    add_result(&mut tags, game.get("RE").unwrap_or_default());
    tags::require_othello(&tags)?;
    reader.study.finish(tags)
}

struct NodeReader {
    study: StudyBuilder,
    tags: Vec<Tag>,
    flipped: bool,
    is_root: bool,
    /// Whether a move has been read.
    has_begun: bool,
}

impl NodeReader {
    /// A node's properties may come in any order, so its move is played first.
    fn read_node(&mut self, node: &[(&str, &str)]) -> Result<()> {
        if node.is_empty() {
            return Ok(());
        }
        // Edax puts the first move in the root, whose notes are still about the whole game.
        let is_root = std::mem::take(&mut self.is_root);
        if is_root {
            self.read_notes(node, Place::Root)?;
        }
        let mut place = Place::BetweenMoves;
        for &(key, value) in node {
            let Some(color) = mover(key) else { continue };
            let parsed = parse_move(value, self.flipped);
            if matches!(parsed, Ok(Move::Place(_))) {
                place = Place::Move;
            }
            self.study.play(Some(color), parsed)?;
            self.has_begun = true;
        }
        if is_root { Ok(()) } else { self.read_notes(node, place) }
    }

    fn read_notes(&mut self, node: &[(&str, &str)], place: Place) -> Result<()> {
        for &(key, value) in node {
            if mover(key).is_some() || is_file_key(key) {
                continue;
            }
            if is_setup_key(key) {
                ensure!(!self.has_begun, "discs are set up in mid-game");
            } else if key == "C" && place == Place::BetweenMoves {
                self.study.comment_before(value);
            } else if key == "C" {
                self.study.node().add_comment(value);
            } else if MARKS.iter().any(|&(_, its_key, _)| its_key == key) {
                // The value tells how good or bad a move is. Without one, it is the lesser mark.
                let of_key = || MARKS.iter().filter(|&&(_, its_key, _)| its_key == key);
                let exact = of_key().find(|&&(_, _, its_value)| its_value == value.trim());
                if let Some(&(mark, ..)) = exact.or(of_key().next()) {
                    self.study.mark(mark);
                }
            } else if let Some((_, name)) = TAG_KEYS.iter().find(|(its_key, _)| *its_key == key) {
                self.tags.push(Tag::new(name, value));
            } else if key == OTHER_TAG_KEY {
                let (name, value) = value.split_once(':').unwrap_or((value, ""));
                let tag = Tag::new(name, value);
                tag.check_name()?;
                self.tags.push(tag);
            } else if key.is_empty() {
                bail!("the value [{value:.20}] has no key");
            } else if place == Place::Root && !is_node_key(key) {
                self.tags.push(Tag::new(key, value));
            } else {
                let is_flipped = self.flipped && POINT_KEYS.contains(&key);
                let value = if is_flipped { flip_points(key, value) } else { value.to_owned() };
                self.study.node().properties.push(Tag::new(key, &value));
            }
        }
        Ok(())
    }
}

/// What a node's notes are about.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    Move,
    /// The node has a pass, or no move.
    BetweenMoves,
}

fn mover(key: &str) -> Option<Color> {
    match key {
        "B" | "BLACK" => Some(Color::Black),
        "W" | "WHITE" => Some(Color::White),
        _ => None,
    }
}

/// `RE` has room for the margin or the cause. Where there are both, we write the margin as a tag.
fn add_result(tags: &mut Vec<Tag>, result: &str) {
    let ending = |text| Ending::read(text).ok().flatten();
    let stated = ending(result);
    let with_margin = tags::find(tags, "Result").and_then(ending);
    let cause = stated.and_then(|stated| stated.cause);
    if cause.is_none() || stated.map(|it| it.winner) != with_margin.map(|it| it.winner) {
        tags.insert(0, Tag::new("Result", result));
    } else if tags::cause(tags).is_none() {
        tags.extend(cause.map(|cause| Tag::new("Termination", cause.termination())));
    }
}

/// The start, and whether the file counts its rows from the bottom.
fn read_start(game: &Properties) -> Result<(Position, bool)> {
    let first_move = game.all().find_map(|(key, value)| Some((mover(key)?, value)));
    let mover = match game.get("PL") {
        Some(color) => color.parse()?,
        None => first_move.map_or(Color::Black, |(color, _)| color),
    };
    let is_set_up = game.all().any(|(key, _)| is_setup_key(key));
    let flipped = match first_move {
        // From the standard start, no first move is legal both ways up.
        Some((_, first)) if !is_set_up => {
            let start = Position::new(Board::START.own, Board::START.other, mover);
            parse_move(first, true).is_ok_and(|first| start.play(first).is_ok())
                && parse_move(first, false).is_ok_and(|first| start.play(first).is_err())
        }
        _ => game.get("GM").is_none(),
    };
    let black = setup(game, "AB", flipped)?;
    let white = setup(game, "AW", flipped)?;
    ensure!(black & white == 0, "a square is set up with both colours");
    let untouched = !(black | white | setup(game, "AE", flipped)?);
    let black = black | Board::START.own & untouched;
    let white = white | Board::START.other & untouched;
    Ok((Position::new(black, white, mover), flipped))
}

/// Turns the squares of a mark on the board the right way up. A label's text stays as it is.
fn flip_points(key: &str, value: &str) -> String {
    let flip = |point: &str| match *point.as_bytes() {
        [column, row @ b'a'..=b'h'] => {
            String::from_iter([column, b'h' - row + b'a'].map(char::from))
        }
        _ => point.to_owned(),
    };
    match value.split_once(':') {
        Some((point, label)) if key == "LB" => format!("{}:{label}", flip(point)),
        Some((from, to)) => format!("{}:{}", flip(from), flip(to)),
        None => flip(value),
    }
}

fn parse_move(text: &str, flipped: bool) -> Result<Move> {
    let text = narrowed(text);
    let text = text.trim();
    let mut letters = text.bytes().map(|letter| letter.to_ascii_lowercase());
    match (letters.next(), letters.next(), letters.next()) {
        (None, ..) | (Some(b't'), Some(b't'), None) => Ok(Move::Pass),
        (Some(column @ b'a'..=b'h'), Some(row @ b'a'..=b'h'), None) => {
            let row = if flipped { b'h' - row } else { row - b'a' };
            Square::at(column - b'a', row).map(Move::Place).context("no such square")
        }
        _ => Ok(text.parse()?),
    }
}

/// The squares of every `key` property. `aa:cc` is a rectangle.
fn setup(game: &Properties, key: &str, flipped: bool) -> Result<u64> {
    let square = |text| {
        parse_move(text, flipped)?.square().with_context(|| format!("{key} names no square"))
    };
    let between = |a: usize, b: usize, place| (a.min(b)..=a.max(b)).contains(&place);
    let mut set = 0;
    for (_, value) in game.all().filter(|&(found, _)| found == key) {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let from = square(from)?;
        let to = square(to)?;
        let inside = |s: &Square| {
            between(from.row(), to.row(), s.row())
                && between(from.column(), to.column(), s.column())
        };
        set |= squares(u64::MAX).filter(inside).map(Square::bit).sum::<u64>();
    }
    Ok(set)
}
