//! Reviews as one HTML page that needs nothing else.

use super::{Review, report};

/// The games go in as JSON, and the page's script puts their text only into text nodes.
#[derive(Default)]
pub struct Page {
    /// JSON objects.
    games: Vec<String>,
}

impl Page {
    pub fn add(&mut self, review: &Review) {
        let positions = review.verdicts.iter().map(|verdict| verdict.before);
        let mut game = report::json(review);
        game["boards"] = positions
            .chain([review.record.history.current()])
            .map(|at| at.cells('X', 'O', '-'))
            .collect();
        // Without a `<`, nothing can end the script element or open a comment in it.
        self.games.push(crate::text::json(&game).replace('<', r"\u003c"));
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub fn html(&self) -> String {
        // The games go in last, so that no name can pass for a placeholder.
        include_str!("page.html")
            .replace("/*STYLE*/", include_str!("page.css"))
            .replace("/*SCRIPT*/", include_str!("page.js"))
            .replace("/*GAMES*/", &self.games.join(",\n"))
    }
}
