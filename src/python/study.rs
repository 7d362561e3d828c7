//! A game's variations and notes, to be walked from Python.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::games::Position;
use crate::games::othello;
use crate::records;

/// A game with its variations, comments, marks and tags: from `Game.study()`.
#[pyclass(frozen, module = "reluca")]
pub struct Study(pub Arc<records::Study>);

#[pymethods]
impl Study {
    /// What is known of the game, by PGN's names, such as "Black" and "Result".
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let tags = PyDict::new(py);
        for tag in &self.0.tags {
            if !tags.contains(&tag.name)? {
                tags.set_item(&tag.name, &tag.value)?;
            }
        }
        Ok(tags)
    }

    /// The node of the start, which has no move.
    #[getter]
    fn root(&self) -> Node {
        Node { study: self.0.clone(), path: Vec::new(), position: self.0.start }
    }

    /// Every node: the root, the main line to its end, and then the variations, the latest first.
    fn walk(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        let mut waiting = vec![self.root()];
        while let Some(node) = waiting.pop() {
            waiting.extend(node.children().into_iter().rev());
            nodes.push(node);
        }
        nodes
    }

    fn __repr__(&self) -> String {
        format!("<Study of {} moves>", self.0.walk().count() - 1)
    }
}

/// A move of a study, with its notes and the moves that follow it. A forced pass has no node.
#[pyclass(frozen, module = "reluca")]
pub struct Node {
    study: Arc<records::Study>,
    /// Which child to take at each step from the root.
    path: Vec<usize>,
    position: othello::Position,
}

impl Node {
    fn get(&self) -> &records::Node {
        self.path.iter().fold(&self.study.root, |node, &index| &node.children[index])
    }
}

#[pymethods]
impl Node {
    /// Such as "f5". It is None at the root.
    #[getter]
    fn r#move(&self) -> Option<String> {
        self.get().played.map(|played| played.to_string())
    }

    /// The position after the move.
    #[getter]
    fn position(&self) -> Position {
        Position(self.position)
    }

    /// "!", "?", "!!", "??", "!?", "?!" or None.
    #[getter]
    fn mark(&self) -> Option<&'static str> {
        self.get().mark.map(records::Mark::symbol)
    }

    /// What a person wrote after the move.
    #[getter]
    fn comment(&self) -> &str {
        &self.get().comment
    }

    /// What a person wrote before the move, often to introduce a variation.
    #[getter]
    fn comment_before(&self) -> &str {
        &self.get().comment_before
    }

    /// What the engine's review says of the move.
    #[getter]
    fn review(&self) -> &str {
        &self.get().review
    }

    /// The first continues this line, and the others begin variations.
    #[getter]
    fn children(&self) -> Vec<Node> {
        let child = |(index, child): (usize, &records::Node)| {
            let position = child.position_after(self.position).ok()?;
            let path = [&self.path[..], &[index]].concat();
            Some(Node { study: self.study.clone(), path, position })
        };
        self.get().children.iter().enumerate().filter_map(child).collect()
    }

    fn __repr__(&self) -> String {
        let played = self.r#move().unwrap_or_else(|| "at the start".into());
        format!("<Node {played}{}>", self.mark().unwrap_or_default())
    }
}
