//! Reviews as one HTML page that needs nothing else.

use serde::Serialize;

use super::{Review, Verdict, report};
use crate::games::othello::Move;

/// A legal square, its value in discs, and whether that is exact.
type Choice = (String, f64, bool);

/// What the page's script is given of one game.
#[derive(Serialize)]
struct PageGame<'a> {
    #[serde(flatten)]
    review: &'a Review,
    /// The position before each move, and the last one.
    boards: Vec<String>,
    /// The choices before each move.
    choices: Vec<Vec<Choice>>,
}

/// The games go in as JSON, and the page's script puts their text only into text nodes.
#[derive(Default)]
pub struct Page {
    /// JSON objects.
    games: Vec<String>,
}

impl Page {
    pub fn add(&mut self, review: &Review) {
        let positions = review.verdicts.iter().map(|verdict| verdict.before);
        let positions = positions.chain([review.record.history.current()]);
        let game = PageGame {
            review,
            boards: positions.map(|position| position.to_string()).collect(),
            choices: review.verdicts.iter().map(choices).collect(),
        };
        // Without a `<`, nothing can end the script element or open a comment in it.
        self.games.push(crate::text::json(&game).replace('<', r"\u003c"));
    }

    pub fn html(&self) -> String {
        let modules =
            [include_str!("rules.js"), include_str!("drawing.js"), include_str!("review.js")];
        // The games go in last, so that no name can pass for a placeholder.
        include_str!("index.html")
            .replace("/*STYLE*/", concat!(include_str!("drawing.css"), include_str!("review.css")))
            .replace("/*SCRIPT*/", &joined(&modules))
            .replace("/*GAMES*/", &self.games.join(",\n"))
    }
}

/// The modules as one script, since a single file cannot import.
fn joined(modules: &[&str]) -> String {
    let mut script = String::new();
    let mut is_in_import = false;
    for line in modules.iter().flat_map(|module| module.lines()) {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.ends_with(';');
        } else {
            script.extend([line.trim_start_matches("export "), "\n"]);
        }
    }
    script
}

/// Each legal square with its value and whether that is exact. The quick values give way to the
/// verdict's, and none is above the best.
fn choices(verdict: &Verdict) -> Vec<Choice> {
    let best = verdict.best_value.value();
    let reached = |square| verdict.before.board.play(square).canonical();
    let choice = |&(square, quick)| {
        let is_like = |other: Move| other.square().map(reached) == Some(reached(square));
        let known = [(verdict.played, verdict.value), (verdict.best, verdict.best_value)];
        let score = known.iter().find(|&&(other, _)| is_like(other)).map_or(quick, |found| found.1);
        let is_exact = score.is_exact() && score.value() <= best;
        (square.to_string(), report::discs(score.value().min(best)), is_exact)
    };
    verdict.choices.iter().map(choice).collect()
}
