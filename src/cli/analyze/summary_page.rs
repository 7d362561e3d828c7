//! The page of `analyze --summary --html`.

use std::cmp::Reverse;

use crate::plot::{Lines, Page, Scale};
use crate::review::players::{Player, Players};
use crate::review::weaknesses::{PHASES, RepeatedMistake, Trend};
use crate::text::TextTable;

/// Only so many of the players with the most games get a plot. `--player` chooses others.
const PLOTTED_PLAYERS: usize = 12;
const LISTED_MISTAKES: usize = 20;

pub fn html(players: &Players) -> String {
    let mut page = Page::new("Discs lost by player");
    let mut plotted: Vec<&Player> = players.all().collect();
    plotted.sort_by_key(|player| Reverse(player.games));
    for player in plotted.iter().take(PLOTTED_PLAYERS) {
        page.heading(&player.name);
        add_trend(&mut page, &player.weaknesses.trend());
        add_repeated_mistakes(&mut page, &player.weaknesses.repeated());
    }
    page.heading("All players");
    page.table(&players.table());
    page.html()
}

fn add_trend(page: &mut Page, trend: &Trend) {
    let mut lines = Lines::new("game", Scale::Linear);
    for (phase, name) in PHASES.into_iter().enumerate() {
        let numbered = trend.points.iter().zip(1..);
        let points =
            numbered.filter_map(|(point, game)| Some([f64::from(game), point.losses[phase]?]));
        lines.add(name, points.collect());
    }
    let mut caption = "Discs lost a game".to_owned();
    if trend.window > 1 {
        caption += &format!(", as the mean of the last {}", trend.window);
    }
    let mut dates = trend.points.iter().map(|point| point.date.trim_end_matches(['?', '.']));
    if let (Some(first), Some(last)) = (dates.find(|date| !date.is_empty()), dates.next_back()) {
        caption += &format!(", from {first} to {last}");
    }
    page.lines(&caption, &lines);
}

fn add_repeated_mistakes(page: &mut Page, mistakes: &[RepeatedMistake]) {
    if mistakes.is_empty() {
        return page.note("No position went wrong more than once.");
    }
    let headings = ["Went wrong after", "Times", "Played", "Best", "Discs lost in all"];
    let mut table = TextTable::new(headings).naming(0).naming(2).naming(3);
    for mistake in mistakes.iter().take(LISTED_MISTAKES) {
        table.push([
            mistake.position.clone(),
            mistake.times.to_string(),
            mistake.played.join(", "),
            mistake.best.clone(),
            format!("{:.1}", mistake.loss),
        ]);
    }
    page.table(&table);
}
