//! Writes a review into a study, beside a person's own notes.
//!
//! All that a review adds can be told from the rest, so the next review replaces it. Its words are
//! in each node's `review`. A mark that it gave is repeated at the start of those words, and a line
//! that it added has words at both ends.

use super::report::{describe_limits, discs};
use super::{Review, Verdict};
use crate::games::othello::{Color, Move};
use crate::records::{Mark, Node, Study};
use crate::search::{DISC, Score};

/// The most moves of the best line that are added as a variation.
const LINE_MOVES: usize = 12;
/// The words at the first move of such a variation.
const LINE_START: &str = "The best move.";
/// The start of the words at its last move.
const LINE_END: &str = "Best play gives";

/// `review` must be of the study's main line. Any earlier review is taken out first.
pub fn annotate(study: &mut Study, review: &Review) {
    remove_review(&mut study.root);
    study.root.review = summary(review);
    let mut parent = &mut study.root;
    for verdict in &review.verdicts {
        let Some(node) = parent.children.first_mut() else { return };
        if node.played != Some(verdict.played) {
            return;
        }
        let mark = mark_for(review, verdict);
        if mark.is_some() || verdict.loss >= DISC {
            node.review = describe(review, verdict);
        }
        if let Some(mark) = mark {
            if node.mark.is_none() {
                node.mark = Some(mark);
                node.review.insert_str(0, &format!("{mark} "));
            }
            // A person's own variation with the best move is left as it is.
            if parent.children.iter().all(|child| child.played != Some(verdict.best)) {
                parent.children.extend(best_line(verdict));
            }
        }
        parent = &mut parent.children[0];
    }
}

/// Only the moves that the review has looked at twice get a mark.
fn mark_for(review: &Review, verdict: &Verdict) -> Option<Mark> {
    if verdict.change().is_some() {
        return Some(Mark::Blunder);
    }
    review.worst_moves(verdict.before.mover).contains(&verdict).then_some(Mark::Mistake)
}

fn summary(review: &Review) -> String {
    let [black, white] = [Color::Black, Color::White].map(|color| discs(review.total_loss(color)));
    format!(
        "Black lost {black:.2} discs and White {white:.2} ({}).",
        describe_limits(review.limits)
    )
}

fn describe(review: &Review, verdict: &Verdict) -> String {
    let mut text = String::new();
    if review.turning_point() == Some(verdict) {
        text += "The turning point. ";
    }
    if let Some((from, to)) = verdict.change() {
        text += &format!("Turns a {} into a {}. ", from.name(), to.name());
    }
    let certainty = if verdict.is_proved() { "proved" } else { "estimated" };
    text + &format!(
        "Loses {:.2} discs against {} ({certainty}).",
        discs(verdict.loss),
        verdict.best
    )
}

fn best_line(verdict: &Verdict) -> Option<Node> {
    let placed = verdict.line.iter().filter(|&&played| played != Move::Pass);
    let mut nodes: Vec<Node> = placed.take(LINE_MOVES).map(|&played| Node::new(played)).collect();
    let mut line = nodes.pop()?;
    line.review = format!("{LINE_END} {} {}.", verdict.before.mover, margin(verdict.best_value));
    while let Some(mut earlier) = nodes.pop() {
        earlier.children.push(line);
        line = earlier;
    }
    line.review = format!("{LINE_START} {}", line.review).trim_end().to_owned();
    Some(line)
}

fn margin(score: Score) -> String {
    match score {
        Score::Exact { discs } => format!("{discs:+}"),
        other => format!("about {:+.2}", discs(other.value())),
    }
}

fn remove_review(node: &mut Node) {
    if node.mark.is_some_and(|mark| node.review.starts_with(&format!("{mark} "))) {
        node.mark = None;
    }
    node.review.clear();
    let variations = node.children.split_off(node.children.len().min(1));
    node.children.extend(variations.into_iter().filter(|line| !is_untouched_best_line(line)));
    node.children.iter_mut().for_each(remove_review);
}

/// Whether a review added this line, and nobody has written in it or played on from it since.
fn is_untouched_best_line(line: &Node) -> bool {
    let is_untouched = |node: &Node| {
        let has_comment = !node.comment.is_empty() || !node.comment_before.is_empty();
        !has_comment
            && node.mark.is_none()
            && node.properties.is_empty()
            && node.children.len() <= 1
    };
    line.review.starts_with(LINE_START)
        && line.main_line().all(is_untouched)
        && line.main_line().last().is_some_and(|last| last.review.contains(LINE_END))
}
