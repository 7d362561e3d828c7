//! Joining two versions of one study, which were changed on different devices.
//!
//! Nothing that either has is lost. So a move that was deleted from only one of them comes back.

use super::study::{Study, StudyNode};

/// Whether these are versions of one study. Two games that went different ways are not.
pub fn is_same(one: &Study, other: &Study, have_one_name: bool) -> bool {
    let games_agree = match (&one.played, &other.played) {
        (Some(one), Some(other)) => one.starts_with(other) || other.starts_with(one),
        (None, None) => true,
        _ => false,
    };
    // A study that was begun on the board knows when. Any other goes by its name or its game.
    let is_same_game = one.played.is_some() && one.played == other.played;
    let has_same_origin = one.created.is_some() || have_one_name || is_same_game;
    games_agree
        && has_same_origin
        && one.created == other.created
        && one.start == other.start
        && one.players == other.players
}

/// The version whose game has gone further decides the main line, the clocks and the result.
pub fn merged(own: &Study, other: &Study) -> Study {
    let progress = |study: &Study| (study.played.as_ref().map(String::len), study.ending.is_some());
    let (leading, trailing) =
        if progress(other) > progress(own) { (other, own) } else { (own, other) };
    let mut study = leading.clone();
    for (line, node) in &trailing.nodes {
        add_node(study.nodes.entry(line.clone()).or_default(), node);
    }
    for tag in &trailing.tags {
        if study.tag(&tag.name).is_empty() {
            study.tags.push(tag.clone());
        }
    }
    for review in &trailing.reviews {
        if !study.reviews.iter().any(|known| known.line.starts_with(&review.line)) {
            study.reviews.push(review.clone());
        }
    }
    study
}

/// Adds the moves and notes that `node` lacks.
pub fn add_node(node: &mut StudyNode, other: &StudyNode) {
    add_missing(&mut node.moves, &other.moves);
    add_missing(&mut node.properties, &other.properties);
    add_text(&mut node.comment, &other.comment);
    add_text(&mut node.comment_before, &other.comment_before);
    add_text(&mut node.review, &other.review);
    node.mark = node.mark.or(other.mark);
}

fn add_missing<T: Clone + PartialEq>(items: &mut Vec<T>, others: &[T]) {
    for other in others {
        if !items.contains(other) {
            items.push(other.clone());
        }
    }
}

/// Keeps the longer text if it has the whole of the shorter, and otherwise both.
fn add_text(text: &mut String, other: &str) {
    if other.contains(text.as_str()) {
        other.clone_into(text);
    } else if !text.contains(other) {
        *text = format!("{text}\n{other}");
    }
}
