//! A review as text and as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Review, Standing, Verdict};
use crate::games::othello::{Color, Move, names};
use crate::search::{DISC, Limits};
use crate::text::printable;

const COLORS: [Color; 2] = [Color::Black, Color::White];
/// How much of a line the text shows.
const LINE_MOVES: usize = 10;

pub fn discs(value: i32) -> f64 {
    f64::from(value) / f64::from(DISC)
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json(self).serialize(serializer)
    }
}

fn side(color: Color) -> String {
    color.to_string().to_ascii_lowercase()
}

fn names(line: &[Move]) -> Vec<String> {
    line.iter().map(Move::to_string).collect()
}

fn limits(limits: Limits) -> String {
    let parts = [
        limits.depth.map(|depth| format!("depth {depth}")),
        limits.nodes.map(|nodes| format!("{nodes} nodes")),
        limits.time.map(|time| format!("{} ms", time.maximum.as_millis())),
        (limits.endgame > 0).then(|| format!("exact from {} empty squares", limits.endgame)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn json(review: &Review) -> Value {
    let verdict = |verdict: &Verdict| {
        json!({
            "number": verdict.number,
            "player": side(verdict.before.mover),
            "move": verdict.played.to_string(),
            "value": discs(verdict.value.value()),
            "best": verdict.best.to_string(),
            "loss": discs(verdict.loss),
            "exact": verdict.value.is_exact(),
            "proved": verdict.is_proved(),
            "change": verdict.change().map(|(from, to)| [from.name(), to.name()]),
            "pv": names(&verdict.line),
            "refutation": names(&verdict.refutation),
        })
    };
    let [black, white] = COLORS.map(|color| {
        json!({
            "name": review.record.players[color as usize],
            "loss": discs(review.total_loss(color)),
            "worst": review.worst_moves(color).iter().map(|verdict| verdict.number).collect::<Vec<_>>(),
        })
    });
    json!({
        "game": review.record.number,
        "event": review.record.event,
        "date": review.record.date,
        "black": black,
        "white": white,
        "result": review.record.result(),
        "winner": review.record.winner().map(side),
        "cause": review.record.ending().and_then(|ending| ending.cause).map(|cause| cause.name()),
        "limits": limits(review.limits),
        "opening": names::of_game(&review.record.history),
        "turning_point": review.turning_point().map(|verdict| verdict.number),
        "moves": review.verdicts.iter().map(verdict).collect::<Vec<_>>(),
    })
}

pub fn text(review: &Review) -> String {
    let [black, white] = COLORS.map(|color| match review.record.players[color as usize].as_str() {
        "" => color.to_string(),
        name => format!("{} ({color})", printable(name)),
    });
    let result = review.record.ending().map_or("unfinished".into(), |ending| match ending.winner {
        None => "drawn".into(),
        Some(_) => ending.text(),
    });
    let mut text = format!("Game {}: {black} against {white}, {result}\n", review.record.number);
    text.extend(names::of_game(&review.record.history).map(|name| format!("Opening: {name}\n")));
    text += &story(review);
    text += "  move            value  best    loss\n";
    for Verdict { number, before, played, value, best, loss, .. } in &review.verdicts {
        text += &format!("{number:4} {} {played} {value:>9}", before.mover);
        if *loss > 0 {
            text += &format!("  {best:4} {:7.2}", discs(*loss));
        }
        text.push('\n');
    }
    for (color, name) in COLORS.into_iter().zip([black, white]) {
        let describe = |v: &&Verdict| {
            format!("{}. {} ({:.2}; best {})", v.number, v.played, discs(v.loss), v.best)
        };
        let worst: Vec<String> = review.worst_moves(color).iter().map(describe).collect();
        let worst =
            if worst.is_empty() { String::new() } else { format!("; worst: {}", worst.join(", ")) };
        text += &format!("{name} lost {:.2} discs{worst}\n", discs(review.total_loss(color)));
    }
    text
}

/// The turning point, and then each change between win, draw and loss.
fn story(review: &Review) -> String {
    let Some(turn) = review.turning_point() else {
        return format!("No move gave away a win or a draw ({}).\n", limits(review.limits));
    };
    let start = |line: &[Move]| names(&line[..line.len().min(LINE_MOVES)]).join(" ");
    let mut text = format!("Turning point: {}\n", change(turn));
    text += &format!("  best, {}: {}\n", turn.best_value, start(&turn.line));
    text += &format!("  played, {}: {} {}\n", turn.value, turn.played, start(&turn.refutation));
    text += &format!("Changes of result ({}):\n", limits(review.limits));
    for verdict in review.verdicts.iter().filter(|verdict| verdict.change().is_some()) {
        text += &format!("  {}\n", change(verdict));
    }
    text
}

fn change(verdict: &Verdict) -> String {
    let Verdict { number, before, played, best, best_value, value, .. } = verdict;
    let [from, to] = [best_value, value].map(|&score| Standing::of(score).name());
    let certainty = if verdict.is_proved() { "proved" } else { "estimated" };
    format!(
        "{number}. {} {played} turns a {from} into a {to} ({certainty}); best {best}",
        before.mover
    )
}
