//! What a tuning run has come to, whether it has just ended or is read from its file.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::descent::Descent;
use super::spsa::Spsa;
use super::{Found, Step, Task};
use crate::plot::Page;
use crate::text::printable;

/// A run of either tuner.
pub enum TuningRun {
    ByGames(Spsa),
    ByNodes(Descent),
}

/// The last object of `reluca tune --json`.
#[derive(Serialize)]
pub struct TuningReport {
    #[serde(flatten)]
    work: Work,
    /// The tuned values, by name.
    values: Value,
    spec: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Work {
    Games { pairs: usize },
    Trials { trials: usize, rejected: usize, settled: bool, start_nodes: u64, nodes: u64 },
}

impl TuningRun {
    /// The empty run that `first` is a step of. It has the settings in that step, so it does not
    /// matter which parameters this build has.
    pub fn of(first: &Step) -> Self {
        match first.found {
            Found::Pair { .. } => Self::ByGames(Spsa::new(first.tune.clone())),
            Found::Trial { .. } => Self::ByNodes(Descent::new(first.tune.clone())),
        }
    }

    pub fn add(&mut self, step: Step) -> Result<()> {
        match self {
            Self::ByGames(spsa) => spsa.add(step),
            Self::ByNodes(descent) => descent.add(step),
        }
    }

    fn task(&self) -> &Task {
        match self {
            Self::ByGames(spsa) => &spsa.task,
            Self::ByNodes(descent) => &descent.task,
        }
    }

    fn tuned(&self) -> Vec<f64> {
        match self {
            Self::ByGames(spsa) => spsa.tuned(),
            Self::ByNodes(descent) => descent.tuned(),
        }
    }

    fn work(&self) -> Work {
        match self {
            Self::ByGames(spsa) => Work::Games { pairs: spsa.pairs() },
            Self::ByNodes(descent) => {
                let [start_nodes, nodes] = descent.nodes().unwrap_or_default();
                Work::Trials {
                    trials: descent.trials(),
                    rejected: descent.rejected(),
                    settled: descent.next().is_none(),
                    start_nodes,
                    nodes,
                }
            }
        }
    }

    fn describe_work(&self) -> String {
        match self.work() {
            Work::Games { pairs } => format!("{pairs} pairs."),
            Work::Trials { trials, rejected, settled, start_nodes, nodes } => {
                let advice = if settled { "" } else { "; more --trials may find fewer" };
                format!(
                    "{nodes} nodes, from {start_nodes}, after {trials} trials, \
                     of which {rejected} changed a score{advice}."
                )
            }
        }
    }

    fn spec(&self) -> String {
        self.task().spec(&self.tuned())
    }

    pub fn report(&self) -> TuningReport {
        let values = self.task().json(&self.tuned());
        TuningReport { work: self.work(), values, spec: self.spec() }
    }

    /// Its last line is a SPEC to paste.
    pub fn text(&self) -> String {
        let table = self.task().table(&self.tuned());
        format!("{table}\n\n{} The SPEC:\n{}", self.describe_work(), printable(&self.spec()))
    }

    pub fn page(&self) -> Page {
        let mut page = Page::new("Tuning");
        page.facts(&[
            ("Player", self.task().player.clone()),
            ("Work", self.describe_work()),
            ("SPEC", self.spec()),
        ]);
        match self {
            Self::ByGames(spsa) => spsa.plot(&mut page),
            Self::ByNodes(descent) => descent.plot(&mut page),
        }
        page.table(&self.task().table(&self.tuned()));
        page
    }
}
