//! The `info` lines that tell of a search's progress.

use std::fmt::Display;

use crate::search::{Bound, Iteration, Score, TreeFacts};

pub fn info_line<M: Display>(iteration: &Iteration<M>) -> String {
    let so_far = &iteration.so_far;
    let best = &so_far.lines[0];
    let mut line = format!(
        "info depth {} nodes {} total {} {}",
        so_far.reach.depth,
        iteration.nodes,
        so_far.nodes,
        value_words(best.score)
    );
    if let Some(percent) = so_far.reach.confidence {
        line += &format!(" confidence {percent}");
    }
    if let Some(TreeFacts { visits, inherited, mean_depth, overruled }) = so_far.tree {
        // It is rounded as in the log.
        let mean_depth = (mean_depth * 100.0).round() / 100.0;
        line += &format!(" visits {visits} inherited {inherited} meandepth {mean_depth:.2}");
        line += &format!(" overruled {}", u8::from(overruled));
    }
    line + &format!(" time {} pv {}", so_far.elapsed.as_millis(), best.names().join(" "))
}

/// One line for each ranked move. They do not begin `info depth`, since they count no nodes.
pub fn multipv_lines<M: Display>(iteration: &Iteration<M>) -> impl Iterator<Item = String> {
    iteration.so_far.lines.iter().zip(1..).map(|(line, rank)| {
        let depth = iteration.so_far.reach.depth;
        let value = value_words(line.score);
        format!("info multipv {rank} depth {depth} {value} pv {}", line.names().join(" "))
    })
}

fn value_words(score: Score) -> String {
    let bound = match score.bound() {
        Some(Bound::Lower) => " bound lower",
        Some(Bound::Upper) => " bound upper",
        None => "",
    };
    format!("value {}{bound}", score.value())
}
