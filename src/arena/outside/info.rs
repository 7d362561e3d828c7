//! What an outside engine tells of its search while it thinks.

use std::time::Duration;

use crate::arena::contestant::SearchInfo;

/// An `info` line of UGI that reports a depth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: u32,
    pub confidence: Option<u32>,
    /// The nodes of the whole search so far.
    pub total: Option<u64>,
    pub value: Option<i32>,
    pub time: Option<Duration>,
    pub best: Option<String>,
}

impl Info {
    /// Takes our own wording, and UCI's, in which `nodes` is the total and the value follows `cp`.
    pub fn read(line: &str) -> Option<Self> {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|&word| word != "string").collect();
        let after = |key: &str| words.iter().skip_while(|&&word| word != key).nth(1).copied();
        let number = |key: &str| after(key)?.parse::<u64>().ok();
        let is_partial =
            ["currmove", "lowerbound", "upperbound"].iter().any(|it| words.contains(it))
                || (words.contains(&"multipv")
                    && (number("multipv") != Some(1) || after("nodes").is_none()));
        if words.first() != Some(&"info") || is_partial {
            return None;
        }
        Some(Self {
            depth: after("depth")?.parse().ok()?,
            confidence: after("confidence").and_then(|percent| percent.parse().ok()),
            total: number("total").or(number("nodes")),
            value: after("value").or(after("cp")).and_then(|value| value.parse().ok()),
            time: number("time").map(Duration::from_millis),
            best: after("pv").map(str::to_ascii_lowercase),
        })
    }

    pub fn search_info(&self) -> SearchInfo {
        SearchInfo { value: self.value, depth: Some(self.depth), nodes: self.total }
    }
}

/// Reads the lines before NBoard's answer, and the answer itself: `MOVE/DISCS/SECONDS`.
pub fn nboard_search_info(lines: &[String], answer: &str) -> SearchInfo {
    let nodes = lines.iter().rev().find_map(|line| line.strip_prefix("nodestats "));
    let discs = answer.split(['/', ' ']).nth(1).and_then(|discs| discs.parse::<f64>().ok());
    SearchInfo {
        value: discs.filter(|discs| discs.is_finite()).map(|discs| (100.0 * discs).round() as i32),
        depth: None,
        nodes: nodes.and_then(|rest| rest.split_whitespace().next()?.parse().ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_wordings_give_the_total_and_partial_lines_give_nothing() {
        let ours = Info::read("info depth 3 nodes 20 total 35 value -120 time 2 pv f5 d6");
        let uci = Info::read("info depth 3 multipv 1 score cp -120 nodes 35 time 2 pv F5");
        assert!(ours == uci && ours.is_some_and(|info| info.total == Some(35)));
        for partial in [
            "info string depth 3",
            "info depth 3 currmove f5",
            "info multipv 1 depth 3 value 1 pv f5",
            "info depth 3 multipv 2 nodes 9",
            "info nodes 5",
        ] {
            assert_eq!(Info::read(partial), None, "{partial}");
        }
    }

    #[test]
    fn nboard_tells_the_value_and_the_nodes() {
        let search_info = nboard_search_info(&["nodestats 1234 0.01".into()], "F5/-1.25/0.01");
        assert_eq!(search_info, SearchInfo { value: Some(-125), depth: None, nodes: Some(1234) });
    }
}
