//! A review as text and as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Review, Verdict};
use crate::games::othello::Color;
use crate::search::DISC;
use crate::text::printable;

const COLORS: [Color; 2] = [Color::Black, Color::White];

fn discs(value: i32) -> f64 {
    f64::from(value) / f64::from(DISC)
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json(self).serialize(serializer)
    }
}

pub fn json(review: &Review) -> Value {
    let verdict = |verdict: &Verdict| {
        json!({
            "number": verdict.number,
            "player": verdict.before.mover.to_string().to_ascii_lowercase(),
            "move": verdict.played.to_string(),
            "value": discs(verdict.value.value()),
            "best": verdict.best.to_string(),
            "loss": discs(verdict.loss),
            "exact": verdict.value.is_exact(),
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
        "moves": review.verdicts.iter().map(verdict).collect::<Vec<_>>(),
    })
}

pub fn text(review: &Review) -> String {
    let [black, white] = COLORS.map(|color| match review.record.players[color as usize].as_str() {
        "" => color.to_string(),
        name => format!("{} ({color})", printable(name)),
    });
    let result = review.record.result().map_or("unfinished".into(), |margin| match margin {
        0 => "drawn".into(),
        _ => Color::result_text(margin),
    });
    let mut text = format!("Game {}: {black} against {white}, {result}\n", review.record.number);
    text += "  move            value  best    loss\n";
    for Verdict { number, before, played, value, best, loss } in &review.verdicts {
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
        let worst = if worst.is_empty() {
            String::new()
        } else {
            format!("; most with {}", worst.join(", "))
        };
        text += &format!("{name} lost {:.2} discs{worst}\n", discs(review.total_loss(color)));
    }
    text
}
