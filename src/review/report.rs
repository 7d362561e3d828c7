//! A review as JSON and as text.

use serde::{Serialize, Serializer};

use super::verdict::{Review, Standing, Verdict};
use crate::games::Game;
use crate::games::othello::{Color, Move, names};
use crate::search::{DISC, Limits};
use crate::text::printable;

const COLORS: [Color; 2] = [Color::Black, Color::White];
/// How many moves of a line the text shows.
const LINE_MOVES: usize = 10;

/// Turns hundredths of a disc into discs.
pub fn discs(value: i32) -> f64 {
    f64::from(value) / f64::from(DISC)
}

/// A colour as JSON has it.
pub fn color_name(color: Color) -> &'static str {
    match color {
        Color::Black => "black",
        Color::White => "white",
    }
}

/// The object of `reluca analyze --json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewReport {
    /// The game's number in its files.
    #[cfg_attr(test, ts(type = "number"))]
    pub game: u64,
    pub event: String,
    pub date: String,
    pub black: PlayerReport,
    pub white: PlayerReport,
    /// Black's margin.
    pub result: Option<i32>,
    #[cfg_attr(test, ts(type = r#""black" | "white" | null"#))]
    pub winner: Option<&'static str>,
    /// Why the game ended early.
    pub cause: Option<&'static str>,
    /// How the game was searched, in words.
    pub limits: String,
    pub opening: Option<&'static str>,
    /// The moves, after the start if that is not the usual one.
    pub transcript: String,
    /// The `number` of the last move that gave away a win or a draw.
    pub turning_point: Option<u32>,
    pub moves: Vec<MoveReport>,
}

/// How one player did in a reviewed game.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayerReport {
    pub name: String,
    /// The discs lost by all of the player's moves.
    pub loss: f64,
    /// The `number` of each of the worst moves, worst first.
    pub worst: Vec<u32>,
}

/// The verdict on one move. Values are in discs, for its player.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveReport {
    /// Counts discs played, from 1.
    pub number: u32,
    #[cfg_attr(test, ts(type = r#""black" | "white""#))]
    pub player: &'static str,
    #[serde(rename = "move")]
    pub played: String,
    pub value: f64,
    pub best: String,
    pub loss: f64,
    /// Whether `value` is exact.
    pub exact: bool,
    /// Whether `loss` is exact too.
    pub proved: bool,
    /// Where the player stood before the move and after it, if those differ.
    pub change: Option<(Standing, Standing)>,
    /// The best play, from `best` on.
    pub pv: Vec<String>,
    /// The best play after the move.
    pub refutation: Vec<String>,
}

impl From<&Review> for ReviewReport {
    fn from(review: &Review) -> Self {
        let record = &review.record;
        let player = |color| PlayerReport {
            name: record.players[color as usize].clone(),
            loss: discs(review.total_loss(color)),
            worst: review.worst_moves(color).iter().map(|verdict| verdict.number).collect(),
        };
        Self {
            game: record.number,
            event: record.event.clone(),
            date: record.date.clone(),
            black: player(Color::Black),
            white: player(Color::White),
            result: record.result(),
            winner: record.winner().map(color_name),
            cause: record.ending().and_then(|ending| ending.cause).map(|cause| cause.name()),
            limits: describe_limits(review.limits),
            opening: names::of_game(&record.history),
            transcript: record.history.notation(),
            turning_point: review.turning_point().map(|verdict| verdict.number),
            moves: review.verdicts.iter().map(MoveReport::from).collect(),
        }
    }
}

impl From<&Verdict> for MoveReport {
    fn from(verdict: &Verdict) -> Self {
        Self {
            number: verdict.number,
            player: color_name(verdict.before.mover),
            played: verdict.played.to_string(),
            value: discs(verdict.value.value()),
            best: verdict.best.to_string(),
            loss: discs(verdict.loss),
            exact: verdict.value.is_exact(),
            proved: verdict.is_proved(),
            change: verdict.change(),
            pv: move_names(&verdict.line),
            refutation: move_names(&verdict.refutation),
        }
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ReviewReport::from(self).serialize(serializer)
    }
}

fn move_names(line: &[Move]) -> Vec<String> {
    line.iter().map(Move::to_string).collect()
}

pub(super) fn describe_limits(limits: Limits) -> String {
    let mut parts = Vec::new();
    parts.extend(limits.depth.map(|depth| format!("depth {depth}")));
    parts.extend(limits.nodes.map(|nodes| format!("{nodes} nodes")));
    parts.extend(limits.time.map(|time| format!("{} ms", time.maximum.as_millis())));
    if limits.endgame > 0 {
        parts.push(format!("exact from {} empty squares", limits.endgame));
    }
    parts.join(", ")
}

/// The review as `reluca analyze` prints it.
pub fn text(review: &Review) -> String {
    let mut text = heading(review);
    text += &changes_of_result(review);
    text += "  move            value  best    loss\n";
    for Verdict { number, before, played, value, best, loss, .. } in &review.verdicts {
        text += &format!("{number:4} {} {played} {value:>9}", before.mover);
        if *loss > 0 {
            text += &format!("  {best:4} {:7.2}", discs(*loss));
        }
        text.push('\n');
    }
    text.extend(COLORS.map(|color| losses(review, color)));
    text
}

fn player_name(review: &Review, color: Color) -> String {
    match review.record.players[color as usize].as_str() {
        "" => color.to_string(),
        name => format!("{} ({color})", printable(name)),
    }
}

/// The players, the result and the opening.
fn heading(review: &Review) -> String {
    let record = &review.record;
    let [black, white] = COLORS.map(|color| player_name(review, color));
    let result = match record.ending() {
        None => "unfinished".into(),
        Some(ending) if ending.winner.is_none() => "drawn".into(),
        Some(ending) => ending.text(),
    };
    let mut text = format!("Game {}: {black} against {white}, {result}\n", record.number);
    if let Some(name) = names::of_game(&record.history) {
        text += &format!("Opening: {name}\n");
    }
    text
}

/// The turning point, and then each change between win, draw and loss.
fn changes_of_result(review: &Review) -> String {
    let limits = describe_limits(review.limits);
    let Some(turn) = review.turning_point() else {
        return format!("No move gave away a win or a draw ({limits}).\n");
    };
    let start = |line: &[Move]| move_names(&line[..line.len().min(LINE_MOVES)]).join(" ");
    let mut text = format!("Turning point: {}\n", describe_change(turn));
    text += &format!("  best, {}: {}\n", turn.best_value, start(&turn.line));
    text += &format!("  played, {}: {} {}\n", turn.value, turn.played, start(&turn.refutation));
    text += &format!("Changes of result ({limits}):\n");
    for verdict in review.verdicts.iter().filter(|verdict| verdict.change().is_some()) {
        text += &format!("  {}\n", describe_change(verdict));
    }
    text
}

fn describe_change(verdict: &Verdict) -> String {
    let Verdict { number, before, played, best, .. } = verdict;
    let from = Standing::of(verdict.best_value).name();
    let to = Standing::of(verdict.value).name();
    let certainty = if verdict.is_proved() { "proved" } else { "estimated" };
    format!(
        "{number}. {} {played} turns a {from} into a {to} ({certainty}); best {best}",
        before.mover
    )
}

/// One player's total loss and worst moves.
fn losses(review: &Review, color: Color) -> String {
    let describe = |Verdict { number, played, loss, best, .. }: &Verdict| {
        format!("{number}. {played} ({:.2}; best {best})", discs(*loss))
    };
    let worst: Vec<String> = review.worst_moves(color).into_iter().map(describe).collect();
    let name = player_name(review, color);
    let mut text = format!("{name} lost {:.2} discs", discs(review.total_loss(color)));
    if !worst.is_empty() {
        text += &format!("; worst: {}", worst.join(", "));
    }
    text + "\n"
}
