//! When every move at the root must get a value, no line depends on another. So each is a task.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::split_point::{Purpose, Task};
use crate::games::othello::Square;
use crate::pvs::INFINITY;
use crate::pvs::eval::EvalKernels;
use crate::pvs::move_list::{Candidate, MoveList};
use crate::pvs::principal::Variation;
use crate::pvs::root_line::{FoundLine, LineRequest};
use crate::pvs::scout::Best;
use crate::pvs::searcher::{Node, Searched, Searcher};

/// By the square of their move, the requests and the lines that have been found for them.
pub struct RootLines(HashMap<Square, (LineRequest, OnceLock<FoundLine>)>);

impl<K: EvalKernels> Searcher<'_, K> {
    /// Gives a line for each of the `requests`, in their order. Each allows one square.
    pub fn search_lines(
        &mut self,
        root: &Node,
        depth: u32,
        requests: &[LineRequest],
    ) -> Searched<Vec<FoundLine>> {
        if !self.is_worth_sharing(root, depth) {
            let search =
                |&request| self.search_line(root, depth, request, &mut Variation::default());
            return requests.iter().map(search).collect();
        }

        let mut list = MoveList::new();
        let mut lines = HashMap::new();
        for (&request, rank) in requests.iter().zip(0..) {
            let square = Square::first(request.allowed);
            list.push(Candidate {
                priority: -rank,
                ..Candidate::new(self.cpu, root.board, square)
            });
            lines.insert(square, (request, OnceLock::new()));
        }
        let lines = Arc::new(RootLines(lines));
        // No value reaches this beta, so every move is searched.
        let task = self.task(root, depth, INFINITY, Purpose::Lines(lines.clone()));
        self.share(task, &mut list, Best::NONE)?;
        let found =
            |request: &LineRequest| lines.0[&Square::first(request.allowed)].1.get().cloned();
        Ok(requests.iter().filter_map(found).collect())
    }

    /// Searches the line that begins on `square`, and gives its value.
    pub(super) fn run_line(
        &mut self,
        task: &Task,
        lines: &RootLines,
        square: Square,
    ) -> Searched<i32> {
        let (request, slot) = &lines.0[&square];
        let found =
            self.search_line(&task.node, task.depth, *request, &mut Variation::default())?;
        Ok(slot.get_or_init(|| found).line.score.value())
    }
}
