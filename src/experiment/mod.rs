//! The published experiments on PUCT, and ours that go past them. `docs/experiments.md` has the
//! results.

mod estimates;
mod harness;
mod refills;
mod search_gain;
mod tactics;
#[cfg(feature = "train")]
mod training;

#[cfg(not(feature = "train"))]
mod training {
    pub use self::teacher_share as recipe;

    pub fn teacher_share<S>(_: &mut super::Harness<S>) -> anyhow::Result<()> {
        anyhow::bail!(crate::learn::policy::NeedsFeature)
    }
}

use anyhow::Result;

pub use harness::{Finding, Harness};

use crate::engine::options::{Algorithm, Options, RefillName};
use crate::games::{othello, splendor};
use crate::puct::network::NetworkSource;

type Run<S> = fn(&mut Harness<S>) -> Result<()>;

/// The study that an experiment belongs to, which sets its network and its intervals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Study {
    /// Does search make a network stronger? The teacher-trained network, and 90% intervals.
    Search,
    /// The shipped network, and 95% intervals.
    Refills,
}

impl Study {
    pub fn confidence(self) -> f64 {
        if self == Self::Search { 0.9 } else { 0.95 }
    }

    /// What the players have in common. As in the published work, they draw independently and keep
    /// no tree unless told to.
    pub fn players(self, given: &Options) -> Options {
        let network = (self == Self::Search).then(|| NetworkSource::TEACHER_TRAINED.into());
        Options {
            game: given.game,
            search: Algorithm::Puct,
            weights: given.weights.clone().or(network),
            cpu: given.cpu,
            cpuct: given.cpuct,
            reuse: false,
            refill: RefillName::Iid,
            ..Options::default()
        }
    }
}

pub struct Experiment {
    pub name: &'static str,
    pub question: &'static str,
    pub study: Study,
    pub splendor: Run<splendor::Position>,
    /// `None` where it is about cards.
    pub othello: Option<Run<othello::Position>>,
}

const fn on_cards(
    name: &'static str,
    question: &'static str,
    splendor: Run<splendor::Position>,
) -> Experiment {
    Experiment { name, question, study: Study::Refills, splendor, othello: None }
}

pub const EXPERIMENTS: &[Experiment] = &[
    Experiment {
        study: Study::Search,
        ..on_cards("teacher", "Does the teacher beat a greedy buyer?", search_gain::teacher)
    },
    Experiment {
        name: "search-gain",
        question: "Does search make the same network stronger?",
        study: Study::Search,
        splendor: search_gain::gain,
        othello: Some(search_gain::gain),
    },
    Experiment {
        name: "overrule",
        question: "How often does search differ from the policy?",
        study: Study::Search,
        splendor: search_gain::overrule,
        othello: Some(search_gain::overrule),
    },
    Experiment {
        name: "reuse",
        question: "How often is the tree reused, and what is that worth?",
        study: Study::Search,
        splendor: search_gain::reuse,
        othello: Some(search_gain::reuse),
    },
    Experiment {
        name: "teacher-share",
        question: "How much of the teacher belongs in the training mix?",
        study: Study::Search,
        splendor: training::teacher_share,
        othello: Some(training::teacher_share),
    },
    Experiment {
        name: "recipe",
        question: "Which changes to self-play teach a network more?",
        study: Study::Search,
        splendor: training::recipe,
        othello: Some(training::recipe),
    },
    Experiment {
        name: "self-play",
        question: "What did self-play add to the first network?",
        study: Study::Refills,
        splendor: search_gain::self_play,
        othello: Some(search_gain::self_play),
    },
    on_cards("distinct-error", "Do distinct draws estimate better?", estimates::distinct_error),
    on_cards("tactics", "How often does each method find a proved move?", tactics::run),
    on_cards("depth", "How deep does each method search?", estimates::depth),
    on_cards("distinct", "Do distinct draws play better?", refills::distinct),
    on_cards("bundle", "Do bundles estimate better, and play better?", refills::bundle),
    on_cards("batch", "Does evaluating a bundle as one batch change the verdict?", refills::batch),
    on_cards("late-budget", "Are simulations worth more late in the game?", refills::late_budget),
    on_cards("lazy", "What does making a refill's children only when drawn save?", estimates::lazy),
    on_cards("capped", "Do fewer outcomes play better?", refills::capped),
];
