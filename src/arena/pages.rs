//! What the pages of a comparison, a match and a tournament show.

use super::comparison::Comparison;
use super::sprt::Sprt;
use super::summary::Summary;
use super::tournament::Standings;
use crate::plot::{Interval, Lines, Page, Scale};

/// The most points in a line.
pub const POINTS: usize = 400;
const SIDES: [&str; 2] = ["A", "B"];

pub fn of_comparison(comparison: &Comparison, [a, b]: [String; 2]) -> Page {
    let mut page = Page::new("Two searches compared");
    page.facts(&[("A", a), ("B", b)]);
    let mut nodes = Lines::new("depth", Scale::Logarithmic);
    let midgame = || comparison.depths().filter(|(reach, _)| reach.confidence.is_none());
    for (side, name) in SIDES.into_iter().enumerate() {
        let reached = midgame().filter(|(_, work)| work[side].nodes > 0);
        nodes.add(
            name,
            reached.map(|(reach, work)| [reach.depth.into(), work[side].nodes as f64]).collect(),
        );
    }
    page.lines("Nodes of each midgame iteration", &nodes);

    let mut ratios = Lines::new("depth", Scale::Linear);
    let both = midgame().filter(|(_, [a, b])| a.nodes > 0 && b.nodes > 0);
    ratios.add(
        "",
        both.map(|(reach, [a, b])| [reach.depth.into(), a.nodes as f64 / b.nodes as f64]).collect(),
    );
    ratios.marks.push((1.0, "equal"));
    page.lines("A's nodes over B's", &ratios);

    for (side, name) in SIDES.into_iter().enumerate() {
        let known = comparison
            .depths()
            .filter_map(|(reach, work)| Some((reach.to_string(), work[side].counts?)));
        let rows: Vec<_> = known.collect();
        if !rows.is_empty() {
            page.causes(&format!("{name}'s nodes by depth and cause"), &rows);
        }
    }
    page.table(&comparison.by_depth());
    comparison.by_cause().iter().flatten().for_each(|table| page.table(table));
    page
}

pub fn of_match(summary: &Summary) -> Page {
    let mut page = Page::new("Match");
    add_match(&mut page, summary);
    page
}

pub fn of_difference([first, second]: [&Summary; 2]) -> Page {
    let mut page = Page::new("Two matches");
    page.note(&first.difference(second).to_string());
    for (heading, summary) in [("The first", first), ("The second", second)] {
        page.heading(heading);
        add_match(&mut page, summary);
    }
    page
}

fn add_match(page: &mut Page, summary: &Summary) {
    page.facts(&summary.facts());
    let path = summary.path(POINTS);
    let mut scores = Lines::new("pairs", Scale::Linear);
    // The first intervals are so wide that they would flatten the rest.
    let settled = &path[path.len() / 20..];
    scores.add("", settled.iter().map(|moment| [moment.pairs, moment.score]).collect());
    scores.band = settled.iter().map(|moment| (moment.pairs, moment.interval)).collect();
    scores.marks.push((0.5, "level"));
    page.lines(&format!("A's score, with its {}% interval", summary.percent()), &scores);

    let mut ratios = Lines::new("pairs", Scale::Linear);
    ratios.add("", path.iter().filter_map(|moment| Some([moment.pairs, moment.ratio?])).collect());
    ratios.marks = vec![(Sprt::threshold(), "passed"), (-Sprt::threshold(), "failed")];
    page.lines("The sequential test's log-likelihood ratio", &ratios);

    let mut times = Lines::new("the player's move after the opening", Scale::Linear);
    for (side, name) in SIDES.into_iter().enumerate() {
        let numbered = summary.seconds_by_move(side).zip(1..);
        times.add(name, numbered.map(|(seconds, number)| [f64::from(number), seconds]).collect());
    }
    page.lines("Mean seconds for a move", &times);
}

pub fn of_tournament(standings: &Standings) -> Page {
    let mut page = Page::new("Tournament");
    page.note(&standings.note());
    let rated = standings.ranking().into_iter().filter_map(|(player, rating)| {
        let name = standings.name(player).to_owned();
        rating.map(|rating| Interval { name, value: rating.elo, ends: rating.interval })
    });
    let caption = format!("Elo, with {}% intervals", standings.percent());
    page.intervals(&caption, &rated.collect::<Vec<_>>());
    standings.tables().iter().for_each(|table| page.table(table));
    page
}
